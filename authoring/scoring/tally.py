"""Counts of verdicts, and unbiased pass@k."""

from collections import Counter
from math import comb
from statistics import fmean
from typing import Any, get_args

from authoring.scoring.judging import Verdict

_KS = (1, 2, 5, 10, 100)
LEVELS = ("case", "family", "evaluation_group")


def pass_at(k: int, samples: int, repaired: int) -> float:
    """The chance that at least one of k samples, taken without replacement, is a repair."""
    return 1 - comb(samples - repaired, k) / comb(samples, k)


class Tally:
    def __init__(self) -> None:
        self.verdicts: Counter[str] = Counter()
        self._cases: dict[tuple[str, str, str], Counter[str]] = {}

    def add(self, names: tuple[str, str, str], verdict: str) -> None:
        """`names` are the case's id, family and evaluation group."""
        self.verdicts[verdict] += 1
        self._cases.setdefault(names, Counter())[verdict] += 1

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
        return {
            "samples": self.verdicts.total(),
            "verdicts": {verdict: self.verdicts[verdict] for verdict in get_args(Verdict)},
            "pass_at_k": {
                level: {f"pass@{k}": fmean(each[f"pass@{k}"] for each in figures.values()) for k in ks}
                for level, figures in details.items()
            },
            "by": details,
        }
