"""When two wire forms stand for equal values. Nobody's code is run, so no object can claim to equal another."""

import cmath
import json
from collections import UserString
from collections.abc import Callable
from decimal import Decimal
from functools import partial
from itertools import repeat
from numbers import Number
from typing import Any

from authoring.runtime import is_rounding
from authoring.values.wire import MALFORMED, NUMPY_TAGS, from_wire, split_tag

Tolerance = float | str | None
"""An author's number, which is relative or absolute, or "rounding" for the default."""

# Containers of one family can be equal to each other.
FAMILY_OF_TAG = {
    **dict.fromkeys(("dict", "OrderedDict", "Counter", "defaultdict", "UserDict"), "dict"),
    **{"set": "set", "frozenset": "set", "tuple": "tuple", "deque": "deque", "UserList": "list", "iter": "list"},
}


def numbers_close(actual: Any, expected: Any, tolerance: Tolerance) -> bool:
    """Only where a float is: two integers, fractions or decimals are exact."""
    try:
        if isinstance(tolerance, str):
            if isinstance(expected, complex):
                return is_rounding(abs(expected) + abs(complex(actual) - expected), abs(expected))
            return isinstance(expected, float) and not isinstance(actual, complex) and is_rounding(actual, expected)
        if not tolerance or not (isinstance(actual, (float, complex)) or isinstance(expected, (float, complex))):
            return False
        return cmath.isclose(actual, expected, rel_tol=tolerance, abs_tol=tolerance)
    except ArithmeticError:
        return False


def json_equal(actual: Any, expected: Any, tolerance: Tolerance, ordered: bool = False) -> bool:
    """A tuple counts as a list, so that the miner needn't encode what a plain function returns."""
    if type(actual) is dict and type(expected) is dict:
        if list(actual) != list(expected) if ordered else actual.keys() != expected.keys():
            return False
        actual, expected = [actual[key] for key in expected], list(expected.values())
    if type(actual) in (list, tuple) and type(expected) in (list, tuple):
        return len(actual) == len(expected) and all(
            map(json_equal, actual, expected, repeat(tolerance), repeat(ordered))
        )
    if type(actual) in (int, float) and type(expected) in (int, float):
        return actual == expected or numbers_close(actual, expected, tolerance)
    return type(actual) is type(expected) and actual == expected


def wire_equal(actual: Any, expected: Any, tolerance: Tolerance, ordered: bool = False) -> bool:
    """As `==`, but a boolean is no number and NaN equals NaN. What is no wire form equals nothing."""
    try:
        return same_value(actual, expected, tolerance, ordered)
    except MALFORMED:
        return False


def same_value(actual: Any, expected: Any, tolerance: Tolerance, ordered: bool) -> bool:
    if type(actual) not in (dict, list) and type(expected) not in (dict, list):
        return json_equal(actual, expected, tolerance)
    same = partial(same_value, tolerance=tolerance, ordered=ordered)
    if type(actual) is list and type(expected) is list:
        return len(actual) == len(expected) and all(map(same, actual, expected))
    (tag, name, body), (other_tag, other_name, other) = split_tag(actual), split_tag(expected)
    tags = {tag, other_tag}
    if other_tag in NUMPY_TAGS and isinstance(tolerance, str):
        same = partial(same, tolerance=numpy_tolerance(other_name, other))
    if "numpy" in tags or tags == {"ndarray"}:
        return same(body if tag in NUMPY_TAGS else actual, other if other_tag in NUMPY_TAGS else expected)
    if name == other_name:
        if tags in ({""}, {"changed"}, {"class"}, {"class", "namedtuple"}) and type(body) is type(other):
            same_keys = list(body) == list(other) if ordered and not tag else body.keys() == other.keys()
            return same_keys and all(same(body[key], other[key]) for key in body)
        if tags == {"enum"} and str in (type(body), type(other)):
            return len({each if type(each) is str else each[0] for each in (body, other)}) == 1
        if tags == {"subclass"}:
            return same(body, other)
    (family, tag, body), (other_family, other_tag, other) = comparable(actual), comparable(expected)
    if not family or family != other_family:
        return False
    if family == "scalar":
        return same_scalar(body, other, tolerance)
    if tag == other_tag == "Counter":
        body, other = ([pair for pair in pairs if not same_value(pair[1], 0, None, False)] for pairs in (body, other))
    if family == "set" or (family == "dict" and not ordered and not tag == other_tag == "OrderedDict"):
        return can_pair(body, other, same)
    return same(list(body), list(other))


