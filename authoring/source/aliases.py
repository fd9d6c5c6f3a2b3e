"""Which names may share a value with an expression, as after `row = GRID[0]` or `for row in GRID`."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from authoring.source.caching import cached_by_code
from authoring.source.text import last_name

_STORES_ITS_ARGUMENT = {"append", "appendleft", "add", "insert", "setdefault"}


class Alias(NamedTuple):
    """The name's value may be the expression's (`depth` 0), a part of it (1, 2, ...), or may hold it (-1, ...)."""

    name: str
    value: ast.expr
    depth: int


def root(node: ast.AST) -> tuple[str, int]:
    """The name that `a[i].b` starts from, and how many steps lead on from it."""
    depth = 0
    while isinstance(node, ast.Subscript | ast.Attribute | ast.Call):
        depth += not isinstance(node, ast.Call)
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else "", depth


@cached_by_code
def aliases_in(code: ast.AST) -> tuple[Alias, ...]:
    return tuple(alias for node in ast.walk(code) for alias in _made_by(node))


def _made_by(node: ast.AST) -> Iterator[Alias]:
    if isinstance(node, ast.For | ast.comprehension):
        if not isinstance(node.iter, ast.Call) or last_name(node.iter) != "range":
            yield from _bound(node.target, node.iter, 1)
            # Whatever `zip` or another call does with its arguments, each variable may be a part of any of them.
            yield from (Alias(target.id, value, 1) for target in _names(node.target) for value in _names(node.iter))
    elif isinstance(node, ast.Assign):
        for target in node.targets:
            for value in (node.value, *(other for other in node.targets if other is not target)):
                yield from _bound(target, value, 0)
    elif isinstance(node, ast.NamedExpr):
        yield from _bound(node.target, node.value, 0)
    elif isinstance(node, ast.withitem) and node.optional_vars:
        for value in (node.context_expr, *getattr(node.context_expr, "args", ())):
            yield from _bound(node.optional_vars, value, 0)
    elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr in _STORES_ITS_ARGUMENT:
        for value in node.args[-1:]:
            yield from _bound(node.func, value, 0)


def _names(node: ast.AST) -> list[ast.Name]:
    called = {each.func for each in ast.walk(node) if isinstance(each, ast.Call)}
    return [each for each in ast.walk(node) if isinstance(each, ast.Name) and each not in called]


def _bound(target: ast.expr, value: ast.expr, depth: int) -> Iterator[Alias]:
    if not isinstance(target, ast.Tuple | ast.List):
        name, steps = root(target.value if isinstance(target, ast.Starred) else target)
        yield Alias(name, value, depth - steps - isinstance(target, ast.Starred))
    elif isinstance(value, ast.Tuple | ast.List) and len(value.elts) == len(target.elts) and not depth:
        for part, its_value in zip(target.elts, value.elts):
            yield from _bound(part, its_value, 0)
    else:
        for part in target.elts:
            yield from _bound(part, value, depth + 1)
