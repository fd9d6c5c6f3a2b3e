"""The share of wrong mutants that one variant's visible checks kill."""

import argparse
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import mean

from authoring.cases.variants import plan_variants
from authoring.fixtures.format import Fixtures
from authoring.spec.mechanism import Mechanism
from benchmarks import oracle, parallel, suite
from benchmarks.judging import Row, limit_memory
from benchmarks.tables import Target, conclude, percent, show_table
from benchmarks.wrong_programs import Judged, described, selection_mutants, wrong_held_out

SEED = 1


@dataclass(frozen=True)
class Kills:
    wrong: int
    shares: list[float]
    """One for each variant of each fault."""
    survivors: list[str]

    def cells(self) -> list[object]:
        return [self.wrong, percent(mean(self.shares)), percent(min(self.shares))]


@dataclass(frozen=True)
class Strength:
    name: str
    checks: int
    oracle_inputs: int
    selection: Kills
    held_out: Kills
    undistinguished: int
    overlooked: list[str]
    """The mutants that the miner calls undistinguished and the oracle shows to be wrong."""


def main() -> int:
    parser = suite.options(__doc__, list(suite.FOLDERS))
    parser.add_argument("--draws", type=int, default=oracle.DRAWS, help="plain draws in the oracle")
    parser.add_argument("--other-seeds", type=int, default=oracle.OTHER_SEEDS, help="seeds mined for the oracle")
    parser.add_argument("--survivors", action="store_true", help="show each wrong mutant that was missed")
    options = parser.parse_args()
    with suite.scratch() as folder:
        results = parallel.each(partial(_measure, options, folder), options.names, options.jobs)
    for each in results if options.survivors else ():
        for title, mutants in (
            ("selection", each.selection.survivors),
            ("held out", each.held_out.survivors),
            ("called undistinguished", each.overlooked),
        ):
            print("".join(f"[{title}] {mutant}\n\n" for mutant in mutants), end="")
    heading = ["mechanism", "checks", "oracle\ninputs", "selection's\nmutants", "mean\nkilled", "lowest"]
    heading += ["held-out\nmutants", "mean\nkilled", "lowest", "called\nundistinguished", "of which\nwrong"]
    show_table(heading, map(_row, results))
    return conclude(_targets(results))


def _measure(options: argparse.Namespace, folder: Path, name: str) -> Strength:
    root = suite.workspace(folder / name, [name])
    mechanism, fixtures = suite.load(root, name), suite.mine(root, name, SEED)
    rows = oracle.oracle(mechanism, fixtures, root / "oracle", options.draws, options.other_seeds)
    variants = _variants(mechanism, fixtures)
    limit_memory()
    selection = selection_mutants(mechanism, rows)
    return Strength(
        name,
        max(map(len, variants)),
        len(rows),
        _kills(mechanism, [each for each in selection if each.failure], variants),
        _kills(mechanism, wrong_held_out(mechanism, rows), variants),
        len(fixtures.undistinguished),
        [described(mechanism, each) for each in _overlooked(selection, fixtures)],
    )


def _variants(mechanism: Mechanism, fixtures: Fixtures) -> list[list[Row]]:
    """A fault that was not separated has no checks, and so kills nothing."""
    variants: list[list[Row]] = []
    for fault in mechanism.active_faults(drafts=False):
        section = fixtures.of(fault)
        if section and not section.problem:
            planned = plan_variants(fault, section, SEED)
            variants += [[(check.args, check.expected) for check in variant.checks] for variant in planned]
        else:
            variants.append([])
    return variants


def _kills(mechanism: Mechanism, wrong: Sequence[Judged], variants: list[list[Row]]) -> Kills:
    killed = [[bool(mutant.program.first_failure(checks)) for checks in variants] for mutant in wrong]
    survivors = [
        f"{described(mechanism, mutant)}\n    survives {row.count(False)} of {len(row)} variants"
        for mutant, row in zip(wrong, killed)
        if not all(row)
    ]
    return Kills(len(wrong), [sum(column) / len(wrong) for column in zip(*killed)], survivors)


def _overlooked(selection: Sequence[Judged], fixtures: Fixtures) -> list[Judged]:
    # Mutants of two equal lines have one description, so those that are never wrong use it up first.
    listed = Counter((each["operator"], each["before"], each["after"]) for each in fixtures.undistinguished)
    found = []
    for mutant in sorted(selection, key=lambda each: bool(each.failure)):
        listed[description := (mutant.operator, *mutant.lines)] -= 1
        if mutant.failure and listed[description] >= 0:
            found.append(mutant)
    return found


def _row(result: Strength) -> list[object]:
    kills = [*result.selection.cells(), *result.held_out.cells()]
    return [result.name, result.checks, result.oracle_inputs, *kills, result.undistinguished, len(result.overlooked)]


def _targets(results: Sequence[Strength]) -> list[Target]:
    targets = []
    for each in results:
        if checks := suite.ARCHIVE_CHECKS.get(each.name):
            lowest = min(each.selection.shares)
            what = f"{each.name}: selection's mutants, lowest variant"
            measured = f"{percent(lowest)} with {each.checks}"
            targets.append(Target(what, f">= 98% with {checks}", measured, lowest >= 0.98 and each.checks <= checks))
    overall = mean(mean(each.held_out.shares) for each in results)
    return [*targets, Target("held-out mutants, mean of the mechanisms", ">= 95%", percent(overall), overall >= 0.95)]


if __name__ == "__main__":
    sys.exit(main())
