"""Counts of verdicts, the precise scores, and unbiased pass@k."""

from collections import Counter
from collections.abc import Mapping
from math import comb
from statistics import fmean
from typing import Any, NamedTuple, get_args

from authoring.scoring.judging import Verdict

_KS = (1, 2, 5, 10, 100)
LEVELS = ("case", "family", "evaluation_group")


class Marks(NamedTuple):
    """The part of a score that a row of verdicts holds and a summary counts."""

    verdict: str
    faults_fixed: int
    faults_total: int
    edit_precision: float

    @classmethod
    def among(cls, fields: Mapping[str, Any]) -> "Marks | None":
        marks = cls._make(map(fields.get, cls._fields))
        is_whole = marks.verdict in get_args(Verdict) and all(isinstance(each, int | float) for each in marks[1:])
        return marks if is_whole else None


def pass_at(k: int, samples: int, repaired: int) -> float:
    """The chance that at least one of k samples, taken without replacement, is a repair."""
    return 1 - comb(samples - repaired, k) / comb(samples, k)


class Tally:
    def __init__(self) -> None:
        self._marks: Counter[Marks] = Counter()
        self._cases: dict[tuple[str, str, str], Counter[str]] = {}

    def add(self, names: tuple[str, str, str], marks: Marks) -> None:
        """`names` are the case's id, family and evaluation group."""
        self._marks[marks] += 1
        self._cases.setdefault(names, Counter())[marks.verdict] += 1

    def summary(self) -> dict[str, Any]:
        """A family's or a group's figure is the mean of its cases'. A k is given if every case has k samples."""
        fewest = min((counts.total() for counts in self._cases.values()), default=0)
        ks = [k for k in _KS if k <= fewest]
        details: dict[str, dict[str, dict[str, float]]] = {}
        for index, level in enumerate(LEVELS):
            members: dict[str, list[Counter[str]]] = {}
            for names, counts in sorted(self._cases.items()):
                members.setdefault(names[index], []).append(counts)
            details[level] = {
                name: {f"pass@{k}": fmean(pass_at(k, each.total(), each["repaired"]) for each in cases) for k in ks}
                for name, cases in members.items()
            }
        marks = [*self._marks.elements()]
        verdicts = Counter(each.verdict for each in marks)
        return {
            "samples": len(marks),
            "verdicts": {verdict: verdicts[verdict] for verdict in get_args(Verdict)},
            "faults_fixed": sum(each.faults_fixed for each in marks),
            "faults_total": sum(each.faults_total for each in marks),
            "edit_precision": _mean_precision(marks),
            "edit_precision_of_repairs": _mean_precision([each for each in marks if each.verdict == "repaired"]),
            "pass_at_k": {
                level: {f"pass@{k}": fmean(each[f"pass@{k}"] for each in figures.values()) for k in ks}
                for level, figures in details.items()
            },
            "by": details,
        }


def _mean_precision(marks: list[Marks]) -> float | None:
    return fmean(each.edit_precision for each in marks) if marks else None
