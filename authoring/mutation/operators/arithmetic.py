"""Mistakes in arithmetic and rounding."""

import ast

from authoring.mutation.operators.registry import Change, Changes, Site, changed, code, is_constant, operator
from authoring.source.text import last_name

# Nothing turns into ** or <<, whose results can take minutes to compute.
_SWAPS: dict[type, list[type]] = {
    **{ast.Add: [ast.Sub, ast.Mult], ast.Sub: [ast.Add], ast.Mult: [ast.Add, ast.FloorDiv]},
    **{ast.Div: [ast.FloorDiv, ast.Mult], ast.FloorDiv: [ast.Div, ast.Mod], ast.Mod: [ast.FloorDiv]},
    **{ast.BitOr: [ast.BitXor, ast.BitAnd], ast.BitAnd: [ast.BitOr], ast.BitXor: [ast.BitOr]},
    **{ast.LShift: [ast.RShift], ast.RShift: [ast.FloorDiv], ast.Pow: [ast.Mult]},
}
_LACKS: dict[type, str] = {
    ast.Add: "lacks something that should be added to it",
    ast.Sub: "lacks something that should be subtracted from it",
    ast.Mult: "lacks a factor",
    **dict.fromkeys((ast.Div, ast.FloorDiv), "lacks a division"),
    ast.Mod: "is used whole, where only a remainder is needed",
    ast.Pow: "is not raised to a power",
}


@operator(ast.BinOp | ast.AugAssign, "The wrong operation is applied", 2, "return a + b", "return a - b")
def wrong_operation(node: ast.BinOp | ast.AugAssign, site: Site) -> Changes:
    """{new} combines its operands with the wrong operation."""
    for new in _SWAPS.get(type(node.op), ()):
        text = changed(node, op=new())
        edit = text if isinstance(node, ast.BinOp) else site.source.replace(node, text)
        if {type(node.op), new} != {ast.Div, ast.FloorDiv}:
            yield Change(edit, is_natural=False)
        else:
            how = "keeps the fraction of the quotient" if new is ast.Div else "rounds the quotient down"
            yield Change(edit, title="The wrong kind of division is used", cause=f"{{new}} {how}, and it should not.")


@operator(ast.BinOp, "A term is left out", 4, "return a + b", "return a", partial=True)
def dropped_operand(node: ast.BinOp, site: Site) -> Changes:
    """{new} lacks a term."""
    # What gets forgotten is an offset, or the last step of a formula.
    is_offset = isinstance(node.op, ast.Add | ast.Sub) and is_constant(node.right)
    is_last_step = isinstance(node.left, ast.BinOp | ast.Call) and not isinstance(site.parent_node, ast.Compare)
    is_minor = is_offset or (is_last_step and not isinstance(node.right, ast.Call | ast.BinOp))
    is_formatting = isinstance(node.op, ast.Mod) and isinstance(node.right, ast.Tuple | ast.Name | ast.Attribute)
    is_template = isinstance(node.op, ast.Mod) and isinstance(getattr(node.left, "value", None), str | bytes)
    cause = f"{{new}} {'keeps its placeholders' if is_template else _LACKS.get(type(node.op), 'lacks a term')}."
    yield Change(code(node.left), is_minor and not is_constant(node.left) and not is_formatting, cause=cause)
    if not isinstance(node.right, ast.Constant):
        yield Change(code(node.right), is_natural=False)


@operator(ast.BinOp, "Two operands are the wrong way round", 2, "return a - b", "return b - a")
def swapped_operands(node: ast.BinOp, site: Site) -> Changes:
    """The operands in {new} are the wrong way round."""
    is_numeric = any(type(getattr(side, "value", None)) is int for side in (node.left, node.right))
    may_join = isinstance(node.op, ast.Add) and not is_numeric
    if may_join or isinstance(node.op, ast.Sub | ast.Div | ast.FloorDiv | ast.Mod):
        is_natural = isinstance(node.op, ast.Add | ast.Sub) and not (is_constant(node.left) or is_constant(node.right))
        yield Change(changed(node, left=node.right, right=node.left), is_natural)


@operator(ast.BinOp, "The result is rounded the wrong way", 5, "return a // b", "return round(a / b)", tuning=True)
def rounding_mode(node: ast.BinOp, site: Site) -> Changes:
    """{new} rounds the wrong way when the division is not exact."""
    left, right = code(node.left), code(node.right)
    if isinstance(node.op, ast.FloorDiv):
        yield from (f"round({left} / {right})", f"int({left} / {right})")
        divisor = getattr(node.right, "value", None)
        spelling = f"({left} + {divisor - 1}) // {right}" if type(divisor) is int else ""
        yield Change(f"({left} + {right} - 1) // {right}", spelling=spelling)
        yield Change(f"({left} + {right} // 2) // {right}", is_natural=False)


