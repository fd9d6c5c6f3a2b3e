"""Python files, and which file of the same project an import means."""

import ast
import os
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cached_property, lru_cache
from pathlib import Path

from authoring.errors import bad_input
from authoring.files import read_python, shown
from authoring.source.module import Module
from authoring.source.text import Source, spliced, syntax_error

_NOT_LIBRARY_FOLDERS = (".*", "__pycache__", "test", "tests", "build", "site-packages", "node_modules")
_NOT_LIBRARY_FILES = (".*", "test_*.py", "*_test.py", "tests.py", "conftest.py", "setup.py", "__main__.py")
_INSTALLED = ("site-packages", "dist-packages")
_OPEN_FILES = 64


def python_files(source: Path) -> Iterator[Path]:
    """In order, without tests, virtual environments and the like."""
    if not source.is_dir():
        yield source
    for folder, folders, files in os.walk(source):
        folders[:] = [
            name
            for name in sorted(folders)
            if not _matches(name, _NOT_LIBRARY_FOLDERS) and not Path(folder, name, "pyvenv.cfg").exists()
        ]
        yield from (Path(folder, n) for n in sorted(files) if n.endswith(".py") and not _matches(n, _NOT_LIBRARY_FILES))


def _matches(name: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatch(name, pattern) for pattern in patterns)


def import_root(path: Path) -> Path:
    """The folder that holds a file's outermost package, or else the file."""
    return next(folder for folder in path.parents if folder == folder.parent or not (folder / "__init__.py").exists())


def module_parts(path: Path) -> tuple[str, ...]:
    parts = path.relative_to(import_root(path)).with_suffix("").parts
    return parts[:-1] if parts[-1] == "__init__" and len(parts) > 1 else parts


@dataclass(frozen=True)
class File:
    """A module. A task's code has no `path`, and a folder without `__init__.py` has no text."""

    text: str
    path: Path | None = None
    source: Path | None = None
    """What the user asked to harvest."""

    @cached_property
    def source_text(self) -> Source:
        return Source(self.text)

    @property
    def tree(self) -> ast.Module:
        return self.source_text.tree

    @cached_property
    def module(self) -> Module:
        source = self.source_text
        choices = [(node, self._only_possible_branch(node)) for node in self.tree.body]
        splices = [
            source.replace(node, "\n".join(map(ast.unparse, body))) for node, body in choices if body is not None
        ]
        return Module(spliced(self.text, splices))

    def _only_possible_branch(self, node: ast.stmt) -> list[ast.stmt] | None:
        """Of a choice between imports, as for an old Python or an accelerator, the one that a script can make."""
        if isinstance(node, ast.Try) and any("ImportError" in ast.unparse(each.type or node) for each in node.handlers):
            branches = [node.body + node.orelse, *(handler.body for handler in node.handlers)]
        elif isinstance(node, ast.If) and node.orelse and re.search(r"version|PY[23]", ast.unparse(node.test)):
            branches = [node.body, node.orelse]
        else:
            return None
        possible = [body for body in branches if all(self._can_import(each) for top in body for each in ast.walk(top))]
        if len(possible) != 1 or re.search(r"\braise\b", text := ast.unparse(ast.Module(possible[0], []))):
            return None
        # A package that is merely optional is one that the code asks about, and then does without.
        asked = (rf"if (not )?{name}\b(?![.(])(?!.*:\s+raise)" for name in re.findall(r"(\w+) = None", text))
        return possible[0] if all(re.search(each, self.text) for each in asked) else None

    def _can_import(self, node: ast.AST) -> bool:
        if isinstance(node, ast.ImportFrom):
            wanted = [(node.module or "", node.level)]
        else:
            wanted = [(alias.name, 0) for alias in node.names] if isinstance(node, ast.Import) else []
        return all(
            (not level and name.partition(".")[0] in sys.stdlib_module_names) or self.imported(name, level)
            for name, level in wanted
        )

    def imported(self, name: str, level: int = 0) -> "File | None":
        """The project's own module of that name. Other packages' are never taken in."""
        if not self.path or not self.source:
            return None
        parts = name.split(".") if name else []
        bases = self.path.parents[level - 1 : level] if level else self._bases(self.path, self.source, parts[0])
        for base in bases:
            place = base.joinpath(*parts)
            for path in (place / "__init__.py", place.with_name(f"{place.name}.py")):
                if path.is_file():
                    return open_file(path, self.source)
            if place.is_dir():
                return File("", place / "__init__.py", self.source)
        return None

    def submodule(self, name: str) -> "File | None":
        return self.imported(name, 1) if self.path and self.path.name == "__init__.py" else None

    def source_of(self, node: ast.ImportFrom) -> "File | None":
        return self.imported(node.module or "", node.level)

    @staticmethod
    def _bases(path: Path, source: Path, top: str) -> list[Path]:
        if top == module_parts(path)[0]:
            return [import_root(path)]
        if top in sys.stdlib_module_names:
            return []
        # A package needn't have `__init__.py`, so any folder on the way from the source may be the outermost.
        folders = [folder for folder in path.parents if folder.is_relative_to(source)]
        bases = [import_root(path), *folders, *[source.parent] * (top == source.name)]
        return [base for base in bases if base.name not in _INSTALLED]


def open_file(path: Path, source: Path) -> File:
    return _file(read_python(path), path, source)


@lru_cache(maxsize=_OPEN_FILES)
def _file(text: str, path: Path, source: Path) -> File:
    if error := syntax_error(text):
        raise bad_input(f"is not valid Python: {error.msg}", shown(path), error.lineno)
    return File(text, path, source)
