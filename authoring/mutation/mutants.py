"""Small wrong versions of a program, as splices of its text."""

import ast
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import cast

from authoring.mutation.operators import DRAFTING_ONLY, OPERATORS, Change, Operator, Site
from authoring.mutation.operators.formats import with_part
from authoring.source.text import Source, Splice, spliced

_BINDING_STRENGTH: dict[type, int] = {
    **dict.fromkeys((ast.Lambda, ast.NamedExpr, ast.IfExp), 0),
    **{ast.Or: 1, ast.And: 2, ast.Not: 3, ast.Compare: 4, ast.BitOr: 5, ast.BitXor: 6, ast.BitAnd: 7},
    **dict.fromkeys((ast.LShift, ast.RShift), 8),
    **dict.fromkeys((ast.Add, ast.Sub), 9),
    **dict.fromkeys((ast.Mult, ast.Div, ast.FloorDiv, ast.Mod), 10),
    **dict.fromkeys((ast.USub, ast.UAdd, ast.Invert), 11),
    ast.Pow: 12,
}
_ATOM = 13


@dataclass(frozen=True)
class Mutant:
    operator: Operator
    splice: Splice
    line: int
    """That of the node whose operator made it."""
    is_natural: bool
    title: str
    cause: str
    is_expression: bool
    """Whether the splice's text is an expression, which takes the place of the node."""

    def apply(self, text: str) -> str:
        return spliced(text, [self.splice])

    def lines(self, text: str) -> tuple[str, str]:
        """The whole lines that it changes, before and after."""
        start, end, new = self.splice
        first, last = text.rfind("\n", 0, start) + 1, (text + "\n").index("\n", end)
        return text[first:last], text[first:start] + new + text[end:last]


def mutants(
    source: Source,
    operators: Sequence[Operator] = OPERATORS,
    within: Container[int] | None = None,
    *,
    as_written: bool = False,
) -> list[Mutant]:
    """A few may not compile. `within` keeps to the nodes that start on those lines.

    `as_written` spells each as a person would, though it may then fail on values of some types.
    """
    found: dict[int, Mutant] = {}
    for site in (site for statement in source.tree.body for site in _sites(Site(source, statement, None), within)):
        line = getattr(site.node, "lineno", 0)
        for operator, change in _changes(site, tuple(operators)) if within is None or line in within else ():
            edit = change.spelling if as_written and change.spelling else change.edit
            splice = edit if isinstance(edit, Splice) else _expression_splice(site, edit, as_written)
            if splice and splice.text != source.text[splice.start : splice.end]:
                words = change.title or operator.title, change.cause or operator.cause
                mutant = Mutant(operator, splice, line, change.is_natural, *words, isinstance(edit, str))
                key = _digest(source.text, splice)
                if key not in found or (as_written and mutant.is_natural and not found[key].is_natural):
                    found[key] = mutant
    return list(found.values())


def written_mutants(code: str, within: Container[int] | None = None) -> list[Mutant]:
    """Those that drafting may use."""
    operators = [each for each in (*OPERATORS, *DRAFTING_ONLY) if each.likelihood > 1]
    return mutants(Source(code), operators, within, as_written=True)


def _digest(text: str, splice: Splice) -> int:
    return hash(text[: splice.start] + splice.text + text[splice.end :])


@cache
def _applicable(kind: type, operators: tuple[Operator, ...]) -> list[Operator]:
    return [operator for operator in operators if issubclass(kind, operator.applies_to)]


