"""Copies of a program that mean the same by any contract: with float noise rounded off, and with sets in reverse.

Where such a copy gives another result, the program's own is an accident of Python that a right repair need not share.
"""

import ast
import decimal
import math
from collections.abc import Callable, Iterator
from typing import Any

from authoring.execution.instrument import call_of

_DIGITS = 12
_DECIDING = {"int", "ceil", "floor", "trunc", "bool", "is_integer"}
_RANKING = {"min", "max", "sorted", "sort"}
_ITERATING = {
    *("list", "tuple", "iter", "enumerate", "zip", "map", "filter", "min", "max", "sorted", "dict", "str", "repr"),
    *("join", "extend", "fromkeys", "deque", "Counter", "chain", "islice", "product", "combinations", "permutations"),
    *("reduce", "accumulate", "groupby", "nsmallest", "nlargest"),
}


def _called(node: ast.Call) -> str:
    return str(getattr(node.func, "id", None) or getattr(node.func, "attr", ""))


def snapped(value: Any) -> Any:
    """A float without its last few digits, where the noise is. A whole number that is too large to have any stays."""
    if type(value) is float:
        return float(f"{round(value, _DIGITS + 2):.{_DIGITS}g}") if abs(value) < 10 ** (_DIGITS - 2) else value
    return type(value)(map(snapped, value)) if type(value) in (tuple, list) else value


def _as_written(value: Any) -> Any:
    """A float as the decimal that a person would read it as, so that 2.675 is a tie."""
    return decimal.Decimal(repr(snapped(value))) if type(value) is float and math.isfinite(value) else value


def _rounded(value: Any, *digits: Any, **options: Any) -> Any:
    result = round(_as_written(value), *digits, **options)
    return float(result) if type(value) is float and not isinstance(result, int) else result


def _divided(left: Any, right: Any, function: Callable[[Any, Any], Any]) -> Any:
    if {type(left), type(right)} in ({float}, {float, int}) and right and snapped(left / right) % 1 == 0:
        return function(snapped(left / right), 1.0)
    return function(left, right)


def _ranking(function: Callable[..., Any]) -> Callable[..., Any]:
    def ranked(*args: Any, key: Any = None, **options: Any) -> Any:
        return function(*args, key=lambda item: snapped(key(item) if key else item), **options)

    return ranked


class WithoutFloatNoise(ast.NodeTransformer):
    """Snaps each float at the moment when it decides something. Arithmetic itself stays, so errors don't add up."""

    HELPERS = {
        "_fm_snap": snapped,
        "_fm_decimal": _as_written,
        "_fm_round": _rounded,
        "_fm_ranking": _ranking,
        "_fm_FloorDiv": lambda left, right: _divided(left, right, lambda a, b: a // b),
        "_fm_Mod": lambda left, right: _divided(left, right, lambda a, b: a % b),
    }

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        if not any(isinstance(op, ast.Is | ast.IsNot) for op in node.ops):
            node.left = call_of("_fm_snap", node.left, like=node)
            node.comparators = [call_of("_fm_snap", each, like=each) for each in node.comparators]
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.op, ast.FloorDiv | ast.Mod):
            return call_of(f"_fm_{type(node.op).__name__}", node.left, node.right, like=node)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        name = _called(node)
        if name == "round" and isinstance(node.func, ast.Name):
            node.func.id = "_fm_round"
        elif name in _RANKING:
            node.func = call_of("_fm_ranking", node.func, like=node)
        elif name == "is_integer" and isinstance(node.func, ast.Attribute):
            node.func.value = call_of("_fm_snap", node.func.value, like=node)
        elif name in _DECIDING and node.args and not isinstance(node.args[0], ast.Starred):
            node.args[0] = call_of("_fm_snap", node.args[0], like=node)
        return node

    def visit_FormattedValue(self, node: ast.FormattedValue) -> ast.AST:
        self.generic_visit(node)
        is_fixed_point = node.format_spec and ast.unparse(node.format_spec).rstrip("'\"").endswith(("f", "%"))
        node.value = call_of("_fm_decimal" if is_fixed_point else "_fm_snap", node.value, like=node)
        return node


class _Backwards(frozenset[Any]):
    def __iter__(self) -> Iterator[Any]:
        yield from reversed(list(super().__iter__()))


def _backwards(value: Any) -> Any:
    return _Backwards(value) if type(value) in (set, frozenset) else value


def _pop_last(holder: Any) -> Any:
    if type(holder) is not set or not holder:
        return holder.pop()
    holder.remove(last := list(holder)[-1])
    return last


class WithSetsReversed(ast.NodeTransformer):
    """No hash seed reorders a set of integers, so this does."""

    HELPERS = {"_fm_backwards": _backwards, "_fm_pop": _pop_last}

    def _reverse(self, node: Any, field: str) -> Any:
        self.generic_visit(node)
        setattr(node, field, call_of("_fm_backwards", getattr(node, field), like=getattr(node, field)))
        return node

    def visit_For(self, node: ast.For | ast.comprehension) -> Any:
        return self._reverse(node, "iter")

    def visit_Starred(self, node: ast.Starred | ast.YieldFrom) -> Any:
        return node if isinstance(getattr(node, "ctx", None), ast.Store) else self._reverse(node, "value")

    def visit_Assign(self, node: ast.Assign) -> Any:
        unpacks = isinstance(node.targets[0], ast.Tuple | ast.List)
        return self._reverse(node, "value") if unpacks else self.generic_visit(node)

    visit_comprehension, visit_YieldFrom = visit_For, visit_Starred

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if _called(node) == "pop" and not node.args and isinstance(node.func, ast.Attribute):
            return call_of("_fm_pop", node.func.value, like=node)
        if _called(node) in _ITERATING:
            node.args = [x if isinstance(x, ast.Starred) else call_of("_fm_backwards", x, like=x) for x in node.args]
        return node
