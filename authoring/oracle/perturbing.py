"""Copies of a program that mean the same by any contract: with other rounding, sets in reverse, or on another day.

Where such a copy gives another result, the program's own is an accident of Python that a right repair need not share.
"""

import ast
import copy
import datetime
import decimal
import heapq
import math
import operator
import os
import random
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any, cast

from authoring.oracle.instrument import call_of
from authoring.source.text import last_name

_DIGITS = 12
_NOISELESS_FROM = 10 ** (_DIGITS - 2)
_DECIDING = {"int", "ceil", "floor", "trunc", "bool", "bisect", "bisect_left", "bisect_right"}
_DECIDING_METHODS = {"is_integer", "quantize", "to_integral", "to_integral_value", "to_integral_exact"}
# A Decimal this long has filled the default precision, or came from a float.
_INEXACT_DIGITS = 26
_ROUNDING_OFF = decimal.Context(prec=_DIGITS)
_CLOCKS = {"today", "now", "utcnow", "time"}
_INEXACT_CALLS = {*vars(math), "sum", "mean", "fmean", "total_seconds", "average", "cumsum", "dot", "std", "var"}
_SPLITTER = 2**5 + 1
# Days from now, and a local time zone. One other setting would agree with the real one too often.
SETTINGS = (
    *((4000.3, "WEST+12"), (-9000.7, "EAST-14"), (3.55, "ODD-5:45"), (190.1, "EST5EDT,M3.2.0,M11.1.0")),
    *((1.9, "ODD+3:30"), (-96.45, "CET-1CEST,M3.5.0,M10.5.0"), (15_001.8, "EAST-9"), (-20.2, "WEST+8")),
)
_PRINTING = {"str", "repr", "format"}
_RANKING = {"min", "max", "sorted", "sort", "nsmallest", "nlargest"}
_ITERATING = {
    *("list", "tuple", "iter", "enumerate", "zip", "map", "filter", "min", "max", "sorted", "dict", "str", "repr"),
    *("join", "extend", "fromkeys", "deque", "Counter", "chain", "islice", "product", "combinations", "permutations"),
    *("reduce", "accumulate", "groupby", "nsmallest", "nlargest", "cycle", "zip_longest", "pairwise", "format"),
    *("from_iterable", "extendleft", "starmap", "takewhile", "dropwhile", "bytes", "bytearray", "mode", "multimode"),
}


def _wrap_arguments(node: ast.Call, helper: str) -> None:
    node.args = [each if isinstance(each, ast.Starred) else call_of(helper, each, like=each) for each in node.args]
    for keyword in node.keywords:
        keyword.value = call_of(helper, keyword.value, like=keyword.value)


def is_inexact_decimal(value: Any) -> bool:
    if type(value) is not decimal.Decimal or not value.is_finite():
        return False
    digits = bytes(value.as_tuple().digits).rstrip(b"\0")
    return len(digits) >= _INEXACT_DIGITS and value.copy_abs() < _NOISELESS_FROM


def _in_numpy(change: Callable[[float], Any], value: Any) -> Any:
    """A double or an array of doubles of numpy's with each one changed, and anything else as it is."""
    numpy = sys.modules.get("numpy")
    if numpy and type(value) is numpy.float64:
        return numpy.float64(change(float(value)))
    if numpy and type(value) is numpy.ndarray and value.dtype == "float64":
        return numpy.array(list(map(change, value.ravel().tolist())), "float64").reshape(value.shape)
    return value


def snapped(value: Any) -> Any:
    """A number without its last few digits, where the noise is. A whole number that is too large to have any stays."""
    if is_inexact_decimal(value):
        return _ROUNDING_OFF.plus(value)
    if type(value) is float:
        return float(f"{round(value, _DIGITS + 2):.{_DIGITS}g}") if abs(value) < _NOISELESS_FROM else value
    return type(value)(map(snapped, value)) if type(value) in (tuple, list) else _in_numpy(snapped, value)


def _mirrored(value: Any) -> Any:
    """A float with its noise on the other side of the decimal that it stands for, so a tie rounds the other way."""
    if hasattr(type(value), "dtype"):
        return _in_numpy(_mirrored, value)
    if type(value) is not float or not abs(value) < _NOISELESS_FROM:
        return snapped(value)
    meant = snapped(value)
    side = int(decimal.Decimal(repr(meant)).compare(decimal.Decimal.from_float(value)))
    return meant + side * max(abs(meant - value), math.ulp(meant)) if side else value


