"""Each case's share of samples that repaired it, from files that `score --samples` wrote."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import get_args

from authoring.errors import AuthoringError, bad_input
from authoring.files import shown
from authoring.scoring.judging import Verdict
from authoring.scoring.samples import parse_row, sample_lines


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
        for number, line in sample_lines(path):
            try:
                case_id, verdict = _verdict(line)
            except AuthoringError as error:
                raise AuthoringError(replace(error.problems[0], path=shown(path), line=number)) from None
            samples[case_id] += 1
            repaired[case_id] += verdict == "repaired"
    return {case_id: repaired[case_id] / count for case_id, count in samples.items()}


def _verdict(line: str | None) -> tuple[str, str]:
    row = parse_row(line, ("task_id",))
    if row.get("verdict") not in get_args(Verdict):
        raise bad_input("the row has no verdict; give --verdicts the file that `fm-author score --samples` wrote")
    return row["task_id"].strip(), row["verdict"]
