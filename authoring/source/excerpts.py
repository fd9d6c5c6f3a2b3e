"""Find the top-level statements of a package that a definition reaches: what a solver sees, and where a fault can be.

The whole package runs all the same, so a statement that is missed here changes no result.
"""

import ast
from collections.abc import Iterable, Iterator
from functools import lru_cache

from authoring.source.aliases import root
from authoring.source.library import File, Meaning, Symbol, imported_as, resolve, through_modules
from authoring.source.program import Span, statement_spans
from authoring.source.scopes import bound_name, uses_in
from authoring.source.text import Import, last_name


def excerpt(file: File, entry: str, beside: Iterable[Symbol] = ()) -> tuple[Span, ...]:
    """A file's statements follow those of the files that it uses. `beside` are classes that arguments may have."""
    chosen: dict[File, set[int]] = {file: set()}
    seen: set[Symbol] = set()
    waiting: list[Meaning] = [*beside, Symbol(file, entry), resolve(file, entry)]
    changes = _changes_from_outside(file)
    while waiting:
        symbol = waiting.pop()
        if not isinstance(symbol, Symbol) or symbol in seen:
            continue
        seen.add(symbol)
        indices, names = symbol.file.module.needed_by(symbol.name)
        seen.update(Symbol(symbol.file, name) for name in names)
        statements = [(symbol.file, index) for index in indices]
        statements += [each for name in sorted(names) for each in changes.get(Symbol(symbol.file, name), ())]
        for owner, index in statements:
            node = owner.module.statements[index].node
            if index not in chosen.setdefault(owner, set()) and not is_overload(node):
                chosen[owner].add(index)
                waiting += () if isinstance(node, Import) else _mentioned(owner, node)
    spans = [_spans(owner)[index] for owner in reversed(chosen) for index in sorted(chosen[owner])]
    return tuple(dict.fromkeys(spans))


def is_overload(node: ast.stmt) -> bool:
    return any(last_name(decorator) == "overload" for decorator in getattr(node, "decorator_list", ()))


def _mentioned(file: File, statement: ast.stmt) -> Iterator[Meaning]:
    """What its names mean, among them `module.name` and those that it imports itself."""
    nodes = list(ast.walk(statement))
    imports = [node for node in nodes if isinstance(node, Import)]
    own = {bound_name(alias): imported_as(file, node, alias) for node in imports for alias in node.names}
    meanings = {
        use.node: own.get(use.name) or (resolve(file, use.name) if use.is_global else None)
        for use in uses_in(statement)
    }
    modules = {node: meaning for node, meaning in meanings.items() if isinstance(meaning, File)}
    yield from (Symbol(file, use.name) for use in uses_in(statement) if use.is_global and not use.binds)
    yield from meanings.values()
    yield from (through_modules(node, modules) for node in nodes if modules and isinstance(node, ast.Attribute))


@lru_cache(maxsize=64)
def _spans(file: File) -> list[Span]:
    """The span of each of the module's statements."""
    by_line = {line: span for span in statement_spans(file.path, file.text) for line in range(span.start, span.end)}
    return [by_line[node.lineno - 1] for node in file.module.nodes]


@lru_cache(maxsize=8)
def _changes_from_outside(file: File) -> dict[Symbol, list[tuple[File, int]]]:
    """The statements such as `RATES["food"] = 5` that the modules loaded with a file make about another's values."""
    found: dict[Symbol, list[tuple[File, int]]] = {}
    for other in file.library.reached_from([file.path]):
        for symbol, index in _changes_by(other):
            found.setdefault(symbol, []).append((other, index))
    return found


@lru_cache(maxsize=1024)
def _changes_by(file: File) -> list[tuple[Symbol, int]]:
    if not file.imports.own:
        return []
    imported = {bound_name(alias) for node in file.tree.body if isinstance(node, Import) for alias in node.names}
    if not any(root(target)[0] in imported for node in file.tree.body for target in _changed_by(node)):
        return []  # as for nearly every module, which then needs no analysis
    found = []
    for index, statement in enumerate(file.module.statements):
        for target in _changed_by(statement.node):
            meanings = _mentioned(file, ast.copy_location(ast.Expr(target), target))
            found += [(each, index) for each in meanings if isinstance(each, Symbol) and each.file is not file]
    return found


def _changed_by(node: ast.stmt) -> list[ast.expr]:
    """The values that a statement stores into, calls a method of, or registers a definition with."""
    targets = [*getattr(node, "targets", ()), getattr(node, "target", None)]
    calls = [node.value] if isinstance(node, ast.Expr) else getattr(node, "decorator_list", [])
    targets += [each.func if isinstance(each, ast.Call) else each for each in calls]
    return [each.value for each in targets if isinstance(each, ast.Subscript | ast.Attribute)]
