"""Mistakes that are right on tidy inputs: they assume that a value is short, positive, sorted or never empty."""

import ast
from collections.abc import Iterator

from authoring.mutation.operators.registry import Site, code, operator
from authoring.source.text import Splice, last_name

_MOST_PARAMETERS = 4
_HOLDING = (ast.Attribute, ast.Subscript, ast.For, ast.comprehension)


def _parameters(function: ast.FunctionDef | None) -> list[str]:
    names = [each.arg for each in function.args.args if each.arg not in ("self", "cls")] if function else []
    return names[:_MOST_PARAMETERS]


@operator(ast.expr, "Only a few items are looked at", 1, "return [x for x in a]", "return [x for x in list(a)[:3]]")
def short_loop(node: ast.expr, site: Site) -> Iterator[str]:
    parent = site.parent_node
    is_iterated = isinstance(parent, ast.For | ast.comprehension) and parent.iter is node
    is_reduced = (
        isinstance(parent, ast.Call) and last_name(parent) in ("sum", "min", "max", "sorted") and parent.args == [node]
    )
    if is_iterated or (is_reduced and isinstance(node, ast.Name)):
        yield from (f"list({code(node)})[{part}]" for part in (":2", ":3", ":5", "-3:"))


@operator(ast.If, "An empty or zero argument is a special case", 1, "if a > 1:\n    c", "if a > 1 and b:\n    c")
def needless_condition(node: ast.If, site: Site) -> Iterator[Splice]:
    test = code(node.test) if isinstance(node.test, ast.BoolOp | ast.IfExp | ast.NamedExpr) else ast.unparse(node.test)
    yield from (site.source.replace(node.test, f"{test} and {name}") for name in _parameters(site.function))


@operator(ast.Name, "Zero is taken for a missing number", 1, "return a * b", "return (a or 1) * b")
def zero_as_missing(node: ast.Name, site: Site) -> Iterator[str]:
    if isinstance(site.parent_node, ast.BinOp | ast.AugAssign) and isinstance(node.ctx, ast.Load) and site.function:
        yield f"{node.id} or 1"


@operator(ast.stmt, "An argument is tidied although it matters", 1, "return a.x", "a = a.strip()\nreturn a.x")
def tidied_argument(node: ast.stmt, site: Site) -> Iterator[Splice]:
    function = site.function
    if function and function.body[0] is node:
        start = site.source.start(node)
        for name in _parameters(function):
            for tidied in _tidyings(name, function):
                yield Splice(start, start, f"{name} = {tidied}\n{site.source.indent_at(start)}")


def _tidyings(name: str, function: ast.FunctionDef) -> list[str]:
    """Operators know no types, but a name's use shows whether it may be a number or a text."""
    holders = [
        getattr(each, "iter", None) or getattr(each, "value", None)
        for each in ast.walk(function)
        if isinstance(each, _HOLDING)
    ]
    is_held = any(getattr(each, "id", "") == name for each in holders)
    return [f"{name}.strip()", f"{name}.lower()", f"{name}[:4]"] if is_held else [f"abs({name})"]
