"""What kind a fault is: who made it, and what it changes. The change is read from the code, so any fault has one."""

import ast

from authoring.source.diffs import extent
from authoring.source.program import statement_spans
from authoring.spec.mechanism import Fault

_CHANGES: dict[str, tuple[type[ast.AST], ...]] = {
    "comparison": (ast.Compare, ast.cmpop),
    "logic": (ast.BoolOp, ast.boolop, ast.Not, ast.IfExp),
    "arithmetic": (ast.BinOp, ast.operator, ast.unaryop),
    "index or slice": (ast.Subscript, ast.Slice),
    "call": (ast.Call, ast.keyword, ast.Attribute),
    "constant": (ast.Constant, ast.JoinedStr, ast.FormattedValue, ast.List, ast.Tuple, ast.Set, ast.Dict),
    "variable": (ast.Name,),
}
_Pair = tuple[ast.AST, ast.AST]


def maker(fault: Fault) -> str:
    if fault.parts:
        return "combined"
    if fault.repair_commit or "broken" in fault.real_stages:
        return "real bug"
    if fault.broken_by:
        return "model-written"
    return "machine-made" if fault.machine_made else "authored"


def change(reference: str, fault: Fault) -> str:
    if fault.parts:
        return "several faults"
    start, end, _, new_end = extent(reference.split("\n"), fault.broken.split("\n"))
    old, new = _around(reference, start, end), _around(fault.broken, start, new_end)
    parent = old
    while (inner := _only_difference(old, new)) and not isinstance(inner, str):
        parent, (old, new) = old, inner
    return inner or _expression_change(parent, old, new)


def _around(code: str, start: int, end: int) -> ast.AST:
    """The top-level statements on or beside some lines, since comparing all of a large program is slow."""
    return ast.Module(
        [node for span, node in statement_spans("", code).items() if span.end >= start and span.start <= end], []
    )


def _only_difference(old: ast.AST, new: ast.AST) -> _Pair | str | None:
    """The children that hold the whole difference, or its name if it is among statements. None if it is right here."""
    if type(old) is not type(new):
        return None
    fields = [
        (one, other)
        for (_, one), (_, other) in zip(ast.iter_fields(old), ast.iter_fields(new))
        if _text(one) != _text(other)
    ]
    if len(fields) != 1:
        return None
    ((one, other),) = fields
    if isinstance(one, list):
        start, end, _, new_end = extent(list(map(_text, one)), list(map(_text, other)))
        gone, come = one[start:end], other[start:new_end]
        if len(gone) == len(come) == 1:
            (one,), (other,) = gone, come
        elif isinstance([*gone, *come][0], ast.stmt):
            return _block_change(gone, come)
    return (one, other) if isinstance(one, ast.AST) and isinstance(other, ast.AST) else None


def _text(value: object) -> str:
    if isinstance(value, list):
        return repr(list(map(_text, value)))
    return ast.dump(value) if isinstance(value, ast.AST) else repr(value)


def _block_change(gone: list[ast.stmt], come: list[ast.stmt]) -> str:
    if not come:
        return "missing statement"
    if not gone:
        return "extra statement"
    return "order of statements" if sorted(map(_text, gone)) == sorted(map(_text, come)) else "rewritten statements"


def _expression_change(parent: ast.AST, old: ast.AST, new: ast.AST) -> str:
    if isinstance(new, ast.Pass):
        return "missing statement"
    if isinstance(old, ast.stmt | ast.Module):
        return "rewritten statements"
    if isinstance(parent, ast.Call) and parent.func is old:
        return "call"
    # Where one holds the other, as in `x` and `x + 1`, the larger one has what was added or dropped.
    node = max(old, new, key=lambda each: len(_text(each)))
    if isinstance(node, ast.UnaryOp):
        node = node.operand if isinstance(node.operand, ast.Constant) else node.op
    return next((name for name, types in _CHANGES.items() if isinstance(node, types)), "other")
