"""Decide which files a SOURCE stands for, and read them."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from authoring import limits
from authoring.errors import AuthoringError, Problem, bad_input
from authoring.files import python_text, read_bytes
from authoring.generation.harvesting.projects.metadata import PROJECT_FILES
from authoring.source.library import File
from authoring.spec.trees import is_library_file, project_files

# A project keeps these beside its library.
_AROUND_A_LIBRARY = (
    "bench",
    "benchmarks",
    "bin",
    "ci",
    "doc",
    "docs",
    "example",
    "examples",
    "misc",
    "scripts",
    "tools",
)
_LARGEST_OTHER_FILE = 10 * limits.MB


def import_root(path: Path) -> Path:
    """The folder that holds a file's outermost package, or else the file."""
    return next(each for each in path.parents if each == each.parent or is_project(each) or not _is_package(each))


def is_project(folder: Path) -> bool:
    return any((folder / name).is_file() for name in PROJECT_FILES) or folder.parent.name == "releases"


def _is_package(folder: Path) -> bool:
    return (folder / "__init__.py").is_file()


@dataclass
class Copy:
    top: Path
    """Paths start here: the SOURCE folder, or further up if it lies in a package."""
    folder: str
    """The SOURCE folder, or the one that holds a SOURCE file."""
    contents: dict[str, bytes] = field(default_factory=dict)
    modules: list[str] = field(default_factory=list)
    """The files to harvest."""
    problems: dict[str, Problem] = field(default_factory=dict)
    """Why a file could not be read."""
    size: int = 0

    def add(self, path: Path, without: Collection[Path]) -> None:
        for file in (each for _, each in project_files(path, without)) if path.is_dir() else [path]:
            name = file.relative_to(self.top).as_posix()
            try:
                data = read_bytes(file, limits.SOURCE_BYTES if file.suffix == ".py" else _LARGEST_OTHER_FILE)
            except AuthoringError as error:
                self.problems[name] = error.problems[0]
                continue
            self.contents[name] = data
            self.size += len(data)
            if self.size > limits.PROJECT_BYTES:
                limit = f"the limit of {limits.PROJECT_BYTES // limits.MB} MB"
                raise bad_input(f"holds more than {limit}; name the folder of its package instead", path)


def copy_of(source: Path, without: Collection[Path]) -> Copy:
    """`source` is resolved. `without` are the workspace's own folders, should it lie inside."""
    folder = source if source.is_dir() else source.parent
    top = import_root(folder / "module.py")
    if top == source and _is_namespace_package(source, without):
        top = source.parent
    copy = Copy(top, "".join(f"{part}/" for part in folder.relative_to(top).parts))
    copy.add(top / source.relative_to(top).parts[0] if source != top else source, without)
    if source.is_dir():
        inside = [name for name in (*copy.contents, *copy.problems) if name.startswith(copy.folder)]
        copy.modules = sorted(_library_in(source, copy.folder, inside), key=_files_first)
    else:
        copy.modules = [copy.folder + source.name]
    if not source.is_dir() and top == folder:
        _add_neighbours(copy, without)
    return copy


def _is_namespace_package(folder: Path, without: Collection[Path]) -> bool:
    """Whether a folder with no `__init__.py` is imported under its own name."""
    name = folder.name
    if (
        is_project(folder)
        or not name.isidentifier()
        or any(folder.glob(f"**/{name}"))
        or any(folder.glob(f"**/{name}.py"))
    ):
        return False
    for path, file in project_files(folder, without):
        pattern = rf"(?m)^\s*(from|import) {name}\b" + ("" if "/" in path else r"|^\s*from \.")
        if path.endswith(".py") and file.is_file() and re.search(pattern, file.read_text("latin-1")):
            return True
    return False


def _library_in(source: Path, folder: str, names: list[str]) -> Iterator[str]:
    has_src = is_project(source) and any(name.startswith(f"{folder}src/") and name.endswith(".py") for name in names)
    for name in names:
        path = name.removeprefix(folder)
        first = path.partition("/")[0]
        is_around = first != "src" if has_src else is_project(source) and first in _AROUND_A_LIBRARY
        if is_library_file(path) and not is_around:
            yield name


def _files_first(path: str) -> list[tuple[bool, str]]:
    *folders, name = path.split("/")
    return [*((True, each) for each in folders), (False, name)]


def _add_neighbours(copy: Copy, without: Collection[Path]) -> None:
    """A lone file's folder may be anything, such as a home folder, so only what the file imports is taken from it."""
    if copy.top.name.endswith("-packages"):
        return
    seen: set[str] = set()
    while unseen := [name for name in copy.contents if name.endswith(".py") and name not in seen]:
        seen.update(unseen)
        for name in unseen:
            with suppress(AuthoringError):
                imports = File(python_text(copy.contents[name], name), name).imports.missing
                for top in sorted(each for each in imports if each.isidentifier()):
                    for path in (copy.top / f"{top}.py", copy.top / top):
                        if path.exists() and not any(each.partition("/")[0] == path.name for each in copy.contents):
                            copy.add(path, without)
