"""Mistakes in comparisons and conditions."""

import ast
from collections.abc import Iterator, Mapping, Sequence

from authoring.mutation.operators.registry import Change, Changes, Site, changed, code, is_constant, operator
from authoring.mutation.operators.wording import on_variables
from authoring.source.text import last_name

_Swaps = Mapping[type, Sequence[type]]
_BOUNDARY: _Swaps = {ast.Lt: [ast.LtE], ast.LtE: [ast.Lt], ast.Gt: [ast.GtE], ast.GtE: [ast.Gt]}
_EQUALITY: _Swaps = {
    ast.Eq: [ast.GtE, ast.LtE],
    ast.NotEq: [ast.Gt, ast.Lt],
    **dict.fromkeys((ast.LtE, ast.GtE), [ast.Eq]),
    **dict.fromkeys((ast.Lt, ast.Gt), [ast.NotEq]),
}
_OPPOSITE: _Swaps = {
    **{ast.Lt: [ast.Gt], ast.LtE: [ast.GtE], ast.Gt: [ast.Lt], ast.GtE: [ast.LtE]},
    **{ast.Eq: [ast.NotEq], ast.NotEq: [ast.Eq], ast.In: [ast.NotIn], ast.NotIn: [ast.In]},
    **{ast.Is: [ast.IsNot], ast.IsNot: [ast.Is]},
}


def _swapped(node: ast.Compare, swaps: _Swaps) -> Iterator[tuple[str, type, type]]:
    """Each with the old comparison and the new."""
    for index, old in enumerate(node.ops):
        for new in swaps.get(type(old), ()):
            yield changed(node, ops=[*node.ops[:index], new(), *node.ops[index + 1 :]]), type(old), new


@operator(ast.Compare, "The boundary falls on the wrong side", 5, "return a < b", "return a <= b", tuning=True)
def boundary(node: ast.Compare, site: Site) -> Changes:
    """{new} decides wrongly when the two sides are equal."""
    for edit, _, new in _swapped(node, _BOUNDARY):
        does = "also holds" if new in (ast.LtE, ast.GtE) else "does not hold"
        place = "when the two sides are equal" if len(node.ops) == 1 else "at one end of the range"
        yield Change(edit, cause=f"{{new}} {does} {place}, so that case is treated wrongly.")


@operator(ast.Compare, "A range test and an exact test are confused", 3, "return a >= b", "return a == b", partial=True)
def equality(node: ast.Compare, site: Site) -> Changes:
    """{new} holds for the wrong range of values."""
    # Text and lists are seldom put in order by mistake, and nor are remainders.
    is_a_count = last_name(node.left) == "len"
    is_a_remainder = isinstance(getattr(node.left, "op", None), ast.Mod)
    is_natural = isinstance(node.ops[0], ast.LtE | ast.GtE) or (isinstance(node.ops[0], ast.Eq) and is_a_count)
    is_odd = is_a_remainder or len(node.ops) > 1 or isinstance(site.parent_node, ast.While)
    for edit, old, new in _swapped(node, _EQUALITY):
        if new is ast.Eq:
            cause = "{new} holds only when the two sides are equal, and misses the values beyond that."
        elif old is ast.NotEq:
            cause = "{new} misses the values that differ in the other direction."
        else:
            cause = "{new} also holds for values that it is not meant for, on one side of the limit."
        yield Change(edit, is_natural and not is_odd, cause=cause)


@operator(ast.Compare, "A comparison points the wrong way", 2, "return a < b", "return a > b")
def opposite(node: ast.Compare, site: Site) -> Changes:
    """{new} tests for the opposite of what is meant."""
    return (Change(each, is_natural=False) for each, _, _ in _swapped(node, _OPPOSITE))


@operator(ast.Compare, "One end of a range is not checked", 4, "return 0 <= a < b", "return a < b", partial=True)
def half_range(node: ast.Compare, site: Site) -> Changes:
    """{new} checks only one end of the range."""
    if len(node.ops) > 1:
        yield changed(node, ops=node.ops[:-1], comparators=node.comparators[:-1])
        yield changed(node, left=node.comparators[0], ops=node.ops[1:], comparators=node.comparators[1:])