def _changes(site: Site, operators: tuple[Operator, ...]) -> Iterator[tuple[Operator, Change]]:
    node = site.node
    for operator in _applicable(cast(type, type(node)), operators):
        for change in operator.changes(node, site):
            yield operator, change if isinstance(change, Change) else Change(change)
    # Positions inside an f-string vary by Python, so each of its expressions is mutated apart from it.
    for index, part in enumerate(node.values) if isinstance(node, ast.JoinedStr) else ():
        if isinstance(node, ast.JoinedStr) and isinstance(part, ast.FormattedValue):
            inner = Source(f"_ = ({ast.unparse(part.value)})")
            for mutant in mutants(inner, operators=operators):
                with suppress(SyntaxError, ValueError):
                    value = ast.parse(mutant.apply(inner.text).removeprefix("_ = "), mode="eval").body
                    text = with_part(node, index, ast.FormattedValue(value, part.conversion, part.format_spec))
                    cause = mutant.cause.replace("{new}", f"`{mutant.splice.text}`")
                    yield mutant.operator, Change(text, mutant.is_natural, title=mutant.title, cause=cause)


def _sites(site: Site, within: Container[int] | None) -> Iterator[Site]:
    node = site.node
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    if is_docstring or isinstance(node, ast.Import | ast.ImportFrom):
        return
    lines = range(node.lineno, (node.end_lineno or 0) + 1) if isinstance(node, ast.stmt) else ()
    if within is not None and lines and not any(line in within for line in lines):
        return
    yield site
    if isinstance(node, ast.Raise | ast.JoinedStr):
        return  # a message is seldom a part of a result
    for field, value in ast.iter_fields(node):
        if field not in ("annotation", "returns", "decorator_list"):
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST):
                    yield from _sites(Site(site.source, child, site), within)


def _strength(node: ast.AST) -> int:
    return _BINDING_STRENGTH.get(type(getattr(node, "op", node)), _ATOM)


def _without_idle_brackets(text: str, site: Site) -> str:
    """ast.unparse brackets every tuple and generator, which would point a reader straight at the change."""
    if isinstance(site.node, ast.Tuple) and not site.source.segment(site.node).startswith("("):
        is_tuple = isinstance(ast.parse(text, mode="eval").body, ast.Tuple)
        return text[1:-1] if is_tuple else text
    if "((" not in text:
        return text
    source = Source(text)
    lone_generators = [
        call.args[0]
        for call in ast.walk(source.tree)
        if isinstance(call, ast.Call) and len(call.args) == 1 and not call.keywords
        if isinstance(call.args[0], ast.GeneratorExp) and source.end(call.args[0]) < source.end(call)
    ]
    brackets = [at for each in lone_generators for at in (source.start(each), source.end(each) - 1)]
    return spliced(text, [Splice(at, at + 1, "") for at in brackets])


def _expression_splice(site: Site, code: str, as_written: bool) -> Splice | None:
    """Operators bracket freely; this keeps just the brackets that the place needs."""
    try:
        new = ast.parse(f"({code})", mode="eval").body
    except SyntaxError:
        return None
    text = ast.unparse(new)
    if text == ast.unparse(site.node):
        return None
    text = _without_idle_brackets(text, site)
    start, end, _ = site.source.replace(site.node, text)
    parent = site.parent_node
    if isinstance(parent, ast.Attribute | ast.Subscript) and parent.value is site.node:
        needed = _ATOM
    elif isinstance(parent, ast.BinOp) and parent.left is site.node and not isinstance(parent.op, ast.Pow):
        needed = _strength(parent)
    elif isinstance(parent, ast.BinOp | ast.BoolOp | ast.UnaryOp | ast.Compare | ast.IfExp):
        needed = _strength(parent) + 1
    else:
        needed = 0
    bracketed = site.source.text[start - 1 : start] == "(" and site.source.text[end : end + 1] == ")"
    if _strength(new) < needed and not bracketed:
        text = f"({text})"
    elif as_written and bracketed and _strength(new) == _ATOM and _only_groups(site, new):
        start, end = start - 1, end + 1
    return Splice(start, end, text)


def _only_groups(site: Site, new: ast.expr) -> bool:
    """Whether the brackets around a node have no other job, and so would look odd around what takes its place."""
    before = site.source.text[site.source.start(site.node) - 2]
    return before in " ([" and not isinstance(site.parent_node, ast.Call) and not isinstance(new, ast.Constant)
