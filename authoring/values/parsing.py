"""A value typed as Python, read from its syntax tree. Only the constructors of the carried types are ever called."""

import ast
import math
import operator
import re
from collections.abc import Callable, Sized
from datetime import UTC
from decimal import Decimal
from fractions import Fraction
from typing import Any

from authoring.values import leaves, shortened, tables
from authoring.values.instances import own_zone
from authoring.values.wire import (
    BUILTINS,
    DEFAULT_FACTORIES,
    MOST_PARTS,
    OnePass,
    Uncarriable,
    to_wire,
)

_DESCRIBERS = (tables.instance, tables.named_tuple, tables.enum_member, tables.subclass_instance, own_zone)
_DTYPES = ["bool_", "complex64", "complex128", "float16", "float32", "float64"]
_DTYPES += [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]


def _array(items: Any, dtype: Any = None) -> Any:
    """As numpy makes it on a 64-bit machine, from items of one kind."""
    kinds = {dtype} if dtype else {type(item) for _, item in leaves(_as_lists(items))} or {float}
    names = {str: "str", complex: "complex128", float: "float64", int: "int64", bool: "bool"}
    name = next((name for kind, name in names.items() if kind in kinds), dtype or "object")
    return tables.np.array(_as_lists(items), str(name))


def _as_lists(items: Any) -> Any:
    return list(map(_as_lists, items)) if isinstance(items, list | tuple) else items


_CALLABLES: dict[str, Callable[..., Any]] = {
    **DEFAULT_FACTORIES,
    **{each.__name__: each for each in (*_DESCRIBERS, tables.dict_items)},
    **{f"np.{dtype}": getattr(tables.np, dtype) for dtype in _DTYPES},
    **{"np.array": _array, "re.compile": re.compile, "iter": OnePass},
}
_CONSTANTS = {"inf": math.inf, "nan": math.nan, "UTC": UTC, "timezone.utc": UTC, **BUILTINS, **DEFAULT_FACTORIES}
_CONSTANTS |= {f"np.{dtype}": dtype.rstrip("_") for dtype in _DTYPES} | {"np.inf": math.inf, "np.nan": math.nan}
_MODULES = ("collections.", "datetime.", "decimal.", "fractions.", "math.", "zoneinfo.")
_OPERATORS: dict[type, Any] = {
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}


class _Refused(ValueError):
    def __init__(self, node: ast.expr, reason: str) -> None:
        super().__init__(f"`{shortened(ast.unparse(node), 60)}` {reason}")


def wire_of_node(node: ast.expr) -> Any:
    """The wire form of one expression. Raises `ValueError` with the cause."""
    try:
        return to_wire(_value(node))
    except Uncarriable as error:
        raise ValueError(f"it holds {error}, which cannot be carried") from None
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def _value(node: ast.expr) -> Any:
    try:
        return _evaluated(node)
    except _Refused:
        raise
    except (ArithmeticError, AttributeError, LookupError, OSError, TypeError, ValueError, re.error) as error:
        reason = "its text is no number" if isinstance(error.args and error.args[0], list) else error  # Decimal's way
        raise _Refused(node, f"is not a value: {reason}") from None


def _evaluated(node: ast.expr) -> Any:
    match node:
        case ast.Constant(value):
            return value
        case ast.List(items):
            return list(map(_value, items))
        case ast.Tuple(items):
            return tuple(map(_value, items))
        case ast.Set(items):
            return set(map(_value, items))
        case ast.Dict(keys, items) if all(keys):
            return {_value(key): _value(item) for key, item in zip(filter(None, keys), items)}
        case ast.Name() | ast.Attribute() if _name(node) in _CONSTANTS:
            return _CONSTANTS[_name(node)]
        case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](_value(operand))
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            return _bounded(node, _OPERATORS[type(op)], [_value(left), _value(right)], {})
        case ast.Call(function, args, keywords) if _name(function) in _CALLABLES:
            named: dict[str, Any] = {}
            for each in keywords:
                named |= {each.arg: _value(each.value)} if each.arg else _value(each.value)
            return _bounded(node, _CALLABLES[_name(function)], list(map(_value, args)), named)
    raise _Refused(getattr(node, "func", node), "is neither a literal nor one of the types that can be carried")


def _name(node: ast.expr) -> str:
    name = re.sub(r"^numpy\.", "np.", ast.unparse(node))
    return next((name.removeprefix(module) for module in _MODULES if name.startswith(module)), name)


def _bounded(node: ast.expr, function: Callable[..., Any], args: list[Any], named: dict[str, Any]) -> Any:
    """A few characters can ask for more memory or time than there is."""
    given = [*args, *named.values()]
    size: Any = 0
    if function is operator.mul:
        is_repetition = any(isinstance(each, Sized) for each in args)
        size = math.prod(len(each) if isinstance(each, Sized) else each for each in args) if is_repetition else 0
    elif function is operator.pow:
        size = abs(args[1]) * len(hex(max(map(abs, args[0].as_integer_ratio()))))
    elif function in (bytes, bytearray):
        size = sum(len(each) if isinstance(each, range) else each for each in given if isinstance(each, int | range))
    elif function in (int, Fraction):
        texts = (str(each) for each in given if isinstance(each, str | Decimal))
        size = sum(int(exponent) for text in texts for exponent in re.findall(r"[\d.][eE][-+]?([\d_]+)", text))
    elif function not in _DESCRIBERS:
        size = sum(len(each) for each in given if isinstance(each, range))
    if size > MOST_PARTS:
        raise _Refused(node, "is too large")
    return function(*args, **named)
