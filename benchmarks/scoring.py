"""How many wrong programs `fm-author score` passes, how many correct ones it rejects, and how fast it is."""

import argparse
import io
import json
import sys
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

from authoring.spec.mechanism import STAGES
from benchmarks import oracle, parallel, suite
from benchmarks.correct_programs import correct_rewrites
from benchmarks.judging import Row, limit_memory
from benchmarks.measuring import fm_author, seconds_with_python
from benchmarks.tables import Target, conclude, show_table
from benchmarks.wrong_programs import described, wrong_held_out


@dataclass(frozen=True)
class Candidate:
    mechanism: str
    case: str
    source: str
    is_correct: bool
    passes_visible: bool = True
    description: str = ""


class Tally(NamedTuple):
    wrong: int
    passing_visible: int
    repaired: int
    correct: int
    rejected: int


class Race(NamedTuple):
    title: str
    python_seconds: float
    score_seconds: float


def main() -> int:
    parser = suite.options(__doc__, list(suite.FOLDERS))
    parser.add_argument("--draws", type=int, default=oracle.DRAWS, help="plain draws in the oracle")
    parser.add_argument("--other-seeds", type=int, default=oracle.OTHER_SEEDS, help="seeds mined for the oracle")
    parser.add_argument("--batch", type=int, default=1000, help="scripts in each timed batch")
    parser.add_argument("--mistakes", action="store_true", help="show each candidate with a wrong verdict")
    options = parser.parse_args()
    with suite.scratch() as folder:
        root = suite.workspace(folder / "workspace", options.names)
        print(fm_author(root, "emit", "--jobs", options.jobs, may_fail=True).stderr, file=sys.stderr)
        names = [name for name in options.names if _records(root, name)]
        made = parallel.each(partial(_candidates, options, root), names, options.jobs)
        candidates = [candidate for each in made for candidate in each]
        verdicts = _score(root, "candidates", candidates, options.jobs)[0]
        races = [_race(root, stages, options.batch, options.jobs) for stages in (STAGES, ("fixed",))]
    scored = list(zip(candidates, verdicts, strict=True))
    for candidate, verdict in scored if options.mistakes else ():
        if candidate.is_correct != (verdict == "repaired"):
            print(f"[{verdict} in {candidate.case}] {candidate.description}\n")
    tallies = {name: _tally([each for each in scored if each[0].mechanism == name]) for name in names}
    _report(tallies | {"all": _tally(scored)}, races, options)
    return conclude(_targets(_tally(scored), races, len(names), len(options.names)))


def _records(root: Path, name: str = "*") -> list[dict[str, Any]]:
    return [json.loads(path.read_bytes()) for path in sorted(root.glob(f"generated/{name}/*/*/case.json"))]


def _candidates(options: argparse.Namespace, root: Path, name: str) -> list[Candidate]:
    """Each program is scored against one of its mechanism's cases, which take turns."""
    mechanism, fixtures, records = suite.load(root, name), suite.saved(root, name), _records(root, name)
    assert fixtures
    rows = oracle.oracle(mechanism, fixtures, root.with_name(f"oracle-{name}"), options.draws, options.other_seeds)
    limit_memory()
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        rewrites = correct_rewrites(mechanism, rows)
    candidates = [
        Candidate(name, record["id"], code, True, description=f"{name}, {kind}\n{code}")
        for (code, kind), record in zip(rewrites.items(), cycle(records))
    ]
    for mutant, record in zip(wrong_held_out(mechanism, rows), cycle(records)):
        passes = not mutant.program.first_failure(_visible(record))
        candidates.append(Candidate(name, record["id"], mutant.code, False, passes, described(mechanism, mutant)))
    return candidates


def _visible(record: dict[str, Any]) -> list[Row]:
    return [(json.loads(row["args"]), json.loads(row["expected"])) for row in record["harness"]["visible"]]


