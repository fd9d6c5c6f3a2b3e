"""Score a file of samples. The output is in order at every moment, so a new run can take it up."""

import fcntl
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, get_args

from authoring.cases.editions import in_edition
from authoring.cases.records import Record, read_record
from authoring.cases.store import Cases
from authoring.errors import AuthoringError, Report, bad_input
from authoring.files import shown
from authoring.running.programs import chosen_sandbox
from authoring.running.tasks import Executors
from authoring.scoring.judging import Harness, Score, Verdict, judge, read_case
from authoring.scoring.samples import Row, parse_row, sample_lines
from authoring.scoring.tally import Tally
from authoring.spec.workspace import Workspace
from authoring.values import sha256

Adjust = Callable[[Harness, Record], Harness]
_ADDED_KEYS = ("verdict", "verdict_reason", "scored_with")


@dataclass
class BatchReport(Report):
    resumed: int = 0
    summary: dict[str, Any] = field(default_factory=dict)


class _Case(NamedTuple):
    names: tuple[str, str, str]
    sha256: str
    harness: Harness
    scored_with: str


class _Sample(NamedTuple):
    line: int
    row: Row
    case: _Case


def score_samples(
    workspace: Workspace, samples: Path, out: Path, adjust: Adjust, executors: Executors, *, sandbox: bool
) -> BatchReport:
    if not samples.is_file():
        raise bad_input("is not a file", samples)
    if out.exists() and out.samefile(samples):
        raise bad_input("is the samples file; --out needs another", out)
    if not executors.scheduler:
        chosen_sandbox(sandbox)
    batch = _Batch(Cases(workspace), samples, adjust, executors)
    executors.progress.start("Scoring", sum(1 for _ in sample_lines(samples)))
    out.parent.mkdir(parents=True, exist_ok=True)
    with out.open("a+b") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise bad_input("is being written by another command", out) from None
        batch.score(batch.not_yet_in(file), file, sandbox)
    batch.report.problems.sort(key=lambda problem: problem.line or 0)
    batch.report.summary = batch.tally.summary()
    return batch.report


def _judge(sandbox: bool, task: tuple[int, Harness, str]) -> Score:
    return judge(task[1], task[2], sandbox=sandbox)


def _own_keys(row: Row) -> Row:
    return {key: value for key, value in row.items() if key not in _ADDED_KEYS}


class _Batch:
    def __init__(self, cases: Cases, path: Path, adjust: Adjust, executors: Executors) -> None:
        self.cases, self.path, self.adjust, self.executors = cases, path, adjust, executors
        self.report = BatchReport()
        self.tally = Tally()
        self._case = lru_cache(maxsize=1024)(self._load_case)
        self._public_digest = lru_cache(maxsize=1024)(self._compute_public_digest)

    def _load_case(self, case_id: str) -> _Case:
        record, harness = read_case(self.cases.path_of(case_id))
        harness = self.adjust(harness, record)
        scored_with = sha256(json.dumps([record["sha256"], harness.args, harness.cpu_seconds]))[:16]
        names = record["id"], record["family"], record["evaluation_group"]
        return _Case(names, record["sha256"], harness, scored_with)

    def _compute_public_digest(self, case_id: str) -> Any:
        return in_edition(read_record(self.cases.path_of(case_id)), "public")["sha256"]

    def _refuse(self, line: int, error: AuthoringError) -> None:
        self.report.problems += [
            replace(each, message=f"not scored: {each}", path=shown(self.path), line=line) for each in error.problems
        ]

    def _samples(self) -> Iterator[_Sample]:
        for line, text in sample_lines(self.path):
            try:
                row = parse_row(text)
                case = self._case(case_id := row["task_id"].strip())
                if row.get("sha256") not in (None, case.sha256) and row["sha256"] != self._public_digest(case_id):
                    raise bad_input(f"{case_id} has changed since this sample was made: its sha256 differs")
            except AuthoringError as error:
                self._refuse(line, error)
                self.executors.progress.advance()
            else:
                yield _Sample(line, row, case)

    def not_yet_in(self, file: BinaryIO) -> Iterator[_Sample]:
        """Keep the leading rows of an earlier output that still hold, and return the other samples."""
        file.seek(0)
        kept, samples = 0, self._samples()
        for sample in samples:
            line = file.readline()
            if not (verdict := _standing_verdict(line, sample)):
                samples = chain([sample], samples)
                break
            kept += len(line)
            self.report.resumed += 1
            self.tally.add(sample.case.names, verdict)
            self.executors.progress.advance()
        file.truncate(kept)
        return samples

    def score(self, samples: Iterator[_Sample], file: BinaryIO, sandbox: bool) -> None:
        waiting: dict[int, _Sample] = {}
        done: dict[int, Score | AuthoringError] = {}

        def tasks() -> Iterator[tuple[int, Harness, str]]:
            for sample in samples:
                waiting[sample.line] = sample
                yield sample.line, sample.case.harness, sample.row["solution"]

        for (line, _, _), result in self.executors.map(partial(_judge, sandbox), tasks()):
            done[line] = result
            self.executors.progress.advance()
            while (first := next(iter(waiting), 0)) in done:
                self._write(waiting.pop(first), done.pop(first), file)

    def _write(self, sample: _Sample, result: Score | AuthoringError, file: BinaryIO) -> None:
        if isinstance(result, AuthoringError):
            self._refuse(sample.line, result)  # the harness's own failure is no verdict on the candidate
            return
        added = {"verdict": result.verdict, "verdict_reason": result.reason, "scored_with": sample.case.scored_with}
        file.write(json.dumps(sample.row | added).encode() + b"\n")
        file.flush()
        self.tally.add(sample.case.names, result.verdict)


def _standing_verdict(line: bytes, sample: _Sample) -> str | None:
    try:
        earlier = json.loads(line) if line.endswith(b"\n") else {}
        stands = earlier["scored_with"] == sample.case.scored_with and _own_keys(earlier) == _own_keys(sample.row)
        return earlier["verdict"] if stands and earlier["verdict"] in get_args(Verdict) else None
    except (ValueError, KeyError, TypeError):
        return None
