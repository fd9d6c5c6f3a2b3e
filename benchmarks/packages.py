"""Harvest real packages as they are: yield, truth, cost beside running the suite on each mutant, and disk."""

import argparse
import json
import os
import random
import re
import resource
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import authoring
from authoring.cases.case import Case
from authoring.generation.harvesting.projects import index, on_disk
from authoring.generation.harvesting.projects.source import CodeSource
from authoring.generation.harvesting.targets import Cause
from authoring.mutation.mutants import written_mutants
from authoring.sandbox.environments import environment, resolve
from authoring.sandbox.jobs import run_job
from authoring.source.library import File
from authoring.spec.workspace import Workspace
from benchmarks.measuring import fm_author
from benchmarks.tables import Target, conclude, percent, show_table

TUNING = ("isodate", "humanize", "python-slugify", "packaging", "cachetools", "semver", "boltons")
TUNING += ("inflection", "webcolors", "validators", "sortedcontainers", "numpy-financial")
SET_ASIDE = ("w3lib", "python-string-utils", "python-mimeparse", "haversine")
SET_ASIDE += ("url-normalize", "jsonpointer", "polyline", "roman")
_SUITE_SECONDS = 600
_FUNCTION = '''
def fee_{n}(days, rate):
    """Charge `rate` for each day after the first {n}, and at most 5000.

    >>> fee_{n}({n}, 3), fee_{n}({n} + 4, 3), fee_{n}(9000, 7)
    (0, 12, 5000)
    """
    return min(5000, max(0, days - {n}) * rate)
'''


class Library(NamedTuple):
    release: str
    harvested: int
    impure: int
    skips: Counter[str]
    faults: int
    cpu_seconds: float
    suite_seconds: float | None
    """For each mutant that the project's suite catches. None if it has no suite that catches one."""
    megabytes: tuple[float, float]
    checks: int
    differing: int
    unrepaired: int

    @property
    def eligible(self) -> int:
        return self.harvested + self.skips.total() - self.impure


def measure(name: str, root: Path, jobs: int, mutants: int) -> Library:
    root.mkdir(parents=True, exist_ok=True)
    source = CodeSource(index.PREFIX + name, (), Workspace(root))
    pin = f"{source.metadata.name}=={source.metadata.version}"
    harvest = fm_author(root, "harvest", index.PREFIX + name, "--jobs", jobs, "--json")
    (root / "harvest.json").write_text(harvest.stdout)
    emit = fm_author(root, "emit", "--seed", 1, "--jobs", jobs)
    result = json.loads(harvest.stdout)
    skips = Counter(each["reason"].partition(":")[0] for each in result["skipped"])
    # A mechanism's cases share its reference and its hidden checks, and each holds the checks of all five variants.
    cases = [Case.read(path) for path in sorted(root.glob("generated/*/*/case-01/case.json"))]
    installed = resolve([pin], beside=source.pins)
    compared = [_against_installed(case, installed) for case in cases]
    return Library(
        pin,
        len(result["harvested"]),
        skips[Cause.IMPURE.label],
        skips,
        len(cases),
        harvest.cpu_seconds + emit.cpu_seconds,
        _suite_seconds_for_a_fault(source, mutants),
        (_megabytes(root / "mechanisms"), _megabytes(root / "generated")),
        sum(checks for checks, _ in compared),
        sum(differing for _, differing in compared),
        sum(authoring.score(root / case.path, source.path, search=0).verdict != "repaired" for case in cases),
    )


def _against_installed(case: Case, pins: tuple[str, ...]) -> tuple[int, int]:
    """How many checks a case has, and on how many the wheel, installed by uv, gives another result."""
    checks = [*(check for row in case.table for check in row), *case.hidden]
    job, inputs = f"{on_disk.__name__}:results", [check.args for check in checks]
    arguments = str(environment(pins)), case.projects["fixed"], case.convention, inputs
    found = run_job(job, *arguments, confined=True, requirements=pins)
    return len(checks), sum(not case.convention.equal(one, check.expected) for one, check in zip(found, checks))


class Suite:
    """A project's own tests, run plainly on a copy of it."""

    def __init__(self, source: CodeSource) -> None:
        self._source = source
        self.texts = [data.decode(errors="replace") for path, data in source.copy.contents.items() if _is_test(path)]

    def catches(self, edited: Mapping[str, str]) -> bool:
        """Whether a test that passes on the project fails with these texts for its files."""
        return bool(self.texts and self._failing_tests(edited) - self.failing)

    @cached_property
    def failing(self) -> set[str]:
        return self._failing_tests({})

    @cached_property
    def _pins(self) -> tuple[str, ...]:
        return self._source.pins_for_tests({name for text in self.texts for name in File(text).imports.missing})

    @cached_property
    def _copy(self) -> tempfile.TemporaryDirectory:
        folder = tempfile.TemporaryDirectory()
        shutil.copytree(self._source.path, folder.name, dirs_exist_ok=True)
        return folder

    def _failing_tests(self, edited: Mapping[str, str]) -> set[str]:
        project, imports = Path(self._copy.name), self._source.file(self._source.copy.modules[0])[1].imports
        paths = [project / imports, *([environment(self._pins)] if self._pins else [])]
        changes = {"PYTHONPATH": os.pathsep.join(map(str, paths)), "PYTHONDONTWRITEBYTECODE": ""}
        tests = {path.partition("/")[0] for path in self._source.copy.contents if _is_test(path)}
        command = [sys.executable, "-m", "pytest", "-q", "--tb=no", "-rfE", "--continue-on-collection-errors", *tests]
        # Plugins that only fm-author's own tests need would slow it down.
        command += [word for name in ("xdist", "anyio", "hypothesispytest") for word in ("-p", f"no:{name}")]
        try:
            for path, text in edited.items():
                (project / path).write_text(text, "utf-8")
            options = {"capture_output": True, "text": True, "timeout": _SUITE_SECONDS}
            lines = subprocess.run(command, cwd=project, env=os.environ | changes, **options).stdout.splitlines()
        except subprocess.TimeoutExpired:
            return {"timed out"}
        finally:
            for path in edited:
                (project / path).write_bytes(self._source.copy.contents[path])
        return {line.partition(" - ")[0] for line in lines if line.startswith(("FAILED", "ERROR"))}


