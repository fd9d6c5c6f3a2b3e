"""Why an input cannot be used. Each reason names the one limit that was passed."""

import math
from collections.abc import Sequence
from typing import Any

from authoring import limits, runtime
from authoring.oracle.outcome import Codec, Stop
from authoring.oracle.samples import Sample
from authoring.values.convention import Uncarriable

INVALID = "`valid` rejects the input"
FILTERED = "the filters in `inputs` reject the draw"
LARGE = "the check would be larger than 2 KB"
STOPS = {
    Stop.RUNAWAY: "the reference runs more lines than its share of `steps:`",
    Stop.TOO_DEEP: f"the reference recurses too near Python's limit of {limits.RECURSION:,} frames",
    Stop.LIMIT: "the reference crashes, or passes the limit on time or memory for one call",
}

_ADVICE = "which is not JSON; add `values: python` to mechanism.yaml"
_DEEP = f"a value that is cyclic, or nested more than {limits.RESULT_DEPTH} levels deep"
# Python refuses to write a longer integer as text.
_LARGEST_INTEGER = 10**4300


def is_json(value: Any, depth: int = 0) -> bool:
    kind = type(value)
    if depth > limits.RESULT_DEPTH:
        return False
    if kind is list or kind is tuple:
        return all(is_json(item, depth + 1) for item in value)
    if kind is dict:
        return all(type(key) is str and is_json(key) and is_json(item, depth + 1) for key, item in value.items())
    if kind is str:
        return bool(value.isascii() or not any("\ud800" <= character <= "\udfff" for character in value))
    if kind is int:
        return bool(-_LARGEST_INTEGER < value < _LARGEST_INTEGER)
    return math.isfinite(value) if kind is float else kind is bool or value is None


def uncarriable(sample: Sample, errors: Sequence[BaseException], codec: Codec) -> str | None:
    """What the reference returned, if no check can hold it. `errors` are the exceptions of that call."""
    for error in errors:
        if isinstance(error, runtime.NotJSON):
            return f"{error}, {_ADVICE}" if error.args else _DEEP
        if isinstance(error, Uncarriable):
            return f"{error}, which a check cannot hold"
    return None if errors or not codec.calls_plainly else not_json(sample.returned)


def not_json(value: Any, depth: int = 0) -> str | None:
    """The first part of a value that JSON cannot hold."""
    if depth > limits.RESULT_DEPTH:
        return _DEEP
    if isinstance(value, dict) and (keys := [key for key in value if not isinstance(key, str)]):
        return f"a dictionary with a key of type {type(keys[0]).__name__}, {_ADVICE}"
    if isinstance(value, list | tuple | dict):
        parts = [*value, *value.values()] if isinstance(value, dict) else value
        return next(filter(None, (not_json(part, depth + 1) for part in parts)), None)
    if is_json(value):
        return None
    known = {int: "an integer of more than 4,300 digits", str: "half of a surrogate pair", float: "an infinity or NaN"}
    return f"{known.get(type(value), f'a value of type {type(value).__name__}')}, {_ADVICE}"
