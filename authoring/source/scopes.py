"""Which names in a statement belong to the module rather than to a function inside it."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from authoring.source.text import Comprehension, Definition, Function


class Use(NamedTuple):
    name: str
    node: ast.AST
    is_global: bool
    binds: bool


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
    if isinstance(node, Function | ast.Lambda):
        defaults = [default for default in (*node.args.defaults, *node.args.kw_defaults) if default]
        body = node.body if isinstance(node.body, list) else [node.body]
        return [*getattr(node, "decorator_list", ()), *defaults], [*parameters(node.args), *body]
    if isinstance(node, ast.ClassDef):
        return [*node.decorator_list, *node.bases, *node.keywords], [*node.body]
    if isinstance(node, Comprehension):
        first, *others = node.generators
        results = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        return [first.iter], [first.target, *first.ifs, *others, *results]
    return list(ast.iter_child_nodes(node)), []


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


def uses(node: ast.AST, local: frozenset[str] = frozenset(), in_class: frozenset[str] = frozenset()) -> Iterator[Use]:
    """Every occurrence of a name in a top-level statement."""
    bound = bound_name(node)
    if bound:
        yield Use(bound, node, bound not in local and bound not in in_class, True)
    elif isinstance(node, ast.Name):
        # A class body reads the module's name until it has bound its own, so count it as the module's.
        yield Use(node.id, node, node.id not in local, False)
    elif isinstance(node, ast.Global):
        yield from (Use(name, node, True, False) for name in node.names)
    outside, inside = _outside_and_inside(node)
    for child in outside:
        yield from uses(child, local, in_class)
    if inside:
        names, declared = _locals_of(inside)
        for child in inside:
            if isinstance(node, ast.ClassDef):
                yield from uses(child, local, frozenset(names))
            else:
                yield from uses(child, (local | names) - declared)
