"""Each case's share of samples that repaired it, from files that `score --samples` wrote."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from authoring.errors import AuthoringError, Problem, bad_input
from authoring.files import read_jsonl, shown
from authoring.scoring.judging import Verdict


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


def solve_rates(paths: Sequence[Path]) -> dict[str, float]:
    samples, repaired = Counter[str](), Counter[str]()
    for path in paths:
        for line, row in read_jsonl(path):
            if isinstance(row, Problem):
                raise AuthoringError(row)
            if row.get("verdict") not in get_args(Verdict) or not isinstance(row.get("task_id"), str):
                message = "the row has no verdict; give --verdicts the file that `fm-author score --samples` wrote"
                raise bad_input(message, shown(path), line)
            samples[row["task_id"].strip()] += 1
            repaired[row["task_id"].strip()] += row["verdict"] == "repaired"
    return {case_id: repaired[case_id] / count for case_id, count in samples.items()}