class _Printed(float):
    """Rounds as the mirrored float does, and is written in full as the snapped one."""

    def __repr__(self) -> str:
        return repr(snapped(float(self)))

    def __format__(self, spec: str) -> str:
        return format(float(self) if "." in spec else snapped(float(self)), spec)


def _printed(value: Any) -> Any:
    if type(value) is tuple:
        return tuple(map(_printed, value))
    return _Printed(_mirrored(value)) if type(value) is float else snapped(value)


def _divided(left: Any, right: Any, function: Callable[[Any, Any], Any]) -> Any:
    if {type(left), type(right)} in ({float}, {float, int}) and right and snapped(left / right) % 1 == 0:
        return function(snapped(left / right), 1.0)
    return function(left, right)


def _modulo(left: Any, right: Any) -> Any:
    return left % _printed(right) if isinstance(left, str) else _divided(left, right, operator.mod)


def _ranking(function: Callable[..., Any]) -> Callable[..., Any]:
    def ranked(*args: Any, key: Any = None, **options: Any) -> Any:
        return function(*args, key=lambda item: snapped(key(item) if key else item), **options)

    is_pythons = function in (min, max, sorted, heapq.nsmallest, heapq.nlargest)
    return ranked if is_pythons or type(getattr(function, "__self__", None)) is list else function


class WithoutFloatNoise(ast.NodeTransformer):
    """Snaps each float at the moment when it decides something. Arithmetic itself stays, so errors don't add up."""

    HELPERS = {
        "_fm_snap": snapped,
        "_fm_mirror": _mirrored,
        "_fm_print": _printed,
        "_fm_ranking": _ranking,
        "_fm_FloorDiv": lambda left, right: _divided(left, right, operator.floordiv),
        "_fm_Mod": _modulo,
        "_fm_divmod": lambda left, right: _divided(left, right, divmod),
        "_fm_fmod": lambda left, right: _divided(left, right, math.fmod),
    }

    def visit_If(self, node: ast.If | ast.While | ast.IfExp) -> ast.AST:
        self.generic_visit(node)
        node.test = call_of("_fm_snap", node.test, like=node.test)
        return node

    visit_While = visit_IfExp = visit_If

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.op, ast.Not):
            node.operand = call_of("_fm_snap", node.operand, like=node)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        """A target with a call in it is left alone, since it would be evaluated twice."""
        has_call = any(isinstance(each, ast.Call | ast.NamedExpr) for each in ast.walk(node.target))
        if has_call or not isinstance(node.op, ast.FloorDiv | ast.Mod):
            return self.generic_visit(node)
        before = copy.deepcopy(node.target)
        before.ctx = ast.Load()
        value = ast.copy_location(ast.BinOp(before, node.op, node.value), node)
        return ast.copy_location(ast.Assign([node.target], self.visit(value)), node)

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
        name = last_name(node.func)
        if name in ("divmod", "fmod") and len(node.args) == 2:
            return call_of(f"_fm_{name}", *node.args, like=node)
        if name in _PRINTING:
            _wrap_arguments(node, "_fm_print")
        elif name == "round":
            _wrap_arguments(node, "_fm_mirror")
        elif name in _RANKING:
            node.func = call_of("_fm_ranking", node.func, like=node)
        elif name in _DECIDING_METHODS and isinstance(node.func, ast.Attribute):
            node.func.value = call_of("_fm_snap", node.func.value, like=node)
        elif name in _DECIDING:
            _wrap_arguments(node, "_fm_snap")
        return node

    def visit_FormattedValue(self, node: ast.FormattedValue) -> ast.AST:
        self.generic_visit(node)
        node.value = call_of("_fm_print", node.value, like=node)
        return node


def _shortened(value: Any) -> Any:
    """A float rounded to five bits fewer, by Veltkamp's splitting. One that was exact in those bits stays."""
    if type(value) is not float:
        return _in_numpy(_shortened, value)
    return value * _SPLITTER - (value * _SPLITTER - value) if abs(value) < 1e300 else value


