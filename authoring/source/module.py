"""A module's top-level statements, and which of them a function needs."""

import ast
import builtins
import sys
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from authoring.source.effects import Effects
from authoring.source.scopes import uses
from authoring.source.stars import without_stars
from authoring.source.statement import Statement, statement_from
from authoring.source.text import Import, Source, SourceError

__all__ = ["Module", "Statement"]


def _is_inert(node: ast.stmt) -> bool:
    """Docstrings, self-tests and main blocks are never part of a stage."""
    if isinstance(node, ast.If):
        return any(word in ("__name__", "TYPE_CHECKING") for word in map(_word, ast.walk(node.test)))
    if isinstance(node, ast.ImportFrom):
        return node.module == "__future__"
    return isinstance(node, ast.Assert) or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))


def _word(node: ast.AST) -> str:
    if isinstance(node, ast.Attribute) and node.attr == "TYPE_CHECKING":
        return node.attr
    return node.id if isinstance(node, ast.Name) else ""


class Module:
    """`nodes` has each statement as it stands in the file, and `statements` the same without its prose."""

    def __init__(self, text: str) -> None:
        self.source = Source(text)
        self.nodes = [node for node in self.source.tree.body if not _is_inert(node)]
        self.statements = without_stars([statement_from(self.source.segment(node)) for node in self.nodes])
        self._binders = _indices_by_name(each.binds for each in self.statements)
        self._needed: dict[str, tuple[list[int], set[str]]] = {}

    def line_of(self, name: str) -> int | None:
        """Where a name is last bound at the top level, or None if it isn't."""
        return self.nodes[self._binders[name][-1]].lineno if name in self._binders else None

    def needed_by(self, entry: str) -> tuple[list[int], set[str]]:
        """The indices of the statements that `entry` depends on, and the names that they need."""
        if entry not in self._needed:
            self._needed[entry] = self._dependencies(entry)
        indices, names = self._needed[entry]
        return list(indices), set(names)

    def reached_from(self, statement: Statement) -> set[str]:
        """The names that a statement needs, directly or through their definitions."""
        names, pending = set[str](), list(statement.needs)
        while pending:
            if (name := pending.pop()) not in names:
                names.add(name)
                pending += [need for index in self._binders.get(name, ()) for need in self.statements[index].needs]
        return names

    def require_standard_library(self, entry: str) -> None:
        indices, names = self.needed_by(entry)
        for index in indices:
            node = self.nodes[index]
            for name, package in self.statements[index].imports.items():
                if (name in names or not isinstance(node, Import)) and package not in sys.stdlib_module_names:
                    message = f"`{entry}` needs `{package}`, which is outside the standard library"
                    raise SourceError(f"{message}; a script must run without it", node.lineno)

    def unbound_names(self, entry: str) -> dict[str, int]:
        """The names that `entry` needs and the module doesn't bind, builtins included, each with a line."""
        indices, names = self.needed_by(entry)
        needed = [self.statements[index] for index in indices]
        unbound = names - {use.name for each in needed for use in each.uses if use.is_global and use.binds}
        lines: dict[str, int] = {}
        for use in (use for index in indices for use in uses(self.nodes[index])):
            if use.is_global and use.name in unbound:
                lines.setdefault(use.name, getattr(use.node, "lineno", 1))
        return lines

    def undefined_names(self, entry: str) -> dict[str, int]:
        return {
            name: line
            for name, line in self.unbound_names(entry).items()
            if not hasattr(builtins, name) and not name.startswith("__")
        }

    def _dependencies(self, entry: str) -> tuple[list[int], set[str]]:
        names, chosen = {entry}, set[int]()
        while True:
            # `getcontext().prec = 4` matters to code that names only `Decimal`.
            packages = {self._packages[name] for name in names if name in self._packages}
            packages.update(*(self.statements[i].imports.values() for i in chosen if not self._is_import(i)))
            values = names | {name for name, package in self._packages.items() if package in packages}
            found = {index for name in names for index in self._binders.get(name, ())}
            found |= {index for name in values for index in self._alterers.get(name, ())}
            possible = {index for name in values for index in self._possible_alterers.get(name, ())}
            found |= {index for index in possible - found - chosen if not self._is_a_trial(index, entry)}
            if found <= chosen:
                return sorted(chosen), names
            names.update(*(self.statements[index].needs for index in found - chosen))
            chosen |= found

    def _is_import(self, index: int) -> bool:
        return isinstance(self.nodes[index], Import)

    def _is_a_trial(self, index: int, entry: str) -> bool:
        """Strategies and trial calls may fill a cache that a stage shares, but they are no part of it."""
        reached = self.reached_from(self.statements[index])
        packages = {self._packages[name] for name in reached if name in self._packages}
        return bool(reached & {entry, "reference"} or packages - sys.stdlib_module_names)

    @cached_property
    def _packages(self) -> dict[str, str]:
        return {
            name: package for each in self.statements for name, package in each.imports.items() if name in each.binds
        }

    @cached_property
    def _alterers(self) -> dict[str, list[int]]:
        return _indices_by_name(map(Effects(self.statements, all_calls=False).of, self.statements))

    @cached_property
    def _possible_alterers(self) -> dict[str, list[int]]:
        return _indices_by_name(map(Effects(self.statements, all_calls=True).of, self.statements))


def _indices_by_name(names_of_each: Iterable[Iterable[str]]) -> dict[str, list[int]]:
    indices = defaultdict(list)
    for index, names in enumerate(names_of_each):
        for name in names:
            indices[name].append(index)
    return dict(indices)
