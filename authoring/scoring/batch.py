"""Score a file of samples. A verdict that the output already has is kept, if its checks are still the same."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from types import NoneType
from typing import Any, NamedTuple

from authoring.cases.case import Case
from authoring.cases.editions import in_edition
from authoring.errors import AuthoringError, Problem, Report, bad_input
from authoring.files import read_jsonl, shown
from authoring.sandbox.choosing import chosen_sandbox
from authoring.sandbox.tasks import Executors
from authoring.scoring.candidates import candidate_program
from authoring.scoring.cases import case_at, path_of_id
from authoring.scoring.harness import Harness
from authoring.scoring.judging import FailedCheck, Score, Trial
from authoring.scoring.keeping import NOT_ONE_FILE, code_to_keep, keep, require_mechanism
from authoring.scoring.replies.messages import reply_text
from authoring.scoring.scorer import Scorer
from authoring.scoring.searching import Search
from authoring.scoring.tally import Tally
from authoring.scoring.verdict_file import Entry, Row, VerdictFile, open_verdicts
from authoring.spec.workspace import Workspace


@dataclass
class BatchReport(Report):
    resumed: int = 0
    kept: set[Path] = field(default_factory=set)
    """The files that `keep_finds` put in wrong/."""
    summary: dict[str, Any] = field(default_factory=dict)


class _Checks(NamedTuple):
    case: Case
    harness: Harness
    search: Search
    scored_with: str

    @property
    def names(self) -> tuple[str, str, str]:
        return self.case.id, self.case.family, self.case.evaluation_group


class _Sample(NamedTuple):
    line: int
    row: Row
    text: str
    checks: _Checks


def score_samples(
    scorer: Scorer,
    samples: Path,
    out: Path,
    executors: Executors,
    *,
    keep_finds: bool = False,
    keep_others: bool = False,
) -> BatchReport:
    """With `keep_others`, verdicts in `out` on samples that are not among these stay there."""
    workspace = Workspace.at(scorer.root)
    if not samples.is_file():
        raise bad_input("is not a file", samples)
    if out.exists() and out.samefile(samples):
        raise bad_input("is the samples file; --out needs another", out)
    if not executors.scheduler:
        chosen_sandbox(scorer.sandbox)
    executors.progress.start("Scoring", sum(1 for _ in read_jsonl(samples)))
    rows = (row for _, row in read_jsonl(samples) if isinstance(row, dict))
    with open_verdicts(out, rows, keep_others=keep_others) as verdicts:
        return _Batch(workspace, samples, verdicts, scorer, executors, keep_finds).score()


@lru_cache(maxsize=64)
def _public_digest(case: Case) -> str:
    return in_edition(case, "public").sha256


def _judge(task: tuple[int, Harness, Search, str]) -> Score:
    _, harness, search, text = task
    trial = Trial(harness, text, sandbox=search.sandbox)
    return trial.score(search.against(trial), reveal=True)


class _Batch:
    def __init__(
        self, workspace: Workspace, path: Path, verdicts: VerdictFile, scorer: Scorer, executors: Executors, keeps: bool
    ) -> None:
        self.workspace, self.path, self.verdicts = workspace, path, verdicts
        self.scorer, self.executors, self._keeps = scorer, executors, keeps
        self._not_searched: Counter[str] = Counter()
        self.report = BatchReport()
        self.tally = Tally()
        self._entries: dict[int, Entry] = {}
        self._checks = lru_cache(maxsize=512)(self._load_checks)

    def score(self) -> BatchReport:
        waiting: dict[int, _Sample] = {}
        done: dict[int, Score | AuthoringError] = {}

        def tasks() -> Iterator[tuple[int, Harness, Search, str]]:
            for sample in self._unscored():
                waiting[sample.line] = sample
                yield sample.line, sample.checks.harness, sample.checks.search, sample.text

        for (line, *_), result in self.executors.map(_judge, tasks()):
            done[line] = result
            self.executors.progress.advance()
            while (first := next(iter(waiting), 0)) in done:
                self._write(waiting.pop(first), done.pop(first))
        self.verdicts.keep_only([entry for _, entry in sorted(self._entries.items())])
        if self.verdicts.superseded:
            message = "has the earlier verdicts of the solutions that were edited"
            self.report.problems.append(Problem(message, shown(self.verdicts.superseded_path), kind="notice"))
        if self._not_searched:
            reason = next(iter(self._not_searched))
            message = f"{self._not_searched.total():,} of the repairs had no whole search; for the first, {reason}"
            self.report.problems.append(Problem(message, shown(self.path), kind="warning"))
        self.report.problems.sort(key=lambda problem: problem.line or 0)
        self.report.summary = self.tally.summary()
        return self.report

    def _unscored(self) -> Iterator[_Sample]:
        for line, row in read_jsonl(self.path):
            if isinstance(row, Problem):
                self._refuse(line, AuthoringError(Problem(row.message)))
                self.executors.progress.advance()
                continue
            sample = None
            try:
                sample = self._sample(line, row)
            except AuthoringError as error:
                self._refuse(line, error)
            # Even an outdated verdict stays until a new one takes its place.
            if earlier := self.verdicts.take(row, sample.checks.scored_with if sample else None):
                self._entries[line] = earlier
            if sample and earlier and earlier.marks and earlier.scored_with == sample.checks.scored_with:
                self.report.resumed += 1
                self.tally.add(sample.checks.names, earlier.marks)
            elif sample:
                yield sample
                continue
            self.executors.progress.advance()

    def _sample(self, line: int, row: Row) -> _Sample:
        # A request that failed leaves a null. To leave that sample out would raise pass@k.
        for key, kinds in (("task_id", str), ("solution", (str, list, NoneType))):
            if key not in row or not isinstance(row[key], kinds):
                raise bad_input(f"the row's `{key}` is missing or is not text")
        checks = self._checks(case_id := row["task_id"].strip())
        stated = row.get("sha256")
        if stated and not checks.case.has_digest(stated) and stated != _public_digest(checks.case):
            raise bad_input(f"{case_id} has changed since this sample was made: its sha256 differs")
        return _Sample(line, row, reply_text(row["solution"] or ""), checks)

    def _load_checks(self, case_id: str) -> _Checks:
        case = case_at(path_of_id(case_id, self.workspace))
        if self._keeps:
            require_mechanism(self.workspace, case)
        harness, search = self.scorer.harness(case), self.scorer.search_for(case)
        return _Checks(case, harness, search, self.scorer.scored_with(case, harness, search))

    def _refuse(self, line: int, error: AuthoringError) -> None:
        self.report.problems += [
            replace(each, message=f"not scored: {each}", path=shown(self.path), line=line) for each in error.problems
        ]

    def _write(self, sample: _Sample, result: Score | AuthoringError) -> None:
        if isinstance(result, AuthoringError):
            self._refuse(sample.line, result)  # the harness's own failure is no verdict on the candidate
            return
        checks = sample.checks
        if self._keeps and result.is_caught_by_search and result.hidden_failure:
            self._keep(sample, result.hidden_failure)
        if result.not_searched:
            self._not_searched[result.not_searched] += 1
        self._entries[sample.line] = entry = self.verdicts.append(sample.row, result, checks.scored_with, checks.case)
        assert entry.marks
        self.tally.add(checks.names, entry.marks)

    def _keep(self, sample: _Sample, failure: FailedCheck) -> None:
        case, harness = sample.checks.case, sample.checks.harness
        program = candidate_program(harness, sample.text)
        if code := code_to_keep(harness, program, sandbox=self.scorer.sandbox):
            self.report.kept.add(keep(self.workspace, case, code, failure, str(sample.row.get("model") or "")))
        else:
            self.report.problems.append(Problem(f"not kept: {NOT_ONE_FILE}", shown(self.path), sample.line, "warning"))