def _shortened_in_place(value: Any) -> Any:
    """An array that `+=` changed may have other names."""
    return value if hasattr(type(value), "__setitem__") else _shortened(value)


class WithFewerBits(WithoutFloatNoise):
    """Rounds each step more coarsely. That shows a result which is mostly noise, as when two sums nearly cancel."""

    HELPERS = {**WithoutFloatNoise.HELPERS, "_fm_shorten": _shortened, "_fm_settle": _shortened_in_place}

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        return call_of("_fm_shorten", cast(ast.expr, super().visit_BinOp(node)), like=node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        is_inexact, call = last_name(node.func) in _INEXACT_CALLS, cast(ast.expr, super().visit_Call(node))
        return call_of("_fm_shorten", call, like=node) if is_inexact else call

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        if not isinstance(node.target, ast.Name):
            return super().visit_AugAssign(node)
        return [super().visit_AugAssign(node), *ast.parse(f"{node.target.id} = _fm_settle({node.target.id})").body]

    def visit_match_case(self, node: ast.match_case) -> ast.AST:
        node.body = self.visit(ast.Module(node.body, [])).body  # a pattern must stay literal
        return node


class _Backwards(frozenset[Any]):
    order: list[Any]

    def __iter__(self) -> Iterator[Any]:
        yield from reversed(self.order)

    def __repr__(self) -> str:
        return f"{{{repr(self.order[::-1])[1:-1]}}}"


def _backwards(value: Any) -> Any:
    if type(value) not in (set, frozenset) or len(value) < 2:
        return value
    backwards = _Backwards(value)
    backwards.order = list(value)  # a copy of a set may have another order
    return backwards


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

    def visit_Starred(self, node: ast.Starred | ast.YieldFrom | ast.FormattedValue) -> Any:
        return node if isinstance(getattr(node, "ctx", None), ast.Store) else self._reverse(node, "value")

    def visit_Assign(self, node: ast.Assign) -> Any:
        target = node.targets[0]
        unpacks = isinstance(target, ast.Tuple | ast.List) or isinstance(getattr(target, "slice", None), ast.Slice)
        return self._reverse(node, "value") if unpacks else self.generic_visit(node)

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        return self._reverse(node, "value") if isinstance(node.op, ast.Add) else self.generic_visit(node)

    visit_comprehension = visit_For
    visit_YieldFrom = visit_FormattedValue = visit_Starred

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if last_name(node.func) == "pop" and not node.args and isinstance(node.func, ast.Attribute):
            return call_of("_fm_pop", node.func.value, like=node)
        if last_name(node.func) in _ITERATING:
            _wrap_arguments(node, "_fm_backwards")
        return node


def _later(value: Any) -> Any:
    """Only the real time moves, since a program may have a `now` of its own."""
    shift = datetime.timedelta(OnAnotherDay.days)
    if type(value) in (datetime.date, datetime.datetime):
        return value + shift if abs(value.toordinal() - datetime.date.today().toordinal()) <= 1 else value
    return value + shift.total_seconds() if type(value) is float and abs(value - time.time()) < 60 else value


class OnAnotherDay(ast.NodeTransformer):
    """A date stays the same for longer than it takes to repeat a call, so this moves the clock."""

    HELPERS = {"_fm_later": _later, "_fm_now": lambda: _later(time.time()), "_fm_localtime": time.localtime}
    days = SETTINGS[0][0]

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if last_name(node.func) in ("gmtime", "localtime") and not node.args:
            node.args = [call_of("_fm_now", like=node)]
        elif ast.unparse(node.func) == "time.strftime" and len(node.args) == 1:
            node.args.append(call_of("_fm_localtime", call_of("_fm_now", like=node), like=node))
        return call_of("_fm_later", node, like=node) if last_name(node.func) in _CLOCKS else node


def in_setting(setting: tuple[float, str], function: Callable[..., Any], *args: Any) -> Any:
    """Call a copy made by `OnAnotherDay`. The seed changes too: a right repair may use its random numbers otherwise."""
    random.seed(repr((setting, args)))
    own_zone = os.environ.get("TZ", ":/etc/localtime")
    OnAnotherDay.days, os.environ["TZ"] = setting
    time.tzset()
    try:
        return function(*args)
    finally:
        os.environ["TZ"] = own_zone
        time.tzset()
