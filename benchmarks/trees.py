"""Replace one node of a program at a time. This shares no code with the tool's own mutation."""

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Place:
    node: ast.AST
    parent: ast.AST
    field: str
    top: ast.stmt
    """The top-level statement that it lies in."""


Change = Callable[[Place], Iterator[str]]
"""Offers replacements for one node."""


def called(node: ast.AST) -> str:
    """The name of the function or method, if it is a call."""
    return ast.unparse(node.func).rpartition(".")[2] if isinstance(node, ast.Call) else ""


def text(node: ast.AST) -> str:
    """A node's code, safe as an operand."""
    return f"({ast.unparse(node)})"


def remade(node: ast.AST, **fields: Any) -> str:
    return ast.unparse(ast.copy_location(type(node)(**dict(ast.iter_fields(node)) | fields), node))


def normalised(code: str) -> str:
    """Equal for programs with the same syntax tree."""
    return ast.unparse(ast.parse(code))


def replacements(code: str, change: Change) -> Iterator[str]:
    """The program, normalised, with each expression or block that `change` offers for each node."""
    tree = ast.parse(code)
    for place in [place for top in tree.body for place in _places(top, top)]:
        held = getattr(place.parent, place.field)
        for new in list(change(place)):
            try:
                nodes = ast.parse(new).body if isinstance(place.node, ast.stmt) else [ast.parse(new, mode="eval").body]
            except SyntaxError:  # `*items` and `1:2` are no operands
                continue
            if isinstance(held, list):
                at = held.index(place.node)
                setattr(place.parent, place.field, [*held[:at], *nodes, *held[at + 1 :]])
            else:
                setattr(place.parent, place.field, nodes[0])
            changed = ast.unparse(tree)
            setattr(place.parent, place.field, held)
            yield normalised(changed)


def _places(parent: ast.AST, top: ast.stmt) -> Iterator[Place]:
    for field, value in ast.iter_fields(parent):
        for node in value if isinstance(value, list) else [value]:
            if isinstance(node, ast.AST) and not isinstance(node, ast.pattern) and field != "format_spec":
                is_code = isinstance(node, ast.stmt | ast.expr) and not isinstance(parent, ast.JoinedStr)
                if is_code and isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
                    yield Place(node, parent, field, top)
                yield from _places(node, top)
