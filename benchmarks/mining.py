"""The CPU time of `mine-fixtures --jobs 1`: beside the first release's, after an edit, and beside `hypothesis.find`."""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from statistics import median

from authoring.spec.workspace import FIXTURES_FILE, SPEC_FILE
from benchmarks import parallel, suite
from benchmarks.measuring import Run, fm_author
from benchmarks.released import CHECKOUT, COMMIT, unpack_release
from benchmarks.tables import Target, conclude, show_table

# The first fault whose two wrong stages are both given in mechanism.yaml.
_STAGE_KEYS = re.compile(r"^( +)broken:(.*\n(?:\1 .*\n)*)\1attempt:", re.MULTILINE)


def main() -> int:
    parser = suite.options(__doc__, suite.TUNING)
    parser.add_argument("--rounds", type=int, default=1, help="beside the release, whose median is taken")
    parser.add_argument("--baseline", action="store_true", help="compare with hypothesis.find instead, which is slow")
    options = parser.parse_args()
    with suite.scratch() as folder:
        root = suite.workspace(folder / "selection", options.names)
        _mine(suite.workspace(folder / "warm-up", ["skill-threshold"]))
        if options.baseline:
            return conclude([_beside_find(root, options.names, options.jobs)])
        release, roots = unpack_release(folder / "release"), {f"{len(options.names)} selected mechanisms": root}
        _mine(folder / "warm-up", release)
        if options.names == suite.TUNING:
            shutil.copytree(release / "mechanisms", folder / "catalogue/mechanisms")
            roots[f"{COMMIT}'s catalogue"] = folder / "catalogue"
        return conclude([*_beside_release(roots, release, options.rounds), _after_an_edit(root)])


def _mine(root: Path, source: Path = CHECKOUT, *, afresh: bool = True) -> Run:
    """The first run of a source also compiles it, and fills Hypothesis's tables."""
    for path in root.glob(f"mechanisms/*/{FIXTURES_FILE}") if afresh else ():
        path.unlink()
    return fm_author(root, "mine-fixtures", "--jobs", 1, may_fail=True, source=source)


def _stored(root: Path) -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in root.glob(f"mechanisms/*/{FIXTURES_FILE}")}


def _separated(root: Path) -> int:
    return sum("problem" not in each for text in _stored(root).values() for each in json.loads(text)["faults"].values())


def _beside_release(roots: dict[str, Path], release: Path, rounds: int) -> list[Target]:
    """They take turns, so that a busy spell slows both."""
    rows, targets = [], []
    for title, root in roots.items():
        turns = [[(_mine(root, source), _separated(root)) for source in (release, CHECKOUT)] for _ in range(rounds)]
        seconds, separated = [], []
        for version, runs in zip((COMMIT, "this checkout"), zip(*turns)):
            seconds.append(median(run.cpu_seconds for run, _ in runs))
            separated.append(runs[0][1])
            rows.append([f"{title}, {version}", separated[-1], f"{seconds[-1]:.1f}", round(runs[0][0].megabytes)])
        share = seconds[1] / seconds[0]
        targets += [
            Target(f"{title}: share of {COMMIT}'s CPU time", "<= 0.5", f"{share:.2f}", share <= 0.5),
            Target(f"{title}: faults separated", f">= {separated[0]}", str(separated[1]), separated[1] >= separated[0]),
        ]
    show_table(["mine-fixtures --jobs 1", "faults separated", "CPU s", "peak MB"], rows)
    return targets


def _after_an_edit(root: Path) -> Target:
    """In each mined mechanism, one fault's broken code and attempt change places."""
    idle, before = _mine(root, afresh=False), _stored(root)
    for spec in root.glob(f"mechanisms/*/{SPEC_FILE}"):
        swapped = _STAGE_KEYS.sub(r"\1attempt:\2\1broken:", spec.read_text(encoding="utf-8"), count=1)
        spec.write_text(swapped, encoding="utf-8")
    again, kept = _mine(root, afresh=False), _stored(root)
    scratch, fresh = _mine(root), _stored(root)
    edited = [path for path in fresh if fresh[path] != before.get(path)]
    runs = {"nothing changed": idle, f"one fault edited in {len(edited)} mechanisms": again, "from scratch": scratch}
    show_table(["mining again", "CPU s"], [[title, f"{run.cpu_seconds:.1f}"] for title, run in runs.items()])
    same = sum(kept.get(path) == fresh[path] for path in edited)
    return Target("after an edit: the same bytes as from scratch", str(len(edited)), str(same), 0 < same == len(edited))


def _beside_find(root: Path, names: Sequence[str], jobs: int) -> Target:
    rows = [row for each in parallel.each(partial(_find, root), names, jobs) for row in each]
    ours, total = _mine(root).cpu_seconds, sum(seconds for _, seconds, _ in rows)
    table = [[fault, f"{seconds:.1f}", "/".join(map(str, found))] for fault, seconds, found in rows]
    table += [["all", f"{total:.1f}", f"{sum(all(found[:2]) for *_, found in rows)} separated"]]
    table += [["mine-fixtures --jobs 1", f"{ours:.1f}", f"{_separated(root)} separated"]]
    show_table(["hypothesis.find", "CPU s", "found: broken fails / attempt fails / controls"], table)
    return Target("times cheaper than hypothesis.find", ">= 20", f"{total / ours:.1f}", total / ours >= 20)


def _find(root: Path, name: str) -> list[tuple[str, float, list[int]]]:
    mechanism, rows = suite.load(root, name), []
    for fault in mechanism.active_faults(drafts=False):
        (folder := root / "baseline" / name / fault.name).mkdir(parents=True)
        for module, code in {"model": mechanism.model, **mechanism.stages(fault)}.items():
            (folder / f"{module}.py").write_text(code, encoding="utf-8")
        command = [sys.executable, "-m", "benchmarks.baseline", str(folder), "1"]
        report = json.loads(subprocess.run(command, cwd=CHECKOUT, stdout=subprocess.PIPE, check=True).stdout)
        rows.append((f"{name}/{fault.name}", report["cpu_seconds"], report["found"]))
    return rows


if __name__ == "__main__":
    sys.exit(main())
