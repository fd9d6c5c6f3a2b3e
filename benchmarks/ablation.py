"""What each of the miner's heuristics pays: the results with it switched off, beside those with all of them on."""

import argparse
import json
import sys
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from functools import partial
from pathlib import Path
from random import Random
from statistics import mean
from typing import NamedTuple, get_args

from authoring.cases.harness import saved_answers
from authoring.cases.variants import plan_variants
from authoring.errors import AuthoringError
from authoring.mining.fixtures.format import Fixtures
from authoring.spec.mechanism import Mechanism
from authoring.tuning import Heuristic
from benchmarks import parallel, suite
from benchmarks.harvest_sources import sample_workspace
from benchmarks.held_out import CHANGES
from benchmarks.oracle import Input, mined_inputs
from benchmarks.tables import show_table
from benchmarks.timed_mining import mine
from benchmarks.trials import Oracle, try_programs
from benchmarks.wrong_programs import is_plausible, unseen_mutants

_HEURISTICS = get_args(Heuristic)
# The catalogue's large mechanisms would take most of the time.
_SMALL = ("csv-record", "fifo-costing", "invoice-tax", "justify-lines", "monthly-renewals", "weighted-lru")
_NEIGHBOURS = 600


class Configuration(NamedTuple):
    title: str
    seed: int
    without: Sequence[Heuristic] = ()


@dataclass(frozen=True)
class Result:
    """Of one configuration. Results add up over mechanisms."""

    faults: int
    separated: int
    columns: int
    """Of the four in each fault's row of the mining report, those that have an input."""
    wrong: int
    caught_visibly: float
    missed: float
    hidden: int
    cpu_seconds: float

    def __add__(self, other: "Result") -> "Result":
        return Result(*map(sum, zip(astuple(self), astuple(other))))


def main() -> int:
    parser = suite.options(__doc__, [*suite.TUNING, *_SMALL])
    parser.add_argument("--harvested", type=int, default=24, metavar="N", help="about so many of others' functions")
    parser.add_argument("--without", nargs="+", default=_HEURISTICS, metavar="A[,B]", help="what to switch off in turn")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--programs", type=int, default=200, help="the most mutants to try for each mechanism")
    parser.add_argument("--each", action="store_true", help="also show a table for each mechanism")
    options = parser.parse_args()
    configurations = [Configuration("nothing", options.seed), Configuration("nothing, next seed", options.seed + 1)]
    configurations += [Configuration(names, options.seed, names.split(",")) for names in options.without]
    if unknown := {name for each in configurations for name in each.without} - set(_HEURISTICS):
        parser.error(f"{', '.join(sorted(unknown))}: not among {', '.join(_HEURISTICS)}")
    with suite.scratch() as folder:
        ours, theirs = suite.workspace(folder / "ours", options.names), folder / "theirs"
        harvested = sample_workspace(theirs, options.harvested, options.jobs) if options.harvested else []
        for title, root, names in (("model-written", ours, options.names), ("harvested", theirs, harvested)):
            measured = parallel.each(partial(_measure, options, configurations, root), names, options.jobs)
            usable = {name: results for name, results in zip(names, measured) if results}
            for name, results in usable.items() if options.each else ():
                _show(name, configurations, results)
            if usable:
                totals = [sum(column[1:], column[0]) for column in zip(*usable.values())]
                _show(f"{len(usable)} {title} mechanisms", configurations, totals)
    return 0


def _measure(options: argparse.Namespace, configurations: list[Configuration], root: Path, name: str) -> list[Result]:
    mechanism = suite.load(root, name)
    try:
        mined = [mine(mechanism, each.seed, each.without) for each in configurations]
    except AuthoringError as error:
        print(f"{name} is left out: {error}", file=sys.stderr)
        return []
    programs = list(unseen_mutants(mechanism.reference, CHANGES))
    programs = Random(0).sample(programs, min(options.programs, len(programs)))
    checks = [_checks(mechanism, fixtures) for fixtures, _ in mined]
    suites = [each for visible, whole in checks for each in (*visible, *whole)]
    inputs = Oracle([text for fixtures, _ in mined for text in mined_inputs(fixtures)], neighbours=_NEIGHBOURS)
    wrong = [each for each in try_programs(mechanism, programs, inputs, suites) if each and is_plausible(each)]
    catches = (sum(each.caught[at] for each in wrong) for at in range(len(suites)))
    results = []
    for (fixtures, seconds), (visible, whole) in zip(mined, checks):
        visibly, at_all = (mean([next(catches) for _ in group] or [0]) for group in (visible, whole))
        columns = sum(len({each.exposes for each in section.inputs}) for section in fixtures.faults.values())
        counts = len(fixtures.faults), len(whole), columns, len(wrong)
        results.append(Result(*counts, visibly, len(wrong) - at_all, len(fixtures.hidden), seconds))
    return results


def _checks(mechanism: Mechanism, fixtures: Fixtures) -> tuple[list[list[Input]], list[list[Input]]]:
    """The visible checks of each variant, and all the checks of each fault that was separated."""
    visible, whole = [], []
    for fault in mechanism.active_faults(drafts=False):
        if (section := fixtures.of(fault)) and not section.problem:
            variants = plan_variants(fault, section, fixtures.seed)
            visible += [[json.dumps(check.args) for check in variant.checks] for variant in variants]
            whole.append([json.dumps(args) for args, _ in saved_answers(mechanism, fixtures, fault, section)])
    return visible, whole


def _show(title: str, configurations: Sequence[Configuration], results: Sequence[Result]) -> None:
    base = results[0]
    print(f"{title}: {base.faults} faults and {base.wrong:,} unseen wrong programs.\n")
    heading = ["switched off", "faults separated", "columns filled", "caught by visible checks", "missed by all checks"]
    rows = [
        [
            configuration.title,
            each.separated,
            each.columns,
            f"{each.caught_visibly / max(1, each.wrong):.2%}",
            f"{each.missed:.1f}",
            each.hidden,
            f"{each.cpu_seconds:.1f}",
            f"{each.cpu_seconds / base.cpu_seconds - 1:+.0%}",
        ]
        for configuration, each in zip(configurations, results)
    ]
    show_table([*heading, "hidden checks", "CPU s", "change"], rows)


if __name__ == "__main__":
    sys.exit(main())
