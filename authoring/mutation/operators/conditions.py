"""Mistakes in comparisons and conditions."""

import ast
from collections.abc import Iterator, Mapping, Sequence

from authoring.mutation.operators.registry import Change, Changes, Site, changed, code, is_constant, operator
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


def _swapped(node: ast.Compare, swaps: _Swaps) -> Iterator[str]:
    for index, old in enumerate(node.ops):
        for new in swaps.get(type(old), ()):
            yield changed(node, ops=[*node.ops[:index], new(), *node.ops[index + 1 :]])


@operator(ast.Compare, "The boundary falls on the wrong side", 5, "return a < b", "return a <= b", tuning=True)
def boundary(node: ast.Compare, site: Site) -> Changes:
    """{new} decides wrongly when the two sides are equal."""
    return _swapped(node, _BOUNDARY)


@operator(ast.Compare, "A range test and an exact test are confused", 3, "return a >= b", "return a == b", partial=True)
def equality(node: ast.Compare, site: Site) -> Changes:
    """{new} does not hold for the same range of values as the rule does."""
    # Text and lists are seldom put in order by mistake, and nor are remainders.
    is_a_count = last_name(node.left) == "len" or type(getattr(node.comparators[0], "value", None)) is int
    is_a_remainder = isinstance(getattr(node.left, "op", None), ast.Mod)
    is_natural = isinstance(node.ops[0], ast.LtE | ast.GtE) or (isinstance(node.ops[0], ast.Eq) and is_a_count)
    is_odd = is_a_remainder or len(node.ops) > 1 or isinstance(site.parent_node, ast.While)
    return (Change(each, is_natural and not is_odd) for each in _swapped(node, _EQUALITY))


@operator(ast.Compare, "A comparison points the wrong way", 2, "return a < b", "return a > b")
def opposite(node: ast.Compare, site: Site) -> Changes:
    """{new} compares the wrong way round."""
    return (Change(each, is_natural=False) for each in _swapped(node, _OPPOSITE))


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
        yield Change(f"not {value}", is_natural) if negative else Change(f"bool({value})", is_natural, value)


@operator(ast.Compare, "A limit is off by one", 3, "return a < b", "return a < b - 1", tuning=True)
def shifted_limit(node: ast.Compare, site: Site) -> Changes:
    """The limit in {new} is off by one."""
    limit = node.comparators[-1]
    if type(node.ops[-1]) in _BOUNDARY and not isinstance(limit, ast.Constant):
        # The other direction is what `boundary` gives.
        step = ast.Sub() if isinstance(node.ops[-1], ast.Lt | ast.GtE) else ast.Add()
        yield changed(node, comparators=[*node.comparators[:-1], ast.BinOp(limit, step, ast.Constant(1))])


@operator(ast.BoolOp, "`and` and `or` are confused", 3, "return a and b", "return a or b")
def connective(node: ast.BoolOp, site: Site) -> Changes:
    """{new} joins its conditions in the wrong way."""
    yield Change(changed(node, op=ast.Or() if isinstance(node.op, ast.And) else ast.And()), len(node.values) == 2)


@operator(ast.BoolOp, "Part of a condition is missing", 5, "return a and b", "return a", partial=True)
def dropped_condition(node: ast.BoolOp, site: Site) -> Changes:
    """{new} is not the whole condition: one case is overlooked."""
    for dropped in node.values:
        yield changed(node, values=[value for value in node.values if value is not dropped])


@operator(ast.UnaryOp, "A negation is missing", 2, "return not a", "return a")
def dropped_negation(node: ast.UnaryOp, site: Site) -> Changes:
    """The sense of {new} is inverted."""
    yield Change(code(node.operand), is_natural=False)


@operator(ast.IfExp, "A special case is not handled", 4, "return a if c else b", "return a", partial=True)
def single_branch(node: ast.IfExp, site: Site) -> Changes:
    """{new} is used in every case, though one needs another value."""
    # The branch that gets forgotten is the smaller one.
    for kept, lost in ((node.body, node.orelse), (node.orelse, node.body)):
        yield Change(code(kept), not is_constant(kept) and len(code(lost)) < 2 * len(code(kept)) + 20)


@operator(ast.expr, "A condition is ignored", 1, "if a:\n    return b", "if True:\n    return b")
def fixed_condition(node: ast.expr, site: Site) -> Iterator[str]:
    parent = site.parent_node
    if isinstance(parent, ast.If) and parent.test is node:
        yield from ("True", "False")
    elif isinstance(parent, ast.comprehension) and node in parent.ifs:
        yield "True"
