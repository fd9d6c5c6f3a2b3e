"""On how many seeds the default budget separates faults that random inputs almost never show."""

import json
import sys
from functools import partial
from pathlib import Path

from authoring.mining.fixtures.format import Fixtures
from authoring.spec.mechanism import Mechanism
from benchmarks import parallel, suite
from benchmarks.tables import Target, conclude, show_table
from benchmarks.timed_mining import mine
from benchmarks.trials import Oracle, try_programs

NEEDLES = (
    *("skill-threshold", "century-leap-year", "free-shipping", "derived-jackpot", "leaderboard-ties"),
    *("gift-code", "blocked-port"),
)

Exposing = tuple[int, int]
"""How many fixtures expose broken, and how many the attempt."""


def main() -> int:
    parser = suite.options(__doc__, NEEDLES)
    parser.add_argument("--seeds", type=int, default=10)
    options = parser.parse_args()
    seeds = range(1, options.seeds + 1)
    with suite.scratch() as folder:
        results = parallel.each(partial(_measure, folder, seeds), options.names, options.jobs)
    rows, targets = [], []
    for name, counts in zip(options.names, results):
        missed = [str(seed) for seed, exposing in zip(seeds, counts) if not all(exposing)]
        rows.append([name, *(f"{min(column)} to {max(column)}" for column in zip(*counts)), " ".join(missed) or "none"])
        targets.append(Target(f"{name}: seeds separated", str(len(seeds)), str(len(seeds) - len(missed)), not missed))
    show_table(["mechanism", "fixtures that expose broken", "fixtures that expose the attempt", "seeds missed"], rows)
    return conclude(targets)


def _measure(folder: Path, seeds: range, name: str) -> list[Exposing]:
    mechanism = suite.load(suite.workspace(folder / name, [name]), name)
    return [_exposing(mechanism, mine(mechanism, seed)[0]) for seed in seeds]


def _exposing(mechanism: Mechanism, fixtures: Fixtures) -> Exposing:
    """Counted by running the stages again on the mined inputs, without the author's examples, for the worst fault."""
    counts = []
    for fault in mechanism.active_faults(drafts=False):
        inputs = [json.dumps(each.args) for each in fixtures.faults[fault.name].inputs]
        stages = try_programs(mechanism, [fault.broken, fault.attempt], Oracle(inputs), [[each] for each in inputs])
        counts.append([sum(wrong.caught) if wrong else 0 for wrong in stages])
    broken, attempt = map(min, zip(*counts))
    return broken, attempt


if __name__ == "__main__":
    sys.exit(main())
