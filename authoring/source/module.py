"""A module's top-level statements, and which of them a function needs."""

import ast
import builtins
import sys
from collections import defaultdict
from collections.abc import Iterable, Set
from functools import cached_property

from authoring.source.annotations import annotations_read_by
from authoring.source.caching import cached_by_code
from authoring.source.effects import Effects
from authoring.source.pieces import pieces
from authoring.source.program import postpones_annotations
from authoring.source.scopes import uses
from authoring.source.sharing import Sharing
from authoring.source.stars import without_stars
from authoring.source.statement import Statement, statement_from
from authoring.source.stripping import NOTHING, Kept
from authoring.source.text import Import, Source, SourceError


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


@cached_by_code
def _segments(piece: Source) -> list[str]:
    return [piece.segment(node) for node in piece.tree.body if not _is_inert(node)]


class Module:
    """`nodes` has each statement as it stands in the file, and `statements` the same without its prose.

    Unless `kept` says which annotations stay, they are those that the code reads.
    """

    def __init__(self, text: str, kept: Kept | None = None) -> None:
        self._text = text
        segments = [segment for piece in pieces(text) for segment in _segments(piece)]
        if kept is None:
            bare = [statement_from(segment, NOTHING) for segment in segments]
            kept = annotations_read_by(bare, are_postponed=postpones_annotations(text))
        self.kept = kept
        self.statements = without_stars([statement_from(segment, kept) for segment in segments])
        self._binders = _indices_by_name(each.binds for each in self.statements)
        self._needed: dict[str, tuple[list[int], set[str]]] = {}

    @cached_property
    def source(self) -> Source:
        return Source(self._text)

    @cached_property
    def nodes(self) -> list[ast.stmt]:
        return [node for node in self.source.tree.body if not _is_inert(node)]

    def defines(self, name: str) -> bool:
        return name in self._binders

    def line_of(self, name: str) -> int | None:
        """Where a name is last bound at the top level, or None if it isn't."""
        return self.nodes[self._binders[name][-1]].lineno if name in self._binders else None

    def needed_by(self, entry: str) -> tuple[list[int], set[str]]:
        """The indices of the statements that `entry` depends on, and the names that they need."""
        if entry not in self._needed:
            self._needed[entry] = self._dependencies(entry)
        indices, names = self._needed[entry]
        return list(indices), set(names)

    def needed_by_all(self, entries: Iterable[str]) -> tuple[list[int], set[str]]:
        needs = [self.needed_by(entry) for entry in entries]
        return sorted({index for found, _ in needs for index in found}), set().union(*(names for _, names in needs))

    def reached_from(self, statement: Statement) -> set[str]:
        """The names that a statement needs, directly or through their definitions."""
        names, pending = set[str](), list(statement.needs)
        while pending:
            if (name := pending.pop()) not in names:
                names.add(name)
                pending += [need for index in self._binders.get(name, ()) for need in self.statements[index].needs]
        return names

    def require_importable(self, entry: str, *, has_requirements: bool) -> None:
        """Only installing a requirement shows which modules it has, so with one, any import may be right."""
        indices, names = self.needed_by(entry)
        for index in indices:
            for name, package in self.statements[index].imports.items():
                is_ours = package == "hypothesis" or package.startswith(".")
                is_there = package in sys.stdlib_module_names or (has_requirements and not is_ours)
                if (name in names or not self._is_import(index)) and not is_there:
                    message = f"`{entry}` needs `{package}`, which is outside the standard library"
                    advice = "a script must run without it" if is_ours else "pin it under `requires` in mechanism.yaml"
                    raise SourceError(f"{message}; {advice}", self.nodes[index].lineno)

    def unbound_names(self, entry: str, among: Set[str] | None = None) -> dict[str, int]:
        """The names that `entry` needs and the module doesn't bind, builtins included, each with a line."""
        indices, names = self.needed_by(entry)
        unbound = (names if among is None else names & among).difference(*(self.statements[i].assigns for i in indices))
        lines: dict[str, int] = {}
        for use in (
            use for index in indices if unbound & self.statements[index].mentions for use in uses(self.nodes[index])
        ):
            if use.is_global and use.name in unbound:
                lines.setdefault(use.name, getattr(use.node, "lineno", 1))
        return lines

    def undefined_names(self, entry: str) -> dict[str, int]:
        names = self.needed_by(entry)[1]
        return self.unbound_names(entry, {name for name in names - vars(builtins).keys() if not name.startswith("__")})

    def _dependencies(self, entry: str) -> tuple[list[int], set[str]]:
        names, packages, chosen = set[str](), set[str](), set[int]()
        new_names, new_packages = {entry}, set[str]()
        while new_names or new_packages:
            # `getcontext().prec = 4` matters to code that names only `Decimal`.
            new_packages |= {self._packages[name] for name in new_names if name in self._packages} - packages
            names, packages = names | new_names, packages | new_packages
            values = new_names | {name for name, package in self._packages.items() if package in new_packages}
            found = {index for name in new_names for index in self._binders.get(name, ())}
            found |= {index for name in values for index in self._alterers.get(name, ())}
            possible = {index for name in values for index in self._possible_alterers.get(name, ())}
            found |= {index for index in possible - found - chosen if not self._is_a_trial(index, entry)}
            chosen |= found
            new_names = {name for index in found for name in self.statements[index].needs} - names
            inner = [self.statements[index].imports for index in found if not self._is_import(index)]
            new_packages = {package for imports in inner for package in imports.values()} - packages
        return sorted(chosen), names

    def _is_import(self, index: int) -> bool:
        return isinstance(self.statements[index].node, Import)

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
    def _sharing(self) -> Sharing:
        return Sharing(self.statements)

    @cached_property
    def _alterers(self) -> dict[str, list[int]]:
        return _indices_by_name(map(Effects(self.statements, self._sharing, all_calls=False).of, self.statements))

    @cached_property
    def _possible_alterers(self) -> dict[str, list[int]]:
        return _indices_by_name(map(Effects(self.statements, self._sharing, all_calls=True).of, self.statements))


def _indices_by_name(names_of_each: Iterable[Iterable[str]]) -> dict[str, list[int]]:
    indices = defaultdict(list)
    for index, names in enumerate(names_of_each):
        for name in names:
            indices[name].append(index)
    return dict(indices)