def numpy_tolerance(dtype: str, body: Any) -> Tolerance:
    """An array's rounding errors go by its largest item, and a short float has fewer digits."""

    def largest(part: Any) -> float:
        if type(part) in (list, dict):
            return max(map(largest, part.values() if type(part) is dict else part), default=0)
        return abs(part) if type(part) is float else 0

    share = {"float16": 1e-2, "float32": 1e-5, "complex64": 1e-5}.get(dtype)
    if share is None and not (type(body) is list and dtype.startswith(("float", "complex"))):
        return "rounding"
    return (share or 1e-9) * min(1, largest(body) or 1)


def comparable(wire: Any) -> tuple[str, str, Any]:
    """A value's family, its tag, and its items or, for a scalar, itself. An instance of a plain class has no family."""
    tag, _, body = split_tag(wire)
    if tag in FAMILY_OF_TAG:
        return FAMILY_OF_TAG[tag], tag, body
    if tag == "namedtuple":
        return "tuple", tag, list(body.values())
    if tag == "subclass" or (tag == "enum" and type(body) is list):
        return comparable(body[tag == "enum"])
    if tag == "ChainMap":
        pairs = {json.dumps(pair[0]): pair for mapping in reversed(body) for pair in comparable(mapping)[2]}
        return "dict", tag, list(pairs.values())
    if tag == "dict_items":
        return "set", tag, [{"$tuple": pair} for pair in body]
    if tag in ("class", "enum", "changed", *NUMPY_TAGS):
        return "", tag, body
    if not tag and type(body) in (list, dict):
        return ("list", tag, body) if type(body) is list else ("dict", tag, list(map(list, body.items())))
    value = from_wire(wire, {})
    return "scalar", tag, value.data if isinstance(value, UserString) else value


def same_scalar(actual: Any, expected: Any, tolerance: Tolerance) -> bool:
    pair = (actual, expected)
    if not all(isinstance(each, Number) and not isinstance(each, bool) for each in pair):
        return isinstance(actual, bool) == isinstance(expected, bool) and bool(actual == expected)
    if isinstance(actual, complex) and isinstance(expected, complex) and cmath.isnan(actual):
        return same_scalar(actual.real, expected.real, tolerance) and same_scalar(actual.imag, expected.imag, tolerance)
    nans = [each.is_nan() if isinstance(each, Decimal) else each != each for each in pair]
    return all(nans) if any(nans) else actual == expected or numbers_close(actual, expected, tolerance)


def can_pair(left: list[Any], right: list[Any], same: Callable[[Any, Any], bool]) -> bool:
    """Whether each item has an equal one of its own. Under a tolerance the first that fits may be another's."""
    if len(left) != len(right):
        return False
    if all(map(same, left, right)):
        return True
    left, right = sorted(left, key=json.dumps), sorted(right, key=json.dumps)
    partners: dict[int, int] = {}

    def place(index: int, tried: set[int]) -> bool:
        for step in range(len(right)):
            other = (index + (step + 1) // 2 * (-1) ** step) % len(right)  # the nearest first
            if other not in tried and same(left[index], right[other]):
                tried.add(other)
                if other not in partners or place(partners[other], tried):
                    partners[other] = index
                    return True
        return False

    return all(place(index, set()) for index in range(len(left)))
