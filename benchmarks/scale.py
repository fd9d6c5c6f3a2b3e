"""Time and memory for each step of building an archive, at two sizes."""

import hashlib
import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from benchmarks import suite
from benchmarks.measuring import Run, fm_author, seconds_with_python
from benchmarks.tables import Target, conclude, show_table
from benchmarks.tariffs import CASES_EACH, write_tariff

_STEPS = ("mine", "emit", "verify", "export", "site")
_NO_CHANGE, _ONE_EDIT = "emit, nothing changed", "emit, one edit"


@dataclass(frozen=True)
class Build:
    cases: int
    runs: dict[str, Run]
    python_seconds: float
    """For all of the scripts, scaled up from a sample."""
    redone: set[str]
    edited: str

    def milliseconds_a_case(self, step: str) -> float:
        return 1000 * self.runs[step].seconds / self.cases


def main() -> int:
    parser = suite.options(__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 10_000], metavar="CASES")
    parser.add_argument("--sample", type=int, default=600, help="scripts to run with python")
    options = parser.parse_args()
    if any(size <= 0 or size % CASES_EACH for size in options.sizes):
        parser.error(f"each size must be a positive multiple of {CASES_EACH}")
    builds = []
    for size in sorted(options.sizes):
        with suite.scratch() as folder:
            builds.append(_build(folder / "workspace", size, options.sample, options.jobs))
        _report(builds[-1], options.jobs)
    return conclude(_targets(builds))


def _build(root: Path, cases: int, sample_size: int, jobs: int) -> Build:
    runs = {}

    def step(title: str, *arguments: object) -> None:
        runs[title] = fm_author(root, *arguments)
        print(f"{cases:,} cases, {title}: {runs[title].seconds:.1f} s", file=sys.stderr)

    for number in range(cases // CASES_EACH):
        write_tariff(root, number)
    step("mine", "mine-fixtures", "--jobs", jobs)
    step("emit", "emit", "--frozen", "--jobs", jobs)
    scripts = sorted(root.glob("generated/*/*/*/*.py"))
    sample = Random(0).sample(scripts, min(sample_size, len(scripts)))
    python_seconds = seconds_with_python(sample, jobs) * len(scripts) / len(sample)
    _require_distinct(scripts, cases)
    step("verify", "verify", "--jobs", jobs)
    step("export", "export", "--format", "jsonl", "--edition", "member", "--out", root.with_name("dataset"))
    step("site", "site", "--edition", "member", "--out", root.with_name("site"))
    before = _modified(root)
    step(_NO_CHANGE, "emit", "--jobs", jobs)
    edited = write_tariff(root, 0, base_rise=-1)
    step(_ONE_EDIT, "emit", "--jobs", jobs, "--json")
    if len(json.loads(runs[_ONE_EDIT].stdout)["changed"]) < CASES_EACH:
        raise SystemExit(f"the edit of {edited} did not reach all of its cases")
    redone = {path.parts[1] for path, _ in _modified(root).items() ^ before.items()}
    return Build(cases, runs, python_seconds, redone, edited)


def _require_distinct(scripts: Sequence[Path], cases: int) -> None:
    distinct = {hashlib.sha256(path.read_bytes()).digest() for path in scripts if path.name == "broken.py"}
    if len(distinct) != cases:
        raise SystemExit(f"the workspace has {len(distinct):,} distinct cases instead of {cases:,}")


def _modified(root: Path) -> dict[Path, int]:
    paths = [*root.glob("generated/*/*/*/*"), *root.glob("mechanisms/*/fixtures.json")]
    return {path.relative_to(root): path.stat().st_mtime_ns for path in paths}


def _report(build: Build, jobs: int) -> None:
    rows: list[list[object]] = []
    for step, run in build.runs.items():
        times = f"{run.seconds:.2f}", f"{build.milliseconds_a_case(step):.2f}", f"{run.cpu_seconds:.1f}"
        rows.append([step, *times, round(run.megabytes)])
    python = f"{build.python_seconds:.2f}", f"{1000 * build.python_seconds / build.cases:.2f}"
    rows.append(["each script with python, from a sample", *python, "", ""])
    show_table([f"{build.cases:,} cases, --jobs {jobs}", "seconds", "ms a case", "CPU s", "peak MB"], rows)


def _targets(builds: Sequence[Build]) -> list[Target]:
    small, large = builds[0], builds[-1]
    targets = []
    for step in _STEPS if len(builds) > 1 else ():
        growth = large.milliseconds_a_case(step) / small.milliseconds_a_case(step)
        what = f"{step}: time a case at {large.cases:,} over that at {small.cases:,}"
        targets.append(Target(what, "<= 1.2", f"{growth:.2f}", growth <= 1.2))
    peak = max(run.megabytes for build in builds for run in build.runs.values())
    targets.append(Target("peak MB of any process", "<= 500", f"{peak:.0f}", peak <= 500))
    for build in builds:
        at, cold = f"at {build.cases:,}", build.runs["emit"].seconds
        speed, idle = build.python_seconds / cold, build.runs[_NO_CHANGE].seconds / cold
        targets += [
            Target(f"emit {at}: times python's speed", ">= 2", f"{speed:.2f}", speed >= 2),
            Target(f"emit {at}: nothing changed, share of cold", "< 5%", f"{idle:.1%}", idle < 0.05),
            Target(f"emit {at}: mechanisms redone", "1", str(len(build.redone)), build.redone == {build.edited}),
        ]
    return targets


if __name__ == "__main__":
    sys.exit(main())
