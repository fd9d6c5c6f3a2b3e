"""A model's pass@k. Cases of one evaluation group share their code, so the groups are the independent units."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from statistics import fmean

from authoring.commands.evaluating.rows import Row
from authoring.models.intervals import Estimate, wilson
from authoring.scoring.tally import pass_at

_KS = (1, 2, 5, 10, 100)


@dataclass(frozen=True)
class Rates:
    model: str
    groups: int
    samples: int
    verdicts: dict[str, int]
    endings: dict[str, int]
    """How many replies were refused or cut off."""
    pass_at_k: dict[str, Estimate]
    """The mean of the groups' means, for each k that every case has the samples for."""
    solve_rates: dict[str, float]
    """By case."""


def rates(model: str, rows: Iterable[Row], groups: Mapping[str, str]) -> Rates:
    """`groups` has the evaluation group of each case."""
    own = [row for row in rows if row["model"] == model]
    samples = Counter(row["task_id"] for row in own)
    repaired = Counter(row["task_id"] for row in own if row["verdict"] == "repaired")
    members = defaultdict(list)
    for case in samples:
        members[groups[case]].append(case)
    fewest, estimates = min(samples.values()), {}
    for k in sorted({*(k for k in _KS if k < fewest), fewest}):
        means = [fmean(pass_at(k, samples[case], repaired[case]) for case in cases) for cases in members.values()]
        estimates[f"pass@{k}"] = wilson(fmean(means), len(means))
    verdicts = Counter(str(row["verdict"]) for row in own)
    endings = {ending: sum(row.get("ending") == ending for row in own) for ending in ("refused", "cut_off")}
    solve_rates = {case: repaired[case] / count for case, count in samples.items()}
    return Rates(model, len(members), len(own), dict(verdicts.most_common()), endings, estimates, solve_rates)