def _is_test(path: str) -> bool:
    return path.endswith(".py") and bool(re.search(r"(^|/)test", path))


def _suite_seconds_for_a_fault(source: CodeSource, count: int) -> float | None:
    """What others do: run the whole suite on a mutant, and keep the mutant if the suite catches it."""
    suite = Suite(source)
    if not suite.texts or not count:
        return None
    texts = {path: source.file(path)[0].text for path in source.copy.modules}
    every = [(path, mutant) for path, text in texts.items() for mutant in written_mutants(text)]
    _ = suite.failing  # the run on the untouched project is not counted
    chosen, began = random.Random(1).sample(every, min(count, len(every))), _children_cpu_seconds()
    caught = sum(suite.catches({path: mutant.apply(texts[path])}) for path, mutant in chosen)
    return (_children_cpu_seconds() - began) / caught if caught else None


def _children_cpu_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def _megabytes(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 2**20


def growth(root: Path, functions: int) -> float:
    """How many times the CPU a module of ten times the functions takes, start-up aside."""

    def seconds(count: int) -> float:
        (folder := root / f"module-{count}").mkdir()
        (folder / "fees.py").write_text("".join(_FUNCTION.format(n=n + 2) for n in range(count)))
        return fm_author(folder, "harvest", "fees.py", "--jobs", 1).cpu_seconds

    start = seconds(1)
    return (seconds(10 * functions + 1) - start) / (seconds(functions + 1) - start)


def _row(each: Library) -> list[object]:
    return [
        each.release,
        f"{each.harvested} of {each.eligible}",
        each.impure,
        each.faults,
        f"{each.cpu_seconds / each.faults:.1f} s",
        f"{each.suite_seconds:.1f} s" if each.suite_seconds else "none caught",
        "{:.1f} + {:.1f} MB".format(*each.megabytes),
    ]


def _targets(found: list[Library]) -> list[Target]:
    share = sum(each.harvested for each in found) / sum(each.eligible for each in found)
    checks, differing = sum(each.checks for each in found), sum(each.differing for each in found)
    faults, unrepaired = sum(each.faults for each in found), sum(each.unrepaired for each in found)
    targets = [
        Target("public definitions that give cases", "75%", percent(share), share >= 0.75),
        Target("checks that the installed package fails", "0", f"{differing} of {checks:,}", not differing),
        Target("faults that reject the untouched project", "0", f"{unrepaired} of {faults:,}", not unrepaired),
    ]
    if suites := [(each, each.suite_seconds) for each in found if each.suite_seconds]:
        ratio = sum(each.cpu_seconds for each, _ in suites) / sum(each.faults * cost for each, cost in suites)
        targets.append(Target("a fault's cost, against the suite's", "0.5", f"{ratio:.2f}", ratio <= 0.5))
    return targets


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="packages on the index; the default is the tuning set")
    parser.add_argument("--set-aside", action="store_true", help="those that were chosen to be measured blind")
    parser.add_argument("--growth", type=int, metavar="N", help="only compare modules of N and 10 N functions")
    parser.add_argument("--mutants", type=int, default=10, help="how many the suite is run on, for each package")
    parser.add_argument("--keep", type=Path, help="a folder for the workspaces")
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as spare:
        root = (options.keep or Path(spare)).resolve()
        if options.growth:
            ratio = growth(root, options.growth)
            return conclude([Target("ten times the module", "12 times", f"{ratio:.1f} times", ratio <= 12)])
        found = []
        for name in options.names or (SET_ASIDE if options.set_aside else TUNING):
            found.append(measure(name, root / name, options.jobs, options.mutants))
            print(*_row(found[-1]), dict(found[-1].skips), sep="; ", file=sys.stderr)
    heading = ("package", "give cases", "I/O or clock", "faults", "CPU a fault", "by the suite", "mechanisms + cases")
    show_table(heading, map(_row, found))
    show_table(("skipped because it", "definitions"), sum((each.skips for each in found), Counter()).most_common())
    return conclude(_targets(found))


if __name__ == "__main__":
    sys.exit(main())
