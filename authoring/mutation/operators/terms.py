"""Slips in constants and variables."""

import ast
from collections.abc import Iterator
from functools import lru_cache

from authoring.mutation.operators.registry import Site, operator

_NEAREST_VARIABLES = 3
_PATTERN_SLIPS = [
    ("+", "*"),
    ("*", "+"),
    ("+", ""),
    ("?", ""),
    ("^", ""),
    ("$", ""),
    ("\\b", ""),
    ("\\d", "\\w"),
]


@operator(ast.Constant, "A constant is slightly off", 3, "return a + 14", "return a + 13")
def wrong_number(node: ast.Constant, site: Site) -> Iterator[str]:
    if type(node.value) is int:
        yield from (repr(node.value + 1), repr(node.value - 1))
        if node.value > 2:
            yield "0"
    elif type(node.value) is float:
        yield from (repr(node.value * 2 or 1.0), repr(node.value / 2))


@operator(ast.Constant, "A constant has the wrong scale", 2, "return a + 100", "return a + 10")
def wrong_scale(node: ast.Constant, site: Site) -> Iterator[str]:
    if type(node.value) is int and node.value > 2:
        yield from (repr(node.value * 2), repr(node.value // 2))
        if node.value % 10 == 0:
            yield repr(node.value // 10)


@operator(ast.Constant, "A default has the wrong value", 3, "return True", "return False")
def wrong_default(node: ast.Constant, site: Site) -> Iterator[str]:
    if type(node.value) is bool:
        yield repr(not node.value)
    elif node.value is None and not isinstance(site.parent_node, ast.Compare):
        yield "0"


@operator(ast.Constant, "A piece of text is wrong", 2, "return a.strip('xy')", "return a.strip('x')")
def wrong_text(node: ast.Constant, site: Site) -> Iterator[str]:
    text = node.value
    is_key = isinstance(site.parent_node, ast.Subscript) or node in getattr(site.parent_node, "keys", ())
    if isinstance(text, str) and not is_key:
        yield repr(text[:-1] if text else " ")
        if len(text) > 1 and isinstance(site.parent_node, ast.Call | ast.Assign | ast.Compare):
            yield repr(text[1:])


@operator(ast.Constant, "A pattern matches the wrong text", 4, "return '\\\\d+'", "return '\\\\d*'")
def wrong_pattern(node: ast.Constant, site: Site) -> Iterator[str]:
    text = node.value
    if isinstance(text, str) and len(text) > 2 and ("\\" in text or "[" in text):
        for index, character in enumerate(text):
            slips = [(old, new) for old, new in _PATTERN_SLIPS if text.startswith(old, index)]
            if character in "12345678":
                slips += [(character, str(int(character) + step)) for step in (1, -1)]
            yield from (repr(text[:index] + new + text[index + len(old) :]) for old, new in slips)


@operator(ast.Subscript, "The wrong field is read", 3, "return a['x'] + a['y']", "return a['y'] + a['y']")
def wrong_field(node: ast.Subscript, site: Site) -> Iterator[str]:
    if isinstance(node.slice, ast.Constant) and isinstance(node.slice.value, str) and site.function:
        siblings = [
            ast.unparse(other)
            for other in ast.walk(site.function)
            if isinstance(other, ast.Subscript)
            and isinstance(other.slice, ast.Constant)
            and ast.dump(other.value) == ast.dump(node.value)
        ]
        yield from list(dict.fromkeys(siblings))[: _NEAREST_VARIABLES + 1]


@lru_cache(maxsize=64)
def _variables(function: ast.FunctionDef) -> tuple[dict[str, int], list[ast.Name]]:
    """The line on which each local is first bound, and every mention of a local."""
    names = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
    bound = {node.arg: node.lineno - 1 for node in ast.walk(function) if isinstance(node, ast.arg)}
    for node in sorted(names, key=lambda node: node.lineno):
        if isinstance(node.ctx, ast.Store):
            bound.setdefault(node.id, node.lineno)
    return bound, [node for node in names if node.id in bound]


@operator(ast.Name, "The wrong variable is used", 3, "return a - b", "return b - b")
def wrong_variable(node: ast.Name, site: Site) -> Iterator[str]:
    if not site.function or not isinstance(node.ctx, ast.Load):
        return
    bound, mentions = _variables(site.function)
    if node.id in bound:
        # A variable that is indexed or has methods called on it rarely stands in for one that isn't.
        containers = _containers(site.function)
        nearest = sorted(mentions, key=lambda other: abs(other.lineno - node.lineno))
        alike = [
            name
            for name in dict.fromkeys([*(other.id for other in nearest), *bound])
            if name != node.id and bound[name] < node.lineno and (name in containers) == (node.id in containers)
        ]
        yield from alike[:_NEAREST_VARIABLES]


@lru_cache(maxsize=64)
def _containers(function: ast.FunctionDef) -> set[str]:
    used: list[ast.expr] = []
    for node in ast.walk(function):
        if isinstance(node, ast.Subscript | ast.Attribute):
            used.append(node.value)
        elif isinstance(node, ast.For | ast.comprehension):
            used.append(node.iter)
        elif isinstance(node, ast.Call) and getattr(node.func, "id", "") in (
            "len",
            "sum",
            "sorted",
            "enumerate",
        ):
            used += node.args[:1]
    return {node.id for node in used if isinstance(node, ast.Name)}
