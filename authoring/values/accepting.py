"""Ask a mechanism's `accept`, and tell its own slips from results that it could not be expected to read."""

from collections.abc import Callable
from typing import Any


def same_shape(actual: Any, expected: Any) -> bool:
    """Whether two wire forms have the same kinds, lengths and keys. A list's items may be in any order."""
    if isinstance(actual, list) and isinstance(expected, list):
        return len(actual) == len(expected) and (
            all(map(same_shape, actual, expected))
            or all(any(same_shape(item, other) for other in expected) for item in actual)
        )
    if isinstance(actual, dict) and isinstance(expected, dict):
        return actual.keys() == expected.keys() and all(same_shape(actual[key], expected[key]) for key in actual)
    return type(actual) is type(expected) or {type(actual), type(expected)} == {int, float}


def decision(accept: Callable[..., Any], decode: Callable[[Any], Any], args: Any, actual: Any, expected: Any) -> bool:
    """What `accept` says. Its exception is let through, unless the wrong shape of `actual` is all that caused it."""
    try:
        return bool(accept(decode(args), decode(actual), decode(expected)))
    except Exception:
        if same_shape(actual, expected):
            raise
        accept(decode(args), decode(expected), decode(expected))
        return False
