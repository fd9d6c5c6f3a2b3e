"""A cold emit's time and disk beside earlier releases', and how mining and emitting grow with a program."""

import json
import shutil
import sys
from pathlib import Path
from statistics import median

from authoring.spec.workspace import MODEL_FILE
from benchmarks import suite
from benchmarks.measuring import Run, fm_author
from benchmarks.released import CHECKOUT, COMMIT, unpack_release
from benchmarks.tables import Target, conclude, show_table
from benchmarks.tariffs import write_long_tariff

_FORMAT_2 = "aba796f"
_FEW_FAULTS, _MANY_FAULTS = 4, 40


def main() -> int:
    parser = suite.options(__doc__)
    parser.set_defaults(jobs=1)
    parser.add_argument("--rounds", type=int, default=3, help="of the cold emit, whose median is taken")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="emit only each Nth bundled mechanism")
    parser.add_argument("--only", choices=("cold", "disk", "growth"))
    options = parser.parse_args()
    targets = []
    with suite.scratch() as folder:
        if options.only in (None, "cold"):
            targets += _beside_release(folder, options.every, options.rounds, options.jobs)
        if options.only in (None, "disk"):
            targets += _disk(folder, options.every, options.jobs)
        if options.only in (None, "growth"):
            targets += _growth(folder, options.jobs)
    return conclude(targets)


def _copy_mechanisms(source: Path, root: Path, every: int) -> None:
    for model in sorted(source.glob(f"mechanisms/*/{MODEL_FILE}"))[::every]:
        shutil.copytree(model.parent, root / "mechanisms" / model.parent.name)


def _beside_release(folder: Path, every: int, rounds: int, jobs: int) -> list[Target]:
    """Both emit the release's own mechanisms and fixtures, in turns, so that a busy spell slows both."""
    release = unpack_release(folder / "release")
    sources = {COMMIT: release, "this checkout": CHECKOUT}
    runs: dict[str, list[Run]] = {name: [] for name in sources}
    printed = {}
    for _ in range(rounds):
        for name, source in sources.items():
            root = folder / "workspace"
            _copy_mechanisms(release, root, every)
            runs[name].append(fm_author(root, "emit", "--frozen", "--jobs", jobs, source=source))
            printed[name] = {
                (path.relative_to(root), stage): run["stdout"]
                for path in root.glob("generated/*/*/*/case.json")
                for stage, run in json.loads(path.read_bytes())["verification"].items()
            }
            shutil.rmtree(root)
    seconds = {name: median(run.seconds for run in each) for name, each in runs.items()}
    cpu = {name: median(run.cpu_seconds for run in each) for name, each in runs.items()}
    rows = [[name, len(printed[name]), f"{seconds[name]:.2f}", f"{cpu[name]:.2f}"] for name in sources]
    show_table([f"cold emit, --jobs {jobs}", "scripts", "seconds", "CPU s"], rows)
    (old, new), (old_cpu, new_cpu) = printed.values(), cpu.values()
    same, share = len(old.items() & new.items()), new_cpu / old_cpu
    return [
        Target(f"cold emit: share of {COMMIT}'s CPU time", "<= 0.5", f"{share:.2f}", share <= 0.5),
        Target("scripts that print the same", f"{len(old):,}", f"{same:,}", old == new),
    ]


def _disk(folder: Path, every: int, jobs: int) -> list[Target]:
    """Each emits its own catalogue. Files are counted in whole blocks, as `du` counts them."""
    rows: list[list[object]] = []
    per_case = []
    for name, source in {_FORMAT_2: unpack_release(folder / _FORMAT_2, _FORMAT_2), "this checkout": CHECKOUT}.items():
        root = folder / f"disk of {name}"
        _copy_mechanisms(source, root, every)
        fm_author(root, "emit", "--jobs", jobs, source=source)
        size = sum(path.stat().st_blocks * 512 for path in (root / "generated").rglob("*"))
        cases = len(list(root.glob("generated/*/*/*/case.json")))
        rows.append([name, cases, f"{size / 1e6:.1f}"])
        per_case.append(size / cases)
    show_table(["generated/", "cases", "MB"], rows)
    share = per_case[1] / per_case[0]
    return [Target(f"disk for a case: share of {_FORMAT_2}'s", "<= 0.5", f"{share:.2f}", share <= 0.5)]


def _growth(folder: Path, jobs: int) -> list[Target]:
    runs: dict[str, list[Run]] = {"mine-fixtures": [], "emit": []}
    rows: list[list[object]] = []
    for faults in (_FEW_FAULTS, _MANY_FAULTS):
        root = folder / f"{faults}-faults"
        lines = (root / "mechanisms" / write_long_tariff(root, faults) / MODEL_FILE).read_text().count("\n")
        for command, measured in runs.items():
            measured.append(run := fm_author(root, command, "--jobs", jobs))
            rows.append([command, lines, faults, f"{run.seconds:.1f}", f"{run.cpu_seconds:.1f}", round(run.megabytes)])
    show_table(["command", "lines", "faults", "seconds", "CPU s", "peak MB"], rows)
    targets = []
    for command, (small, large) in runs.items():
        growth = large.cpu_seconds / small.cpu_seconds
        targets += [
            Target(f"{command}: CPU time for ten times the program", "<= 12", f"{growth:.1f}", growth <= 12),
            Target(f"{command}: peak MB", "< 300", f"{large.megabytes:.0f}", large.megabytes < 300),
        ]
    return targets


if __name__ == "__main__":
    sys.exit(main())
