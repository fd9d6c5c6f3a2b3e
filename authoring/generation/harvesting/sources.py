"""All that the user pointed at, as a stream of targets."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from authoring import limits
from authoring.errors import AuthoringError, Problem, WorkerError, bad_input
from authoring.files import read_python
from authoring.generation.harvesting.finding.definitions import SourceModule
from authoring.generation.harvesting.finding.describing import public_definitions
from authoring.generation.harvesting.finding.tasks import dataset_lines, dataset_targets, is_dataset
from authoring.generation.harvesting.projects.copying import import_root
from authoring.generation.harvesting.projects.index import PREFIX
from authoring.generation.harvesting.projects.source import CodeSource, location_of, public_name
from authoring.generation.harvesting.targets import Passed, SuiteCalls, Target
from authoring.sandbox.jobs import run_job
from authoring.source.library import File
from authoring.spec.trees import is_library_file, project_files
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
        for path in self.copy.modules:
            try:
                found.append(SourceModule(self, path))
            except AuthoringError as error:
                found.append(error.problems[0])
        return found

    def count(self) -> int:
        _ = self.pins  # what can't be installed ends the work on this source before it starts
        return sum(
            1 if isinstance(each, Problem) else len(public_definitions(each.file.tree)) for each in self._modules
        )

    def targets(self, tests: Path | None, licence: str | None) -> Iterator[Found]:
        suite = self._record(tests) if tests else SuiteCalls()
        self.problems += [Problem(each, str(tests or self.typed), kind="warning") for each in suite.warnings]
        for each in self._modules:
            yield from [each] if isinstance(each, Problem) else each.targets(suite, licence)

    def _record(self, tests: Path) -> SuiteCalls:
        """Run a pytest suite once, on this machine, since only it has the files."""
        modules = [each for each in self._modules if isinstance(each, SourceModule)]
        folder = tests.resolve() if tests.is_dir() else tests.resolve().parent
        # Tests often import helpers as `tests.helpers`.
        roots = [*(self.copy.top / each.layout.imports for each in modules), import_root(folder / "test.py")]
        roots = list(dict.fromkeys(roots))
        wanted = {
            str(each.real_path.resolve()): [node.name for node in public_definitions(each.file.tree)]
            for each in modules
        }
        try:
            suite: SuiteCalls = run_job(
                "authoring.generation.harvesting.modelling.suites:record_suite",
                str(tests.resolve()),
                list(map(str, roots)),
                wanted,
                confined=True,
                readable=[*roots, folder],
                scratch=True,
                requirements=self.pins_for_tests(self._imported_under(folder)),
                cpu_seconds=_SUITE_CPU_SECONDS,
                memory_bytes=2 * limits.MEMORY_BYTES,
            )
        except WorkerError as error:
            return SuiteCalls(warnings=[f"no calls were recorded: {error}"])
        return suite

    def _imported_under(self, folder: Path) -> set[str]:
        """The top-level names that the tests in a folder import."""
        names: set[str] = set()
        for path, file in project_files(folder):
            with suppress(AuthoringError):
                if path.endswith(".py") and not is_library_file(f"{folder.name}/{path}"):
                    names |= File(read_python(file)).imports.missing
        return names
