"""Each case's share of samples that repaired it, from files that `score --samples` wrote."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple, get_args

from authoring.cases.case import Case
from authoring.cases.earlier import earlier_digests
from authoring.errors import AuthoringError, Problem, bad_input
from authoring.files import read_jsonl, shown
from authoring.publishing.catalogue import Entry
from authoring.publishing.templating import counted
from authoring.scoring.judging import Verdict
from authoring.scoring.verdict_file import rates
from authoring.spec.workspace import Workspace

# What `score` says of the case that it scored. A row from elsewhere is matched by its id.
_STAMPS = ("case_fingerprint", "scored_with", "sha256")


@dataclass(frozen=True)
class Band:
    """The solve rates to keep, both ends included."""

    lowest: float
    highest: float

    def __post_init__(self) -> None:
        if not 0 <= self.lowest <= self.highest <= 1:
            raise bad_input("--min-solve-rate and --max-solve-rate must be from 0 to 1, the first not above the second")

    @classmethod
    def between(cls, lowest: float | None, highest: float | None) -> "Band | None":
        """None if neither end is given."""
        if lowest is None and highest is None:
            return None
        return cls(lowest or 0.0, 1.0 if highest is None else highest)

    def __contains__(self, rate: float | None) -> bool:
        return rate is not None and self.lowest <= rate <= self.highest


class Tally(NamedTuple):
    repaired: int = 0
    samples: int = 0

    def plus(self, other: "Tally") -> "Tally":
        return Tally(self.repaired + other.repaired, self.samples + other.samples)


Tallies = dict[str, dict[str, Tally]]
"""By model, then case id. Rows that name no model are under `""`."""


def read_tallies(
    workspace: Workspace, paths: Sequence[Path], entries: Sequence[Entry]
) -> tuple[Tallies, list[Problem]]:
    """A verdict counts only for the code and checks that were scored, whatever became of the case's prose."""
    by_id = {entry.id: entry for entry in entries}
    tallies: Tallies = defaultdict(dict)
    stale: list[str] = []

    @lru_cache(maxsize=64)
    def stored(case_id: str) -> tuple[Case, list[str]]:
        case = Case.read(by_id[case_id].path)
        return case, earlier_digests(workspace, case)

    @cache
    def is_current(case_id: str, *stamps: str) -> bool:
        return rates({key: stamp for key, stamp in zip(_STAMPS, stamps) if stamp}, *stored(case_id))

    for row in _rows(paths):
        if (case_id := row["task_id"].strip()) not in by_id:
            continue
        is_stamped = "case_fingerprint" in row or "scored_with" in row
        if not is_stamped or is_current(case_id, *(str(row.get(key) or "") for key in _STAMPS)):
            cases = tallies[str(row.get("model") or "")]
            cases[case_id] = cases.get(case_id, Tally()).plus(Tally(int(row["verdict"] == "repaired"), 1))
        else:
            stale.append(case_id)
    problems = []
    if stale:
        what = f"{counted(len(stale), 'verdict')} on code or checks that have changed since"
        problems.append(Problem(f"ignored {what}, as for {stale[0]}; score those samples again", kind="warning"))
    unrated = [entry.id for entry in entries if not any(entry.id in cases for cases in tallies.values())]
    if paths and not tallies:
        raise AuthoringError(*problems, Problem("has no verdict on any case of this build", shown(paths[0])))
    if paths and unrated:
        message = f"{len(unrated):,} of the cases have no verdict, and so no solve rate, such as {unrated[0]}"
        problems.append(Problem(message, kind="notice"))
    return dict(tallies), problems


def pooled_rates(tallies: Tallies) -> dict[str, float]:
    """By case id, over all models."""
    pooled: dict[str, Tally] = defaultdict(Tally)
    for cases in tallies.values():
        for case_id, tally in cases.items():
            pooled[case_id] = pooled[case_id].plus(tally)
    return {case_id: tally.repaired / tally.samples for case_id, tally in pooled.items()}


def rates_by_model(tallies: Tallies, case_id: str) -> dict[str, float]:
    found = {model: cases[case_id] for model, cases in sorted(tallies.items()) if model and case_id in cases}
    return {model: tally.repaired / tally.samples for model, tally in found.items()}


def _rows(paths: Sequence[Path]) -> Iterator[dict[str, Any]]:
    for path in paths:
        for line, row in read_jsonl(path):
            if isinstance(row, Problem):
                raise AuthoringError(row)
            if row.get("verdict") not in get_args(Verdict) or not isinstance(row.get("task_id"), str):
                message = "the row has no verdict; give --verdicts the file that `fm-author score --samples` wrote"
                raise bad_input(message, shown(path), line)
            yield row
