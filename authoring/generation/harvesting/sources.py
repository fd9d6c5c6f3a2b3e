"""All that the user pointed at, as a stream of targets."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from authoring import limits
from authoring.errors import AuthoringError, Problem, WorkerError, bad_input
from authoring.files import read_bytes, read_python
from authoring.generation.harvesting.finding import manuals
from authoring.generation.harvesting.finding.definitions import SourceModule
from authoring.generation.harvesting.finding.describing import public_definitions
from authoring.generation.harvesting.finding.tasks import dataset_lines, dataset_targets, is_dataset
from authoring.generation.harvesting.modelling import locating
from authoring.generation.harvesting.projects.copying import import_root, is_project
from authoring.generation.harvesting.projects.index import PREFIX
from authoring.generation.harvesting.projects.source import CodeSource, location_of, public_name
from authoring.generation.harvesting.targets import Passed, SuiteCalls, Target
from authoring.sandbox.jobs import run_job
from authoring.source.library import File
from authoring.spec.trees import project_files
from authoring.spec.workspace import Workspace

_SUITE_CPU_SECONDS = 600
Found = Target | Passed | Problem


def require_source(typed: str) -> None:
    path = Path(typed)
    if typed.startswith(PREFIX):
        return
    if not path.exists():
        raise bad_input("does not exist", path)
    if not (path.is_dir() or is_dataset(path) or path.suffix.lower() == ".py"):
        raise bad_input("is not a folder, a .py file, pypi:NAME, or tasks in a .jsonl, .json or .parquet file", path)


def open_source(typed: str, extra: Sequence[str], workspace: Workspace) -> "Dataset | Code":
    is_file_of_tasks = not typed.startswith(PREFIX) and not Path(typed).is_dir() and is_dataset(Path(typed))
    return Dataset(typed, workspace) if is_file_of_tasks else Code(typed, extra, workspace)


class Dataset:
    def __init__(self, typed: str, workspace: Workspace) -> None:
        self.typed, self.path = typed, Path(typed)
        self.location, self.public_name = location_of(self.path, workspace), public_name(typed)
        self.problems: list[Problem] = []

    def count(self) -> int:
        """How many items `targets` will give."""
        return sum(1 for _ in dataset_lines(self.path))

    def targets(self, tests: Path | None, licence: str | None) -> Iterator[Found]:
        try:
            yield from dataset_targets(self.path, licence)
        except AuthoringError as error:
            yield replace(error.problems[0], path=str(self.path))


class Code(CodeSource):
    @cached_property
    def _modules(self) -> list[SourceModule | Problem]:
        found: list[SourceModule | Problem] = []
        manual = manuals.Manual(self._pages())
        for path in self.copy.modules:
            try:
                found.append(SourceModule(self, path, manual))
            except AuthoringError as error:
                found.append(error.problems[0])
        return found

    def count(self) -> int:
        _ = self.pins  # what can't be installed ends the work on this source before it starts
        return sum(
            1 if isinstance(each, Problem) else len(public_definitions(each.file.tree)) for each in self._modules
        )

    def targets(self, tests: Path | None, licence: str | None) -> Iterator[Found]:
        suite = self._record(tests and tests.resolve())
        self.problems += [Problem(each, str(tests or self.typed), kind="warning") for each in suite.warnings]
        for each in self._modules:
            yield from [each] if isinstance(each, Problem) else each.targets(suite, licence)

    @cached_property
    def _has_project(self) -> bool:
        """Whether what lies around its code is its own, as it isn't for a lone file or an installed package."""
        is_installed = self.root.name.endswith("-packages") or self.root == Path(os.__file__).resolve().parent
        return not is_installed and (self.path.is_dir() or bool(self.copy.folder) or is_project(self.root))

    def _pages(self) -> dict[str, bytes]:
        folders = [self.root / name for name in ("doc", "docs")] if self._has_project else []
        files = [file for folder in folders if folder.is_dir() for _, file in project_files(folder)]
        files += sorted(self.root.glob("README*")) if self._has_project else []
        pages = {}
        for file in (each for each in files if each.suffix in manuals.SUFFIXES):
            with suppress(AuthoringError):
                pages[str(file.relative_to(self.root))] = read_bytes(file, limits.SOURCE_BYTES)
        return pages

    def _record(self, tests: Path | None) -> SuiteCalls:
        """Run a pytest suite once, on this machine, since only it has the files."""
        modules = [each for each in self._modules if isinstance(each, SourceModule)]
        root = self.root if not tests or (self._has_project and tests.is_relative_to(self.root)) else _root_of(tests)
        paths = [tests] if tests else locating.test_paths(root) if self._has_project else []
        imported = _imported_by([*paths, root / "conftest.py"])
        if not tests and imported.isdisjoint(each.file.name.partition(".")[0] for each in modules):
            return SuiteCalls()
        roots = list(dict.fromkeys(self.copy.top / each.layout.imports for each in modules))
        wanted = {
            str(each.real_path.resolve()): [node.name for node in public_definitions(each.file.tree)]
            for each in modules
        }
        try:
            suite: SuiteCalls = run_job(
                "authoring.generation.harvesting.modelling.suites:record_suite",
                str(root),
                tests and str(tests),
                list(map(str, roots)),
                wanted,
                confined=True,
                readable=[*roots, root],
                scratch=True,
                requirements=self.pins_for_tests(imported),
                cpu_seconds=_SUITE_CPU_SECONDS,
                memory_bytes=2 * limits.MEMORY_BYTES,
            )
        except WorkerError as error:
            return SuiteCalls(warnings=[f"no calls were recorded: {error}"])
        return suite


def _root_of(tests: Path) -> Path:
    """Tests often import their helpers as `tests.helpers`, and their project's configuration lies above them."""
    folder = tests if tests.is_dir() else tests.parent
    root = import_root(folder / "test.py")
    return root.parent if is_project(root.parent) or locating.configuration(root.parent) else root


def _imported_by(paths: Sequence[Path]) -> set[str]:
    """The top-level names that some tests import."""
    names: set[str] = set()
    for path in paths:
        for file in (each for _, each in project_files(path)) if path.is_dir() else [path]:
            with suppress(AuthoringError, SyntaxError, ValueError):
                if file.suffix == ".py":
                    names |= File(read_python(file)).imports.missing
    return names