@operator(ast.Compare, "A test goes by truthiness", 5, "return a is None", "return not a", partial=True)
def truthiness(node: ast.Compare, site: Site) -> Changes:
    """{new} goes by truthiness, which lumps together values that differ."""
    right = node.comparators[0]
    if isinstance(right, ast.Constant) and (right.value is None or right.value == 0) and len(node.ops) == 1:
        negative = isinstance(node.ops[0], ast.Is | ast.Eq | ast.LtE)
        value, is_natural = code(node.left), not isinstance(node.ops[0], ast.Lt | ast.GtE)
        if right.value is None:
            cause = "{new} goes by truthiness, and so treats zero or an empty value like `None`."
        elif isinstance(node.ops[0], ast.Gt | ast.LtE):
            cause = "{new} goes by truthiness, and so treats a negative number like a positive one."
        else:
            cause = ""
        edit, spelling = (f"not {value}", "") if negative else (f"bool({value})", value)
        yield Change(edit, is_natural, spelling, cause=cause)


@operator(ast.Compare, "A limit is off by one", 3, "return a < b", "return a < b - 1", tuning=True)
def shifted_limit(node: ast.Compare, site: Site) -> Changes:
    """The limit in {new} is off by one."""
    limit = node.comparators[-1]
    if type(node.ops[-1]) in _BOUNDARY and not isinstance(limit, ast.Constant):
        # The other direction is what `boundary` gives.
        step = ast.Sub() if isinstance(node.ops[-1], ast.Lt | ast.GtE) else ast.Add()
        edit = changed(node, comparators=[*node.comparators[:-1], ast.BinOp(limit, step, ast.Constant(1))])
        yield Change(edit, last_name(limit) == "len")


@operator(ast.BoolOp, "`and` and `or` are confused", 3, "return a and b", "return a or b")
def connective(node: ast.BoolOp, site: Site) -> Changes:
    """{new} joins its conditions in the wrong way."""
    if isinstance(node.op, ast.And):
        new, cause = changed(node, op=ast.Or()), "{new} is content with one of its conditions, though all are needed."
    else:
        new, cause = changed(node, op=ast.And()), "{new} needs all of its conditions, though one is enough."
    yield Change(new, len(node.values) == 2 and _is_a_condition(node, site), cause=cause)


def _is_a_condition(node: ast.BoolOp, site: Site) -> bool:
    """As opposed to a choice of values, such as `name or "unknown"`."""
    last = node.values[-1]
    return site.is_a_test or isinstance(last, ast.Compare) or isinstance(getattr(last, "op", None), ast.Not)


@operator(ast.BoolOp, "Part of a condition is missing", 5, "return a and b", "return a", partial=True)
def dropped_condition(node: ast.BoolOp, site: Site) -> Changes:
    """{new} overlooks a case."""
    for dropped in node.values:
        edit = changed(node, values=[value for value in node.values if value is not dropped])
        if not _is_a_condition(node, site):
            is_a_fallback = isinstance(node.op, ast.Or) and dropped is node.values[-1]
            cause = "{new} has nothing to fall back on when it is empty or false." if is_a_fallback else ""
            yield Change(edit, is_a_fallback, title="A fallback is missing" if is_a_fallback else "", cause=cause)
        elif isinstance(node.op, ast.And):
            yield Change(edit, cause=f"{{new}} lacks a further test{on_variables('of', dropped)}.")
        else:
            yield Change(edit, cause=f"{{new}} overlooks a case{on_variables('that depends on', dropped)}.")


@operator(ast.UnaryOp, "A negation is missing", 2, "return not a", "return a")
def dropped_negation(node: ast.UnaryOp, site: Site) -> Changes:
    """The sense of {new} is inverted."""
    yield Change(code(node.operand), is_natural=False)


@operator(ast.IfExp, "A special case is not handled", 4, "return a if c else b", "return a", partial=True)
def single_branch(node: ast.IfExp, site: Site) -> Changes:
    """{new} is used in every case, though one needs another value."""
    # The branch that gets forgotten is the smaller one.
    for kept, lost in ((node.body, node.orelse), (node.orelse, node.body)):
        is_natural = not is_constant(kept) and len(code(lost)) < len(code(kept)) + 20
        case = f"a case{on_variables('that depends on', node.test)}"
        yield Change(code(kept), is_natural, cause=f"{{new}} is always used, though {case} needs another value.")


@operator(ast.expr, "A condition is ignored", 1, "if a:\n    return b", "if True:\n    return b")
def fixed_condition(node: ast.expr, site: Site) -> Iterator[str]:
    parent = site.parent_node
    if isinstance(parent, ast.If) and parent.test is node:
        yield from ("True", "False")
    elif isinstance(parent, ast.comprehension) and node in parent.ifs:
        yield "True"
