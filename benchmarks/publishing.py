"""CPU time to group mechanisms and to choose a public build's faults, at two sizes. Reading records is left out."""

import argparse
import time
from pathlib import Path
from random import Random
from statistics import fmean
from typing import NamedTuple

from authoring.publishing.leaks import Exposure, safe_together
from authoring.source.program import Program
from authoring.spec.groups.likeness import definitions, sketch
from authoring.spec.groups.store import Groups, Member
from authoring.spec.mechanism import VARIANTS
from authoring.spec.workspace import Workspace
from benchmarks import suite
from benchmarks.tables import Target, conclude, show_table

_FAULTS = 4
_MOST_GROWTH = 1.2  # in the time for each case
_STEPS = ("total += {0} * x", "total = max(total, x - {0})", "total -= abs(x) // {0}", "total = (total + x) % {0}")


class Drawn(NamedTuple):
    code: str
    numbers: list[int]
    """Each fault changes one."""
    is_open: bool


class Measure(NamedTuple):
    cases: int
    groups: int
    published: int
    grouping: float
    selection: float


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs=2, default=[10_000, 100_000], metavar="CASES")
    sizes = parser.parse_args().sizes
    # The smaller size runs before and after the larger, since a machine's speed drifts.
    rows = [_measured(cases, Random(seed)) for seed, cases in enumerate([*sizes, sizes[0]])]
    show_table(["cases", "groups", "published", "grouping, s", "selection, s"], rows)
    limit = _MOST_GROWTH * sizes[1] / sizes[0]
    before, large, after = rows
    growth = {
        "grouping": large.grouping / fmean([before.grouping, after.grouping]),
        "selection": large.selection / fmean([before.selection, after.selection]),
    }
    return conclude(
        [
            Target(f"{step}: the larger size over the smaller", f"at most {limit:g}", f"{times:.1f}", times <= limit)
            for step, times in growth.items()
        ]
    )


def _measured(cases: int, random: Random) -> Measure:
    mechanisms = _drawn(cases // (VARIANTS * _FAULTS), random)
    with suite.scratch() as folder:
        start = time.process_time()
        groups = _grouped(folder, mechanisms)
    middle = time.process_time()
    chosen = safe_together([each for name in mechanisms for each in _faults(name, mechanisms[name], groups[name])])
    seconds = round(middle - start, 2), round(time.process_time() - middle, 2)
    return Measure(cases, len(set(groups.values())), len(chosen) * VARIANTS, *seconds)


def _drawn(count: int, random: Random) -> dict[str, Drawn]:
    """A tenth are twins and a third are open. Half share a helper with a few others, and a tenth share one in all."""
    helpers = [random.randrange(10**8, 10**9) for _ in range(count // 10 + 1)]
    drawn: list[Drawn] = []
    for _ in range(count):
        is_open, chance = random.random() < 1 / 3, random.random()
        if drawn and random.random() < 0.1:
            twin = random.choice(drawn)
            drawn.append(Drawn(twin.code.replace("total", "amount"), twin.numbers, is_open))
            continue
        helper = helpers[0] if chance < 0.1 else random.choice(helpers) if chance < 0.6 else random.randrange(10**9)
        numbers = [random.randrange(10**8, 10**9) for _ in range(random.randint(6, 14))]
        body = "".join(f"        {random.choice(_STEPS).format(number)}\n" for number in numbers)
        code = f"def scaled(x):\n    return x * {helper} // 7\n\n\ndef solve(xs):\n    total = 0\n"
        code += f"    for x in map(scaled, xs):\n{body}    return total\n"
        drawn.append(Drawn(code, [helper, *numbers[: _FAULTS - 1]], is_open))
    return {f"m{index}": each for index, each in enumerate(drawn)}


def _grouped(root: Path, mechanisms: dict[str, Drawn]) -> dict[str, str]:
    groups = Groups(Workspace(root))
    for name, each in mechanisms.items():
        groups.members[name] = Member(name, name, sorted(definitions(each.code)), sketch(each.code))
    groups.regroup(new=mechanisms)
    return {name: member.group for name, member in groups.members.items()}


def _faults(name: str, mechanism: Drawn, group: str) -> list[Exposure]:
    def stages(number: int) -> dict[str, Program]:
        steps = {"broken": 1, "attempt": 2, "fixed": 0}
        return {
            stage: Program.single(mechanism.code.replace(str(number), str(number + n))) for stage, n in steps.items()
        }

    return [Exposure.of(f"{name}/{each}", group, mechanism.is_open, stages(each)) for each in mechanism.numbers]


if __name__ == "__main__":
    raise SystemExit(main())
