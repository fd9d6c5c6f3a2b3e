"""Train, validation and test. A group's split depends on the seed, the ratios and its own name, and on nothing else."""

import math
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate

from authoring.errors import bad_input
from authoring.values import sha256

SPLITS = ("train", "validation", "test")


@dataclass(frozen=True)
class Splits:
    ratios: tuple[float, ...] = (80, 10, 10)
    seed: int = 1

    def __post_init__(self) -> None:
        is_sound = all(math.isfinite(ratio) and ratio >= 0 for ratio in self.ratios) and any(self.ratios)
        if len(self.ratios) != len(SPLITS) or not is_sound:
            raise bad_input(_complaint(self.ratios_text))

    @classmethod
    def parse(cls, ratios: str, seed: int) -> "Splits":
        try:
            return cls(tuple(map(float, ratios.split(","))), seed)
        except ValueError:
            raise bad_input(_complaint(ratios)) from None

    @property
    def ratios_text(self) -> str:
        return ",".join(f"{ratio:.12g}" for ratio in self.ratios)

    def of(self, group: str) -> str:
        bounds = list(accumulate(map(Fraction, self.ratios)))
        point = Fraction(int(sha256(f"{self.seed}:{group}"), 16), 2**256) * bounds[-1]
        return next(split for split, bound in zip(SPLITS, bounds) if point < bound)


def _complaint(ratios: str) -> str:
    return (
        f"--ratios is `{ratios}`; give three numbers for train, validation and test, such as 80,10,10, "
        "none negative and not all zero"
    )
