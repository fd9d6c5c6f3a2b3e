"""Gather a function and what it uses from the modules of its project into one text, renaming what would clash."""

import ast
import builtins
import re
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from authoring.generation.harvesting.finding.library import File
from authoring.generation.inference.literals import IMPORTS
from authoring.generation.inference.rendering import MODEL_NAMES
from authoring.source.renaming import renamed, unused_name
from authoring.source.scopes import bound_name, uses
from authoring.source.text import Import, Source, Splice, last_name, spliced

_BLOCKS = ("body", "orelse", "finalbody")


class Symbol(NamedTuple):
    """A name that a file defines, or imports from outside the project."""

    file: File
    name: str


Meaning = Symbol | File | None
Scope = dict[str, Meaning]


class Linker:
    """`statements` grows with each request, and what a statement needs comes before it."""

    def __init__(self) -> None:
        self.statements: list[str] = []
        self._names: dict[Hashable, str] = {line: name for name, line in IMPORTS.items()}
        self._included: set[Hashable] = set()

    def add(self, file: File, name: str, *, called: str | None = None) -> str | None:
        """Take in what a name means in a file. Returns its name here."""
        symbol = _resolve(file, name)
        if not isinstance(symbol, Symbol):
            return None
        if called:
            self._names[symbol] = called
        return self._include(symbol)

    def rewritten(self, text: str, file: File, scope: Scope) -> str:
        """Code from a file, without its imports of the project's modules, which are noted in `scope` instead."""
        source = Source(_without_own_imports(text, file, scope))
        found = [use for statement in source.tree.body for use in uses(statement) if use.is_global]
        for use in found:
            if use.binds:  # as in an example's `stack = Stack()`, in stack.py
                scope.pop(use.name, None)
        meanings = {use.name: scope.get(use.name) or _resolve(file, use.name) for use in found}
        modules = {use.node: meaning for use in found if isinstance(meaning := meanings[use.name], File)}
        splices: list[Splice] = []
        for node in ast.walk(source.tree) if modules else ():
            if isinstance(node, ast.Attribute) and isinstance(meaning := _through_modules(node, modules), Symbol):
                splices.append(source.replace(node, stand_in := f"linked_{len(splices)}_"))
                meanings[stand_in] = meaning
        names = {name: self._include(meaning) for name, meaning in meanings.items() if isinstance(meaning, Symbol)}
        return renamed(spliced(source.text, splices), {old: new for old, new in names.items() if old != new})

    def _include(self, symbol: Symbol) -> str:
        file, module = symbol.file, symbol.file.module
        imports = list(_imports_of(symbol))
        name = self._name(symbol, imports[-1] if imports else symbol)
        for line in imports:
            self._once(line, line if name == symbol.name else renamed(line, {symbol.name: name}))
        if symbol not in self._included:
            indices, names = module.needed_by(symbol.name)
            self._included.update(Symbol(file, each) for each in names)  # these statements cover them, in order
            for index in indices:
                statement = module.statements[index]
                is_idle = isinstance(statement.node, Import) or _is_overload(statement.node)
                if not is_idle and (file, index) not in self._included:
                    self._included.add((file, index))
                    self.statements.append(self.rewritten(statement.text, file, {}))
        return name

    def _once(self, key: Hashable, statement: str) -> None:
        if key not in self._included:
            self._included.add(key)
            self.statements.append(statement)

    def _name(self, symbol: Symbol, key: Hashable) -> str:
        if isinstance(key, str) and re.fullmatch(r"import [\w.]+", key):
            key = f"import {symbol.name}"  # `import os` and `import os.path` bind the same module
        if key not in self._names:
            self._names[key] = unused_name(symbol.name, {*self._names.values(), *MODEL_NAMES, *vars(builtins)})
        return self._names[key]


def _is_overload(node: ast.stmt) -> bool:
    return any(last_name(decorator) == "overload" for decorator in getattr(node, "decorator_list", ()))


def _binders(file: File, name: str) -> list[ast.stmt]:
    return [statement.node for statement in file.module.statements if name in statement.binds]


def _imports_of(symbol: Symbol) -> Iterator[str]:
    """A line for each top-level import that binds the name."""
    for node in _binders(*symbol):
        for alias in node.names if isinstance(node, Import) else ():
            if bound_name(alias) == symbol.name:
                lead = f"from {'.' * node.level}{node.module or ''} " if isinstance(node, ast.ImportFrom) else ""
                yield f"{lead}import {ast.unparse(alias)}"


def _resolve(file: File, name: str, visited: frozenset[Symbol] = frozenset()) -> Meaning:
    """Follow a name through imports and re-exports to where the project defines it."""
    here = Symbol(file, name)
    if here in visited:
        return None
    binders = _binders(file, name)
    # An import may stand in a `try`, with another spelling of it as the fallback.
    for node in ast.walk(binders[-1]) if binders and isinstance(binders[-1], Import | ast.Try) else ():
        for alias in node.names if isinstance(node, Import) else ():
            if bound_name(alias) == name and (meaning := _imported(file, node, alias, visited | {here})):
                return meaning
    if binders:
        return here
    for node in reversed(_binders(file, "*")):
        other = file.source_of(node) if isinstance(node, ast.ImportFrom) else None
        if other and (meaning := _resolve(other, name, visited | {here})):
            return meaning
    return None


def _imported(file: File, node: ast.AST, alias: ast.alias, visited: frozenset[Symbol] = frozenset()) -> Meaning:
    if not isinstance(node, ast.ImportFrom):
        return file.imported(alias.name if alias.asname else alias.name.partition(".")[0])
    other = file.source_of(node)
    return other and (_resolve(other, alias.name, visited) or other.submodule(alias.name))


def _through_modules(node: ast.expr, modules: dict[ast.AST, File]) -> Meaning:
    """What `package.module.name` means."""
    if not isinstance(node, ast.Attribute):
        return modules.get(node)
    owner = _through_modules(node.value, modules)
    return (_resolve(owner, node.attr) or owner.submodule(node.attr)) if isinstance(owner, File) else None


def _without_own_imports(text: str, file: File, scope: Scope) -> str:
    source = Source(text)
    splices = []
    for node in ast.walk(source.tree):
        if not isinstance(node, Import):
            continue
        if isinstance(node, ast.ImportFrom) and node.names[0].name == "*" and (other := file.source_of(node)):
            names = {name for statement in other.module.statements for name in statement.binds}
            scope |= {name: _resolve(other, name) for name in names}
        elif all((found := {str(bound_name(alias)): _imported(file, node, alias) for alias in node.names}).values()):
            scope |= found
        else:
            continue
        is_needed = any(getattr(each, key, None) == [node] for each in ast.walk(source.tree) for key in _BLOCKS)
        is_alone = source.lines[node.lineno - 1].strip() == source.segment(node).split("\n")[0].strip()
        splices.append(Splice(source.start(node), source.end(node), "" if is_alone and not is_needed else "pass"))
    return spliced(text, splices)
