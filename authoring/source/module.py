"""A module's top-level statements, and which of them a function needs."""

import ast
import sys
from dataclasses import dataclass
from functools import cached_property, lru_cache

from authoring.source.scopes import Use, bound_name, uses
from authoring.source.stripping import stripped
from authoring.source.text import Definition, Source, SourceError

_READING_METHODS = {"get", "items", "keys", "values", "index", "count", "copy"}


@dataclass(frozen=True)
class Statement:
    """One top-level statement without its prose, and the module's names in it."""

    text: str
    node: ast.stmt
    uses: tuple[Use, ...]

    @cached_property
    def binds(self) -> frozenset[str]:
        if isinstance(self.node, Definition):
            return frozenset([self.node.name])
        return frozenset(use.name for use in self.uses if use.is_global and use.binds)

    @cached_property
    def mentions(self) -> frozenset[str]:
        return frozenset(use.name for use in self.uses if use.is_global)

    @cached_property
    def changes(self) -> frozenset[str]:
        """The names whose values running this code may alter, as in `TABLE[k] = v` or `fill(TABLE)`."""
        changed: list[ast.expr] = []
        for node in ast.walk(self.node):
            if isinstance(node, ast.Subscript | ast.Attribute) and not isinstance(node.ctx, ast.Load):
                changed.append(node)
            elif isinstance(node, ast.Expr) and isinstance(call := node.value, ast.Call):
                if _root(call) != "print" and getattr(call.func, "attr", "") not in _READING_METHODS:
                    changed += [call, *(argument for argument in call.args if isinstance(argument, ast.Name))]
        rebound = {use.name for use in self.uses if isinstance(use.node, ast.Global)}
        return frozenset({_root(node) for node in changed} & self.mentions | rebound)

    @cached_property
    def imports(self) -> dict[str, str]:
        """The top-level package behind each name that an import in this statement binds."""
        found = {}
        for node in ast.walk(self.node):
            if isinstance(node, ast.Import | ast.ImportFrom):
                for alias in node.names:
                    package = alias.name if isinstance(node, ast.Import) else "." * node.level + (node.module or "")
                    found[str(bound_name(alias))] = package.partition(".")[0] or package
        return found


def _root(node: ast.AST) -> str:
    while isinstance(node, ast.Subscript | ast.Attribute | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


@lru_cache(maxsize=2048)
def _statement(text: str) -> Statement:
    source = Source(stripped(text + "\n"))
    node = source.tree.body[0]
    return Statement(source.text.rstrip("\n"), node, tuple(uses(node)))


def _is_inert(node: ast.stmt) -> bool:
    """Docstrings, self-tests and main blocks are never part of a stage."""
    if isinstance(node, ast.If):
        return any(getattr(part, "id", "") in ("__name__", "TYPE_CHECKING") for part in ast.walk(node.test))
    if isinstance(node, ast.ImportFrom):
        return node.module == "__future__"
    return isinstance(node, ast.Assert) or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))


class Module:
    def __init__(self, text: str) -> None:
        self.source = Source(text)
        self.nodes = [node for node in self.source.tree.body if not _is_inert(node)]
        self.statements = [_statement(self.source.segment(node)) for node in self.nodes]

    def line_of(self, name: str) -> int | None:
        """Where a name is last bound at the top level, or None if it isn't."""
        lines = [node.lineno for node, each in zip(self.nodes, self.statements) if name in each.binds]
        return lines[-1] if lines else None

    def needed_by(self, entry: str) -> tuple[list[int], set[str]]:
        """The indices of the statements that `entry` depends on, and the names that they mention."""
        names, chosen = {entry}, set[int]()
        while True:
            packages = {self._packages[name] for name in names if name in self._packages}
            values = {name for name in names if self._is_value(name)}
            values |= {name for name, package in self._packages.items() if package in packages}
            new = [
                index
                for index, statement in enumerate(self.statements)
                if index not in chosen
                and (statement.binds & names or self._effects[index] & values or _is_standard_star(statement))
            ]
            if not new:
                return sorted(chosen), names
            chosen.update(new)
            for index in new:
                if not isinstance(self.nodes[index], ast.Import | ast.ImportFrom):
                    names |= self.statements[index].mentions

    def require_standard_library(self, entry: str) -> None:
        indices, names = self.needed_by(entry)
        for index in indices:
            plain = isinstance(self.nodes[index], ast.Import | ast.ImportFrom)
            for name, package in self.statements[index].imports.items():
                if (name in names or not plain) and package not in sys.stdlib_module_names:
                    raise SourceError(
                        f"`{entry}` needs `{package}`, which is outside the standard library; "
                        "a script must run without it",
                        self.nodes[index].lineno,
                    )

    @cached_property
    def _packages(self) -> dict[str, str]:
        return {name: package for each in self.statements for name, package in each.imports.items()}

    def _is_value(self, name: str) -> bool:
        binders = [each.node for each in self.statements if name in each.binds]
        return bool(binders) and not isinstance(binders[-1], ast.FunctionDef)

    @cached_property
    def _effects(self) -> list[set[str]]:
        """What each statement alters at import, by itself or through a function that it calls."""
        functions = {each.node.name: each for each in self.statements if isinstance(each.node, Definition)}
        effects = []
        for statement in self.statements:
            if isinstance(statement.node, Definition):
                called = {_root(decorator) for decorator in statement.node.decorator_list}
                changed = {_root(each) for each in statement.node.decorator_list if _is_registration(each)}
            else:
                called, changed = set(statement.changes), set(statement.changes)
            effects.append(changed.union(*(functions[name].changes for name in called if name in functions)))
        return effects


def _is_registration(decorator: ast.expr) -> bool:
    function = decorator.func if isinstance(decorator, ast.Call) else decorator
    return getattr(function, "attr", "") in ("register", "append")


def _is_standard_star(statement: Statement) -> bool:
    return statement.imports.get("*") in sys.stdlib_module_names
