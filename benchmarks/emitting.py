"""A cold emit beside the first release's, and how mining and emitting grow with a program's lines and faults."""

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

_FEW_FAULTS, _MANY_FAULTS = 4, 40


def main() -> int:
    parser = suite.options(__doc__)
    parser.set_defaults(jobs=1)
    parser.add_argument("--rounds", type=int, default=3, help="of the cold emit, whose median is taken")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="emit only each Nth bundled mechanism")
    parser.add_argument("--only", choices=("cold", "growth"))
    options = parser.parse_args()
    targets = []
    with suite.scratch() as folder:
        if options.only != "growth":
            targets += _beside_release(folder, options.every, options.rounds, options.jobs)
        if options.only != "cold":
            targets += _growth(folder, options.jobs)
    return conclude(targets)


def _beside_release(folder: Path, every: int, rounds: int, jobs: int) -> list[Target]:
    """Both emit the release's own mechanisms and fixtures, in turns, so that a busy spell slows both."""
    release = unpack_release(folder / "release")
    sources = {COMMIT: release, "this checkout": CHECKOUT}
    runs: dict[str, list[Run]] = {name: [] for name in sources}
    scripts = {}
    for _ in range(rounds):
        for name, source in sources.items():
            root = folder / "workspace"
            for model in sorted(release.glob(f"mechanisms/*/{MODEL_FILE}"))[::every]:
                shutil.copytree(model.parent, root / "mechanisms" / model.parent.name)
            runs[name].append(fm_author(root, "emit", "--frozen", "--jobs", jobs, source=source))
            scripts[name] = {path.relative_to(root): path.read_bytes() for path in root.glob("generated/*/*/*/*.py")}
            shutil.rmtree(root)
    seconds = {name: median(run.seconds for run in each) for name, each in runs.items()}
    cpu = {name: median(run.cpu_seconds for run in each) for name, each in runs.items()}
    rows = [[name, len(scripts[name]), f"{seconds[name]:.2f}", f"{cpu[name]:.2f}"] for name in sources]
    show_table([f"cold emit, --jobs {jobs}", "scripts", "seconds", "CPU s"], rows)
    (old_scripts, new_scripts), (old_cpu, new_cpu) = scripts.values(), cpu.values()
    same, share = len(old_scripts.items() & new_scripts.items()), new_cpu / old_cpu
    return [
        Target(f"cold emit: share of {COMMIT}'s CPU time", "<= 0.5", f"{share:.2f}", share <= 0.5),
        Target("scripts with the same bytes", f"{len(old_scripts):,}", f"{same:,}", old_scripts == new_scripts),
    ]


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
