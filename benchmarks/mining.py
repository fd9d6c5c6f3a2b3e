"""The miner's CPU time beside that of one `hypothesis.find` for each fixture."""

import json
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import geometric_mean, median

from authoring.mining.pool import Pool
from authoring.mining.separating import Separation
from authoring.mining.subject import Subject
from hypothesis import find, strategies

from authoring.source.formatting import formatted
from authoring.spec.mechanism import Fault, Mechanism
from benchmarks import parallel, suite
from benchmarks.measuring import Run, fm_author
from benchmarks.tables import Target, conclude, show_table

QUOTAS = (10, 10, 5)


@dataclass(frozen=True)
class Search:
    cpu_seconds: float
    found: list[int]
    """Fixtures that expose broken, that expose the attempt, and controls."""

    def cells(self) -> list[str]:
        return [f"{self.cpu_seconds:.2f}", "/".join(map(str, map(min, self.found, QUOTAS)))]


@dataclass(frozen=True)
class Comparison:
    fault: str
    baseline: Search
    ours: Search
    floor: float

    @property
    def ratio(self) -> float:
        return self.baseline.cpu_seconds / self.ours.cpu_seconds


@dataclass(frozen=True)
class Costs:
    name: str
    faults: list[Comparison]
    whole: Run
    separated: int

    @property
    def baseline_seconds(self) -> float:
        return sum(each.baseline.cpu_seconds for each in self.faults)


def main() -> int:
    parser = suite.options(__doc__, list(suite.FOLDERS))
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with suite.scratch() as folder:
        find(strategies.text(), bool)  # builds Hypothesis's character tables, as a user's first run ever does
        results = parallel.each(partial(_measure, folder, options.seed), options.names, options.jobs)
    print("Separating the stages. Found: fixtures that expose broken / expose the attempt / are controls.\n")
    show_table(
        ["fault", "baseline\nCPU s", "found", "ours\nCPU s", "found", "times\ncheaper", "floor:\ninputs a second"],
        [
            [each.fault, *each.baseline.cells(), *each.ours.cells(), f"{each.ratio:.1f}", round(each.floor)]
            for result in results
            for each in result.faults
        ],
    )
    print("The whole of `mine-fixtures NAME --jobs 1`, with start-up, imports and mutants.\n")
    heading = ["mechanism", "baseline\nCPU s", "ours\nCPU s", "times\ncheaper", "peak\nMB", "faults\nseparated"]
    show_table([*heading, "processes\nleft unreaped"], map(_whole_row, results))
    return conclude(_targets(results))


def _measure(folder: Path, seed: int, name: str) -> Costs:
    """Both sides run in this one task, so that they meet the same load."""
    root = suite.workspace(folder / name, [name])
    mechanism = suite.load(root, name)
    whole = fm_author(root, "mine-fixtures", name, "--seed", seed, "--jobs", 1, may_fail=True)
    if not (fixtures := suite.saved(root, name)):
        raise SystemExit(f"{name} could not be mined:\n{whole.stderr}")
    faults = []
    for fault in mechanism.active_faults(drafts=False):
        ours = _separate(mechanism, fault, seed)
        baseline, floor = _baseline(mechanism, fault, seed, root / fault.name)
        faults.append(Comparison(f"{name}/{fault.name}", baseline, ours, floor))
    return Costs(name, faults, whole, sum(not section.problem for section in fixtures.faults.values()))


def _separate(mechanism: Mechanism, fault: Fault, seed: int) -> Search:
    subject = Subject(mechanism)

    def timed() -> tuple[float, list[int]]:
        subject.load()
        began = time.process_time()
        pool = Pool.draw(subject, seed)
        separation = Separation(pool, formatted(fault.broken), formatted(fault.attempt))
        separation.separate(pool.draws, 1)
        return time.process_time() - began, list(separation.counts().values())

    try:
        return Search(*subject.lab.watchdog.isolated(timed))
    finally:
        # The watchdog leaves its timers running, and they would end this process while it waits.
        for timer in (signal.ITIMER_REAL, signal.ITIMER_PROF):
            signal.setitimer(timer, 0)


def _baseline(mechanism: Mechanism, fault: Fault, seed: int, folder: Path) -> tuple[Search, float]:
    folder.mkdir()
    for module, code in {"model": mechanism.model, **mechanism.stages(fault)}.items():
        (folder / f"{module}.py").write_text(code, encoding="utf-8")
    command = [sys.executable, "-m", "benchmarks.baseline", str(folder), str(seed)]
    report = json.loads(subprocess.run(command, cwd=suite.HERE.parent, stdout=subprocess.PIPE, check=True).stdout)
    return Search(report["cpu_seconds"], report["found"]), report["floor"]


def _whole_row(costs: Costs) -> list[object]:
    baseline, whole = costs.baseline_seconds, costs.whole
    times = [f"{baseline:.2f}", f"{whole.cpu_seconds:.2f}", f"{baseline / whole.cpu_seconds:.1f}"]
    return [costs.name, *times, round(whole.megabytes), f"{costs.separated}/{len(costs.faults)}", whole.orphans]


def _targets(results: Sequence[Costs]) -> list[Target]:
    separating = geometric_mean(each.ratio for result in results for each in result.faults)
    whole = sum(each.baseline_seconds for each in results) / sum(each.whole.cpu_seconds for each in results)
    middle = median(each.whole.cpu_seconds for each in results)
    peak = max(each.whole.megabytes for each in results)
    separated, faults = sum(each.separated for each in results), sum(len(each.faults) for each in results)
    return [
        Target("separating: times cheaper, geometric mean", ">= 30", f"{separating:.1f}", separating >= 30),
        Target("whole command: times cheaper over the set", ">= 5", f"{whole:.1f}", whole >= 5),
        Target("whole command: median CPU seconds", "<= 2", f"{middle:.2f}", middle <= 2),
        Target("whole command: peak MB", "< 300", f"{peak:.0f}", peak < 300),
        Target("whole command: faults separated", str(faults), str(separated), separated == faults),
    ]


if __name__ == "__main__":
    sys.exit(main())