def _score(root: Path, batch: str, candidates: Sequence[Candidate], jobs: int) -> tuple[list[str], float]:
    samples, out = root.with_name(f"{batch}.jsonl"), root.with_name(f"{batch}-scored.jsonl")
    samples.write_text("".join(json.dumps({"task_id": c.case, "solution": c.source}) + "\n" for c in candidates))
    run = fm_author(root, "score", "--samples", samples, "--out", out, "--jobs", jobs, may_fail=True)
    rows = map(json.loads, out.read_bytes().splitlines() if out.exists() else ())
    verdicts = [row["verdict"] for row in rows if row.get("verdict")]
    if len(verdicts) != len(candidates):
        raise SystemExit(f"{len(verdicts)} of {len(candidates)} samples were scored:\n{run.stderr[-3000:]}")
    return verdicts, run.seconds


def _race(root: Path, stages: Sequence[str], size: int, jobs: int) -> Race:
    """The cases' own scripts, each made unique so that no verdict can be reused."""
    batch = "-".join(stages)
    scripts = [
        (record["id"], record["implementations"][stage]["source"], stage == "fixed")
        for record in _records(root)
        for stage in stages
    ]
    candidates = [
        Candidate("", case, f"SAMPLE = {number}\n{source}", is_correct)
        for number, (case, source, is_correct) in enumerate(islice(cycle(scripts), size))
    ]
    (folder := root.with_name(batch)).mkdir()
    paths = [folder / f"sample_{number}.py" for number in range(size)]
    for path, candidate in zip(paths, candidates):
        path.write_text(candidate.source, encoding="utf-8")
    verdicts, seconds = _score(root, batch, candidates, jobs)
    if [verdict == "repaired" for verdict in verdicts] != [candidate.is_correct for candidate in candidates]:
        raise SystemExit("a case's own script got the wrong verdict, so the batch's time would mean nothing")
    return Race(", ".join(stages), seconds_with_python(paths, jobs), seconds)


def _tally(scored: Sequence[tuple[Candidate, str]]) -> Tally:
    wrong = [(candidate, verdict) for candidate, verdict in scored if not candidate.is_correct]
    correct = [verdict for candidate, verdict in scored if candidate.is_correct]
    return Tally(
        wrong=len(wrong),
        passing_visible=sum(candidate.passes_visible for candidate, _ in wrong),
        repaired=sum(verdict == "repaired" for _, verdict in wrong),
        correct=len(correct),
        rejected=len(correct) - correct.count("repaired"),
    )


def _report(tallies: dict[str, Tally], races: Sequence[Race], options: argparse.Namespace) -> None:
    heading = ["mechanism", "wrong\nprograms", "pass the\nvisible checks", "called\nrepaired"]
    rows = []
    for name, each in tallies.items():
        shares = [f"{count} ({count / each.wrong:.2%})" for count in (each.passing_visible, each.repaired)]
        rows.append([name, each.wrong, *shares, each.correct, each.rejected])
    show_table([*heading, "correct\nrewrites", "rejected"], rows)
    show_table(
        [f"{options.batch:,} scripts, --jobs {options.jobs}", "python, s", "score, s"],
        [[race.title, f"{race.python_seconds:.1f}", f"{race.score_seconds:.1f}"] for race in races],
    )


def _targets(total: Tally, races: Sequence[Race], emitted: int, mechanisms: int) -> list[Target]:
    share = total.repaired / total.wrong
    speeds = {race.title: race.python_seconds / race.score_seconds for race in races}
    return [
        Target("mechanisms with cases to score", str(mechanisms), str(emitted), emitted == mechanisms),
        Target("wrong programs called repaired", "<= 0.5%", f"{share:.2%}", share <= 0.005),
        Target("correct rewrites rejected", "0", str(total.rejected), not total.rejected),
        *(Target(f"times python's speed: {title}", ">= 1", f"{x:.2f}", x >= 1) for title, x in speeds.items()),
    ]


if __name__ == "__main__":
    sys.exit(main())
