"""What a result is and when two are equal.

Scripts carry a copy of these functions, and the miner and the harness call them, so all three agree.
They must run on Python 3.9 once their annotations are gone. A change here changes every script's hash.
"""

import json
import sys
from collections.abc import Callable
from typing import Any


class NotJSON(BaseException):
    pass


class OutOfSteps(BaseException):
    pass


def unpack(value: Any, depth: int = 0) -> Any:
    if depth > 100 or (isinstance(value, dict) and not all(isinstance(key, str) for key in value)):
        raise NotJSON
    if isinstance(value, dict):
        return {key: unpack(item, depth + 1) for key, item in value.items()}
    if isinstance(value, (list, tuple)) or hasattr(value, "__next__"):
        return [unpack(item, depth + 1) for item in value]
    return value


def is_reserved(value: Any) -> bool:
    text = value.replace("returned the text ", "") if isinstance(value, str) else ""
    raised = text.startswith("raised ") and text[7:].isidentifier()
    return raised or text in ("did not return", "returned non-JSON")


def as_result(value: Any) -> Any:
    try:
        value = json.loads(json.dumps(value, ensure_ascii=False, allow_nan=False).encode())
    except (TypeError, ValueError):
        return "returned non-JSON"
    return "returned the text " + value if is_reserved(value) else value


def outcome(function: Callable[..., Any], args: Any, on_raise: Callable[[BaseException], object] = id) -> Any:
    try:
        return as_result(unpack(function(*json.loads(json.dumps(args)))))
    except NotJSON:
        return "returned non-JSON"
    except BaseException as error:
        on_raise(error)
        return "raised " + type(error).__name__


def outcome_within(steps: int, function: Callable[..., Any], args: Any, on_raise: Callable[..., object] = id) -> Any:
    def count(frame: Any, event: str, arg: Any) -> Any:
        nonlocal steps
        steps -= 1
        if steps < 0:
            raise OutOfSteps
        return count

    sys.settrace(lambda frame, event, arg: count if frame.f_globals is globals() else None)
    try:
        result = outcome(function, args, on_raise)
    except OutOfSteps:
        result = None
    finally:
        sys.settrace(None)
    return "did not return" if steps < 0 else result


def equal(actual: Any, expected: Any) -> bool:
    if isinstance(actual, list) and isinstance(expected, list):
        return len(actual) == len(expected) and all(map(equal, actual, expected))
    if isinstance(actual, dict) and isinstance(expected, dict):
        return actual.keys() == expected.keys() and all(equal(actual[k], expected[k]) for k in actual)
    return isinstance(actual, bool) == isinstance(expected, bool) and actual == expected


def is_rounding(actual: Any, expected: Any) -> bool:
    margin = min(1e-9 * abs(expected), 1e-4 + 1e-12 * abs(expected)) or 1e-9
    return bool(expected - margin <= actual <= expected + margin)


def nearly_equal(actual: Any, expected: Any) -> bool:
    if isinstance(actual, list) and isinstance(expected, list):
        return len(actual) == len(expected) and all(map(nearly_equal, actual, expected))
    if isinstance(actual, dict) and isinstance(expected, dict):
        return actual.keys() == expected.keys() and all(nearly_equal(actual[k], expected[k]) for k in actual)
    if type(expected) is float and type(actual) in (int, float):
        return is_rounding(actual, expected)
    return isinstance(actual, bool) == isinstance(expected, bool) and actual == expected


def accepted(accept: Callable[..., Any], args: Any, actual: Any, expected: Any) -> bool:
    if is_reserved(actual) or is_reserved(expected):
        return equal(actual, expected)
    return outcome(lambda *values: bool(accept(*values)), [args, actual, expected]) is True
