"""The modules of one project, as texts, and what each name in them means. Nothing is imported."""

import ast
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from authoring.source.module import Module
from authoring.source.scopes import bound_name
from authoring.source.text import Import, Source


def module_name(path: str) -> str:
    return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


class Library:
    """`files` has each text by its path from the folder that imports start in."""

    def __init__(self, files: Mapping[str, str]) -> None:
        self.files = files
        self._opened: dict[str, File] = {}
        self._folders = {path[:at] for path in files for at, letter in enumerate(path) if letter == "/"}

    def file(self, path: str) -> "File":
        if path not in self._opened:
            self._opened[path] = File(self.files.get(path, ""), path, self)
        return self._opened[path]

    def module(self, name: str) -> "File | None":
        """A folder without `__init__.py` is a package with no text."""
        stem = name.replace(".", "/")
        path = next((each for each in (f"{stem}/__init__.py", f"{stem}.py") if each in self.files), None)
        return self.file(path or f"{stem}/__init__.py") if path or stem in self._folders else None

    @cached_property
    def classes(self) -> Mapping[str, list[str]]:
        """The paths of the files that define a class of each name."""
        found = defaultdict(list)
        for path, text in self.files.items():
            for name in re.findall(r"(?m)^class (\w+)", text) if path.endswith(".py") else ():
                found[name].append(path)
        return dict(found)

    def reached_from(self, paths: Iterable[str]) -> list["File"]:
        """These files, their packages, and every module that an import anywhere in them may load."""
        found = dict.fromkeys(map(self.file, paths))
        waiting = list(found)
        while waiting:
            file = waiting.pop()
            for other in (file.parent, *file.imports.own):
                if other and other not in found:
                    found[other] = None
                    waiting.append(other)
        return sorted((file for file in found if file.path in self.files), key=lambda file: file.path)


class Imports(NamedTuple):
    own: list["File"]
    missing: set[str]
    """Top-level names from outside the project and the standard library, and relative imports that lead nowhere."""


class File:
    """A module. A task's code has no path and no library."""

    def __init__(self, text: str, path: str = "", library: Library | None = None) -> None:
        self.text, self.path, self.library = text, path, library or Library({})
        self.name = module_name(path)

    @cached_property
    def source(self) -> Source:
        return Source(self.text)

    @property
    def tree(self) -> ast.Module:
        return self.source.tree

    @cached_property
    def module(self) -> Module:
        return Module(self.text)

    @cached_property
    def words(self) -> set[str]:
        return set(re.findall(r"\w+", self.text))

    @property
    def parent(self) -> "File | None":
        return self.library.module(self.name.rpartition(".")[0]) if "." in self.name else None

    @cached_property
    def binders(self) -> Mapping[str, list[ast.stmt]]:
        """The top-level statements that bind each name."""
        found = defaultdict(list)
        for statement in self.module.statements:
            for name in statement.binds:
                found[name].append(statement.node)
        return dict(found)

    @cached_property
    def imports(self) -> Imports:
        found = Imports([], set())
        for name, level, members in self._imported_names():
            if other := self.imported(name, level):
                found.own.extend(filter(None, [other, *map(other.submodule, members)]))
            elif level or name.partition(".")[0] not in sys.stdlib_module_names:
                found.missing.add("." * level + name.partition(".")[0])
        return found

    def _imported_names(self) -> Iterator[tuple[str, int, list[str]]]:
        try:
            nodes = list(ast.walk(self.tree))
        except (SyntaxError, ValueError, RecursionError):
            return  # it may be for another Python, and is an error only if it is imported
        for node in nodes:
            if isinstance(node, ast.ImportFrom):
                yield node.module or "", node.level, [alias.name for alias in node.names]
            elif isinstance(node, ast.Import):
                yield from ((alias.name, 0, []) for alias in node.names)

    def imported(self, name: str, level: int = 0) -> "File | None":
        """The project's own module of that name. A neighbour called `math.py` is not what `import math` means."""
        folders = self.path.split("/")[:-1]
        if level:
            parts = [*folders[: len(folders) - level + 1], *filter(None, [name])]
            return self.library.module(".".join(parts)) if level <= len(folders) else None
        top = name.partition(".")[0]
        is_standard = top in sys.stdlib_module_names and top != self.name.partition(".")[0]
        return None if is_standard else self.library.module(name)

    def submodule(self, name: str) -> "File | None":
        return self.imported(name, 1) if self.path.endswith("/__init__.py") else None

    def source_of(self, node: ast.ImportFrom) -> "File | None":
        return self.imported(node.module or "", node.level)


class Symbol(NamedTuple):
    """A name that a file defines, or imports from outside the project."""

    file: File
    name: str


Meaning = Symbol | File | None


def resolve(file: File, name: str, visited: frozenset[Symbol] = frozenset()) -> Meaning:
    """Follow a name through imports and re-exports to where the project defines it."""
    here = Symbol(file, name)
    if here in visited:
        return None
    binders = file.binders.get(name, [])
    # An import may stand in a `try`, with another spelling of it as the fallback.
    for node in ast.walk(binders[-1]) if binders and isinstance(binders[-1], Import | ast.Try) else ():
        for alias in node.names if isinstance(node, Import) else ():
            if bound_name(alias) == name and (meaning := imported_as(file, node, alias, visited | {here})):
                return meaning
    if binders:
        return here
    for node in reversed(file.binders.get("*", [])):
        other = file.source_of(node) if isinstance(node, ast.ImportFrom) else None
        if other and (meaning := resolve(other, name, visited | {here})):
            return meaning
    return None


def imported_as(file: File, node: ast.AST, alias: ast.alias, visited: frozenset[Symbol] = frozenset()) -> Meaning:
    """What one name of an import statement means, if it is the project's own."""
    if not isinstance(node, ast.ImportFrom):
        return file.imported(alias.name if alias.asname else alias.name.partition(".")[0])
    other = file.source_of(node)
    return other and (resolve(other, alias.name, visited) or other.submodule(alias.name))


def through_modules(node: ast.expr, modules: Mapping[ast.AST, File]) -> Meaning:
    """What `package.module.name` means, given the modules that the names in it stand for."""
    if not isinstance(node, ast.Attribute):
        return modules.get(node)
    owner = through_modules(node.value, modules)
    return (resolve(owner, node.attr) or owner.submodule(node.attr)) if isinstance(owner, File) else None