@operator(ast.BinOp, "Steps are done in the wrong order", 5, "return a * b // c", "return a * (b // c)")
def regrouped(node: ast.BinOp, site: Site) -> Changes:
    """{new} does its operations in the wrong order."""
    if isinstance(inner := node.left, ast.BinOp):
        # People lose brackets and divide too early; they seldom add brackets that nothing asks for.
        steps = type(inner.op), type(node.op)
        loses_brackets = steps[0] in (ast.Add, ast.Sub) and steps[1] in (ast.Mult, ast.Div, ast.FloorDiv, ast.Mod)
        divides_early = steps == (ast.Mult, ast.FloorDiv)
        last_first = ast.BinOp(inner.left, inner.op, ast.BinOp(inner.right, node.op, node.right))
        yield Change(ast.unparse(last_first), loses_brackets or divides_early)
        reordered = ast.BinOp(ast.BinOp(inner.left, node.op, node.right), inner.op, inner.right)
        yield Change(ast.unparse(reordered), divides_early)
    if isinstance(inner := node.right, ast.BinOp):
        first_first = ast.BinOp(ast.BinOp(node.left, node.op, inner.left), inner.op, inner.right)
        yield Change(
            ast.unparse(first_first), isinstance(inner.op, ast.Add | ast.Sub) and not isinstance(node.op, ast.Mod)
        )


@operator(ast.BinOp, "A difference loses its sign", 3, "return a - b", "return max(0, a - b)")
def clamped_difference(node: ast.BinOp, site: Site) -> Changes:
    """{new} is never negative, though the difference may be."""
    if isinstance(node.op, ast.Sub):
        is_natural = not is_constant(node.right) and not isinstance(site.parent_node, ast.Call)
        yield from (Change(each, is_natural) for each in (f"max(0, {code(node)})", f"abs({code(node)})"))


@operator(ast.Call, "A step is applied too early", 5, "return min(c, a * b)", "return min(c, a) * b", partial=True)
def early_limit(node: ast.Call, site: Site) -> Changes:
    """{new} limits or rounds a part of the value, not the whole."""
    if last_name(node) in ("min", "max", "abs", "round", "int"):
        verb = {"round": "rounds", "int": "truncates", "abs": "drops the sign of"}.get(last_name(node), "limits")
        for index, inner in enumerate(node.args):
            if isinstance(inner, ast.BinOp):
                call = ast.Call(node.func, [*node.args[:index], inner.left, *node.args[index + 1 :]], node.keywords)
                is_natural = last_name(node) != "abs" and not isinstance(inner.op, ast.Div)
                yield Change(
                    changed(inner, left=call), is_natural, cause=f"{{new}} {verb} a part of the value, not the whole."
                )


@operator(ast.BinOp | ast.Call, "A count is off by one", 2, "return len(a)", "return len(a) - 1", tuning=True)
def off_by_one(node: ast.BinOp | ast.Call, site: Site) -> Changes:
    """{new} is off by one."""
    counts = last_name(node) == "len" if isinstance(node, ast.Call) else not isinstance(node.op, ast.Add)
    if counts and not isinstance(site.parent_node, ast.BinOp):
        is_a_count = isinstance(node, ast.Call) or isinstance(node.op, ast.Sub)
        is_natural = is_a_count and site.is_a_limit
        yield from (Change(f"{code(node)} {sign} 1", is_natural) for sign in "+-")


@operator(ast.AugAssign, "A running value is overwritten", 5, "a += b", "a = b")
def overwritten(node: ast.AugAssign, site: Site) -> Changes:
    """{new} discards the value that was built up so far."""
    splice = site.source.replace(node, f"{ast.unparse(node.target)} = {ast.unparse(node.value)}")
    is_a_total = isinstance(node.op, ast.Add) and not is_constant(node.value)
    yield Change(splice, is_a_total or isinstance(node.target, ast.Subscript))


@operator(ast.AugAssign, "An amount is off by one", 2, "a += b", "a += b + 1")
def shifted_amount(node: ast.AugAssign, site: Site) -> Changes:
    """The amount in {new} is off by one."""
    if isinstance(node.op, ast.Add | ast.Sub) and not isinstance(node.value, ast.Constant):
        for step in (ast.Add(), ast.Sub()):
            amount = ast.unparse(ast.BinOp(node.value, step, ast.Constant(1)))
            yield Change(site.source.replace(node.value, amount), is_natural=False)


@operator(ast.AugAssign, "An amount is counted as one", 3, "a += b", "a += 1", partial=True)
def unit_step(node: ast.AugAssign, site: Site) -> Changes:
    """{new} moves by one, whatever the real amount is."""
    if isinstance(node.op, ast.Add | ast.Sub) and not isinstance(node.value, ast.Constant):
        is_a_count = isinstance(node.value, ast.Name) or last_name(node.value) == "len"
        yield Change(site.source.replace(node.value, "1"), is_a_count)
