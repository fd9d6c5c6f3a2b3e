"""All that the user pointed at, as a stream of targets."""

import importlib.util
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from authoring import limits
from authoring.errors import AuthoringError, Problem, WorkerError, bad_input
from authoring.files import read_python
from authoring.generation.harvesting.finding.definitions import file_targets
from authoring.generation.harvesting.finding.describing import public_definitions
from authoring.generation.harvesting.finding.library import import_root, python_files
from authoring.generation.harvesting.finding.tasks import dataset_lines, dataset_targets, is_dataset
from authoring.generation.harvesting.targets import Passed, SuiteCalls, Target
from authoring.sandbox.jobs import run_job
from authoring.source.text import parse

_SUITE_CPU_SECONDS = 600


class Sources:
    def __init__(self, paths: Sequence[Path]) -> None:
        for path in paths:
            if not path.exists():
                raise bad_input("does not exist", path)
            if not (path.is_dir() or is_dataset(path) or path.suffix.lower() == ".py"):
                raise bad_input("is not a folder, a .py file, or tasks in a .jsonl or .jsonl.gz file", path)
        self._paths = list(dict.fromkeys(paths))

    def _files(self) -> Iterator[tuple[Path, Path]]:
        return ((file, source) for source in self._paths for file in python_files(source))

    def count(self) -> int:
        """How many items `targets` will give."""
        return sum(
            sum(1 for _ in dataset_lines(file)) if is_dataset(file) else _count(file) for file, _ in self._files()
        )

    def targets(self, suite: SuiteCalls, licence: str | None) -> Iterator[Target | Passed | Problem]:
        for file, source in self._files():
            try:
                yield from (
                    dataset_targets(file, licence) if is_dataset(file) else file_targets(file, source, suite, licence)
                )
            except AuthoringError as error:
                yield Problem(error.problems[0].message, str(file), error.problems[0].line)

    def record(self, tests: Path) -> SuiteCalls:
        """Run a pytest suite once, on this machine, since only it has the files."""
        if not tests.exists():
            raise bad_input("does not exist", tests)
        if not importlib.util.find_spec("pytest"):
            raise bad_input("--tests needs pytest; install it beside fm-author, or install fm-author[harvest]")
        files = [file.resolve() for file, _ in self._files() if not is_dataset(file)]
        folders = [path.resolve() for path in self._paths if path.is_dir()]
        folder = tests.resolve() if tests.is_dir() else tests.resolve().parent
        # A package is imported from the folder above it, and tests often import helpers as `tests.helpers`.
        roots = [*map(import_root, files), *(each.parent for each in folders), import_root(folder / "test.py")]
        roots = list(dict.fromkeys(roots))
        wanted = {str(file): _public_names(file) or [] for file in files}
        try:
            suite: SuiteCalls = run_job(
                "authoring.generation.harvesting.modelling.suites:record_suite",
                str(tests.resolve()),
                list(map(str, roots)),
                wanted,
                confined=True,
                readable=[*roots, folder],
                scratch=True,
                cpu_seconds=_SUITE_CPU_SECONDS,
                memory_bytes=2 * limits.MEMORY_BYTES,
            )
        except WorkerError as error:
            return SuiteCalls(warnings=[f"no calls were recorded: {error}"])
        return suite


def _public_names(file: Path) -> list[str] | None:
    with suppress(AuthoringError, SyntaxError, ValueError, RecursionError, MemoryError):
        return [node.name for node in public_definitions(parse(read_python(file)))]
    return None


def _count(file: Path) -> int:
    names = _public_names(file)
    return 1 if names is None else len(names)
