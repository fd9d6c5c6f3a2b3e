"""Which names in a statement belong to the module rather than to a function inside it."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from authoring.source.caching import cached_by_code
from authoring.source.text import Comprehension, Definition, Function

_LEAVES = ast.Name | ast.Constant | ast.arg


class Use(NamedTuple):
    name: str
    node: ast.AST
    is_global: bool
    binds: bool
    is_attribute: bool = False
    """Bound in a class body, where other code reaches it by its spelling."""


def parameters(arguments: ast.arguments) -> list[ast.arg]:
    listed = [*arguments.posonlyargs, *arguments.args, arguments.vararg, *arguments.kwonlyargs]
    return [parameter for parameter in (*listed, arguments.kwarg) if parameter]


def bound_name(node: ast.AST) -> str | None:
    """The name that this very node binds, if any."""
    if isinstance(node, ast.Name):
        return None if isinstance(node.ctx, ast.Load) else node.id
    if isinstance(node, Definition | ast.ExceptHandler | ast.MatchAs | ast.MatchStar):
        return node.name
    if isinstance(node, ast.alias):
        return node.asname or node.name.partition(".")[0]
    if isinstance(node, ast.MatchMapping):
        return node.rest
    return node.arg if isinstance(node, ast.arg) else None


def _outside_and_inside(node: ast.AST) -> tuple[list[ast.AST], list[ast.AST]]:
    """A node's children: those evaluated in the surrounding scope, and those in a scope of its own."""
    if isinstance(node, _LEAVES):
        return [], []
    if isinstance(node, Function | ast.Lambda):
        defaults = [default for default in (*node.args.defaults, *node.args.kw_defaults) if default]
        body = node.body if isinstance(node.body, list) else [node.body]
        annotations = [each.annotation for each in parameters(node.args) if each.annotation]
        return [*getattr(node, "decorator_list", ()), *defaults, *annotations], [*parameters(node.args), *body]
    if isinstance(node, ast.ClassDef):
        return [*node.decorator_list, *node.bases, *node.keywords], [*node.body]
    if isinstance(node, Comprehension):
        first, *others = node.generators
        results = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        return [first.iter], [first.target, *first.ifs, *others, *results]
    return [child for child in ast.iter_child_nodes(node) if child._fields], []


def _locals_of(nodes: list[ast.AST]) -> tuple[set[str], set[str]]:
    """The names that a scope binds, and those that it declares global."""
    bound: set[str] = set()
    declared: set[str] = set()
    pending = list(nodes)
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Global):
            declared.update(node.names)
        elif name := bound_name(node):
            bound.add(name)
        elif isinstance(node, Comprehension):
            bound.update(inner.target.id for inner in ast.walk(node) if isinstance(inner, ast.NamedExpr))
        pending += _outside_and_inside(node)[0]
    return bound - declared, declared


@cached_by_code
def uses_in(statement: ast.AST) -> tuple[Use, ...]:
    return tuple(uses(statement))


def uses(node: ast.AST, local: frozenset[str] = frozenset(), in_class: frozenset[str] = frozenset()) -> Iterator[Use]:
    """Every occurrence of a name in a top-level statement. `in_class` is what the class body has bound so far."""
    if bound := bound_name(node):
        yield Use(bound, node, bound not in local and bound not in in_class, True, bound in in_class)
    elif isinstance(node, ast.Name):
        yield Use(node.id, node, node.id not in local and node.id not in in_class, False, node.id in in_class)
    elif isinstance(node, ast.Global | ast.Nonlocal):
        yield from (Use(name, node, isinstance(node, ast.Global), False) for name in node.names)
    local |= {parameter.name for parameter in getattr(node, "type_params", ())}
    outside, inside = _outside_and_inside(node)
    for child in outside:
        yield from uses(child, local, in_class)
    if isinstance(node, ast.ClassDef):
        yield from _uses_in_class(node, local)
    elif inside:
        names, declared = _locals_of(inside)
        for child in inside:
            yield from uses(child, (local | names) - declared)


def _uses_in_class(node: ast.ClassDef, local: frozenset[str]) -> Iterator[Use]:
    """A class body reads the module's name until it has bound its own, as in `N = N`."""
    earlier: frozenset[str] = frozenset()
    for statement in node.body:
        bound = earlier | _locals_of([statement])[0]
        is_simple = isinstance(statement, ast.Assign | ast.AnnAssign | Definition)
        found = list(uses(statement, local, bound))
        yield from (use for use in found if use.binds)
        if is_simple and any(use.is_attribute and not use.binds for use in found):
            found = list(uses(statement, local, earlier))
        yield from (use for use in found if not use.binds)
        if not isinstance(statement, ast.AnnAssign) or statement.value:
            earlier = bound
