"""How sure a measured solve rate is."""

from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Estimate:
    mean: float
    low: float
    high: float


def wilson(mean: float, count: int) -> Estimate:
    """A 95% interval for a mean of values from 0 to 1. A bootstrap's has no width if every group scores the same."""
    weight = _Z**2 / count
    centre = (mean + weight / 2) / (1 + weight)
    reach = sqrt(weight * mean * (1 - mean) + weight**2 / 4) / (1 + weight)
    return Estimate(mean, max(0.0, min(mean, centre - reach)), min(1.0, max(mean, centre + reach)))
