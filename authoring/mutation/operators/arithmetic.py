"""Slips in arithmetic and rounding."""

import ast
from collections.abc import Iterator

from authoring.mutation.operators.registry import Site, called_name, changed, code, operator
from authoring.source.text import Splice

# Nothing turns into ** or <<, whose results can take minutes to compute.
_SWAPS: dict[type, list[type]] = {
    **{ast.Add: [ast.Sub, ast.Mult], ast.Sub: [ast.Add], ast.Mult: [ast.Add, ast.FloorDiv]},
    **{ast.Div: [ast.FloorDiv, ast.Mult], ast.FloorDiv: [ast.Div, ast.Mod], ast.Mod: [ast.FloorDiv]},
    **{ast.BitOr: [ast.BitXor, ast.BitAnd], ast.BitAnd: [ast.BitOr], ast.BitXor: [ast.BitOr]},
    **{ast.LShift: [ast.RShift], ast.RShift: [ast.FloorDiv], ast.Pow: [ast.Mult]},
}


@operator(ast.BinOp | ast.AugAssign, "The wrong operation is applied", 2, "return a + b", "return a - b")
def wrong_operation(node: ast.BinOp | ast.AugAssign, site: Site) -> Iterator[str | Splice]:
    for new in _SWAPS.get(type(node.op), ()):
        text = changed(node, op=new())
        yield text if isinstance(node, ast.BinOp) else site.source.replace(node, text)


@operator(ast.BinOp, "A term is left out", 4, "return a + b", "return a")
def dropped_operand(node: ast.BinOp, site: Site) -> Iterator[str]:
    yield code(node.left)
    if not isinstance(node.right, ast.Constant):
        yield code(node.right)


@operator(ast.BinOp, "Two operands are the wrong way round", 2, "return a - b", "return b - a")
def swapped_operands(node: ast.BinOp, site: Site) -> Iterator[str]:
    is_numeric = any(type(getattr(side, "value", None)) is int for side in (node.left, node.right))
    may_join = isinstance(node.op, ast.Add) and not is_numeric
    if may_join or isinstance(node.op, ast.Sub | ast.Div | ast.FloorDiv | ast.Mod):
        yield changed(node, left=node.right, right=node.left)


@operator(ast.BinOp, "The result is rounded the wrong way", 5, "return a // b", "return round(a / b)")
def rounding_mode(node: ast.BinOp, site: Site) -> Iterator[str]:
    left, right = code(node.left), code(node.right)
    if isinstance(node.op, ast.FloorDiv):
        yield from (
            f"round({left} / {right})",
            f"int({left} / {right})",
            f"({left} + {right} - 1) // {right}",
        )
        yield f"({left} + {right} // 2) // {right}"


@operator(ast.BinOp, "Steps are done in the wrong order", 5, "return a * b // c", "return a * (b // c)")
def regrouped(node: ast.BinOp, site: Site) -> Iterator[str]:
    if isinstance(inner := node.left, ast.BinOp):
        yield ast.unparse(ast.BinOp(inner.left, inner.op, ast.BinOp(inner.right, node.op, node.right)))
        yield ast.unparse(ast.BinOp(ast.BinOp(inner.left, node.op, node.right), inner.op, inner.right))
    if isinstance(inner := node.right, ast.BinOp):
        yield ast.unparse(ast.BinOp(ast.BinOp(node.left, node.op, inner.left), inner.op, inner.right))


@operator(ast.BinOp, "A difference loses its sign", 3, "return a - b", "return max(0, a - b)")
def clamped_difference(node: ast.BinOp, site: Site) -> Iterator[str]:
    if isinstance(node.op, ast.Sub):
        yield from (f"max(0, {code(node)})", f"abs({code(node)})")


@operator(ast.Call, "A limit is applied too early", 5, "return min(c, a * b)", "return min(c, a) * b")
def early_limit(node: ast.Call, site: Site) -> Iterator[str]:
    if called_name(node) in ("min", "max", "abs", "round", "int"):
        for index, inner in enumerate(node.args):
            if isinstance(inner, ast.BinOp):
                call = ast.Call(node.func, [*node.args[:index], inner.left, *node.args[index + 1 :]], node.keywords)
                yield changed(inner, left=call)


@operator(ast.BinOp | ast.Call, "A count is off by one", 2, "return len(a)", "return len(a) - 1")
def off_by_one(node: ast.BinOp | ast.Call, site: Site) -> Iterator[str]:
    counts = called_name(node) == "len" if isinstance(node, ast.Call) else not isinstance(node.op, ast.Add)
    if counts and not isinstance(site.parent_node, ast.BinOp):
        yield from (f"{code(node)} + 1", f"{code(node)} - 1")


@operator(ast.AugAssign, "A running value is overwritten", 5, "a += b", "a = b")
def overwritten(node: ast.AugAssign, site: Site) -> Iterator[Splice]:
    yield site.source.replace(node, f"{ast.unparse(node.target)} = {ast.unparse(node.value)}")


@operator(ast.AugAssign, "An amount is off by one", 2, "a += b", "a += b + 1")
def shifted_amount(node: ast.AugAssign, site: Site) -> Iterator[Splice]:
    if isinstance(node.op, ast.Add | ast.Sub) and not isinstance(node.value, ast.Constant):
        for step in (ast.Add(), ast.Sub()):
            yield site.source.replace(node.value, ast.unparse(ast.BinOp(node.value, step, ast.Constant(1))))


@operator(ast.AugAssign, "An amount is counted as one", 3, "a += b", "a += 1")
def unit_step(node: ast.AugAssign, site: Site) -> Iterator[Splice]:
    if isinstance(node.op, ast.Add | ast.Sub) and not isinstance(node.value, ast.Constant):
        yield site.source.replace(node.value, "1")
