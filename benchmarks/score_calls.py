"""The time of an `authoring.score` call that runs no search: beside the last release's, and with many ids beside few.
Also that of an endless loop in `Reward`."""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import authoring
from authoring.cases.case import Case
from authoring.sandbox.workers import close_workers
from benchmarks import suite
from benchmarks.measuring import fm_author
from benchmarks.released import CHECKOUT, unpack_release
from benchmarks.tables import Target, conclude, show_table

NAMES = ("autotile-mask", "batch-crafting", "stableford-points", "weighted-lru")
MANY_IDS = 10_000
_RELEASE = "aba796f"
# Prints the CPU time of one round of calls, its workers' included. These are counted once they have ended.
_ROUND = """
import inspect, json, re, resource, sys
import authoring
try:
    from authoring.sandbox.workers import close_workers
except ImportError:  # in the release
    from authoring.running.workers import close_workers

def used():
    close_workers()
    return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))

def cost(rounds):
    before = used()
    for number, (case, source, is_right) in enumerate(samples * rounds):
        unique = re.sub(r"(?m)^def solve.*:$", rf"\\g<0>  # {rounds} {number}", source)  # so nothing is remembered
        assert authoring.score(case, unique, **(no_search if is_right else {})).repaired == is_right
    return used() - before

samples, rounds = json.load(sys.stdin)
no_search = {"search": 0} if "search" in inspect.signature(authoring.score).parameters else {}
cost(1)
print((cost(rounds + 1) - cost(1)) / (rounds * len(samples)))  # less a worker's start
"""
Sample = tuple[str, str, bool]
_FORMS = {
    "a reply that fails": ("attempt", False),
    "a right reply, search=0": ("fixed", False),
    "a right script, search=0": ("fixed", True),
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=10, help="times that each sample is scored in one measurement")
    parser.add_argument("--repeats", type=int, default=3, help="measurements, of which the median is taken")
    options = parser.parse_args()
    with suite.scratch() as folder:
        release, old, few, many = (
            unpack_release(folder / "release", _RELEASE),
            folder / "old",
            folder / "few",
            folder / "many",
        )
        for root, source in ((old, release), (few, CHECKOUT)):
            for name in NAMES:
                shutil.copytree(source / "mechanisms" / name, root / "mechanisms" / name)
            fm_author(root, "emit", source=source)
        _with_many_ids(few, many)
        races = {"release": (release, old), "now": (CHECKOUT, few), f"now, {MANY_IDS:,} ids": (CHECKOUT, many)}
        costs = {form: _medians(races, form, options.rounds, options.repeats) for form in _FORMS}
        loop = _endless_loop_seconds(few)
    show_table(["CPU ms a call", *races], [[form, *(f"{1000 * x:.1f}" for x in row)] for form, row in costs.items()])
    targets = [Target("CPU seconds of an endless loop in Reward", "<= 1", f"{loop:.2f}", loop <= 1)]
    for form, (before, now, with_many) in costs.items():
        share, growth = now / before, with_many / now
        targets.append(Target(f"{form}: share of the release's time", "about 1", f"{share:.2f}", share <= 1.15))
        targets.append(Target(f"{form}: growth with the ids", "<= 1.1", f"{growth:.2f}", growth <= 1.1))
    return conclude(targets)


def _endless_loop_seconds(root: Path) -> float:
    reward, before = authoring.Reward(root), os.times()
    reward(completions=["def solve(*args):\n    while True: pass"], id=["FM-00001"])
    close_workers()
    return sum(os.times()[:4]) - sum(before[:4])


def _with_many_ids(source: Path, target: Path) -> None:
    shutil.copytree(source, target)
    ledger = json.loads((target / "mechanisms/ids.json").read_bytes())
    for first in range(5 * len(ledger["families"]) + 1, MANY_IDS, 5):
        ledger["families"][f"other-{first}/slip"] = [f"FM-{first + offset:05}" for offset in range(5)]
    (target / "mechanisms/ids.json").write_text(json.dumps(ledger))


def _samples(root: Path, form: str) -> list[Sample]:
    """One for each mechanism."""
    name, is_script = _FORMS[form]
    cases = [Case.read(min(root.glob(f"generated/{each}/*/case-01/case.json"))) for each in NAMES]
    stages = [(case.id, case.stages[name]) for case in cases]
    return [
        (case_id, stage.script if is_script else f"Here:\n```python\n{stage.code}```", name == "fixed")
        for case_id, stage in stages
    ]


def _medians(races: dict[str, tuple[Path, Path]], form: str, rounds: int, repeats: int) -> list[float]:
    costs = [
        [_cost(source, root, _samples(root, form), rounds) for source, root in races.values()] for _ in range(repeats)
    ]
    return [statistics.median(column) for column in zip(*costs)]


def _cost(source: Path, root: Path, samples: Sequence[Sample], rounds: int) -> float:
    environment = {**os.environ, "PYTHONPATH": str(source), "PYTHONDONTWRITEBYTECODE": ""}
    command, request = [sys.executable, "-c", _ROUND], json.dumps([samples, rounds])
    return float(subprocess.check_output(command, cwd=root, env=environment, input=request, text=True))


if __name__ == "__main__":
    sys.exit(main())
