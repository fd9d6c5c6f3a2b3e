"""A Failure Map reproducer. It needs only the Python standard library."""

import io
import json
import sys

N = 1


def solve(score):
    return score > 5


class NotJSON(BaseException):
    pass


def unpack(value, depth=0):
    if depth > 100 or (isinstance(value, dict) and not all(isinstance(key, str) for key in value)):
        raise NotJSON
    if isinstance(value, dict):
        return {key: unpack(item, depth + 1) for key, item in value.items()}
    if isinstance(value, (list, tuple)) or hasattr(value, "__next__"):
        return [unpack(item, depth + 1) for item in value]
    return value


def is_reserved(value):
    text = value.replace("returned the text ", "") if isinstance(value, str) else ""
    raised = text.startswith("raised ") and text[7:].isidentifier()
    return raised or text in ("did not return", "returned non-JSON")


def as_result(value):
    try:
        value = json.loads(json.dumps(value, ensure_ascii=False, allow_nan=False).encode())
    except (TypeError, ValueError):
        return "returned non-JSON"
    return "returned the text " + value if is_reserved(value) else value


def outcome(function, args):
    streams = sys.stdout, sys.stderr
    sys.stdout = sys.stderr = io.StringIO()
    try:
        return as_result(unpack(function(*json.loads(json.dumps(args)))))
    except NotJSON:
        return "returned non-JSON"
    except BaseException as error:
        return "raised " + type(error).__name__
    finally:
        sys.stdout, sys.stderr = streams


def equal(actual, expected):
    if isinstance(actual, list) and isinstance(expected, list):
        return len(actual) == len(expected) and all(map(equal, actual, expected))
    if isinstance(actual, dict) and isinstance(expected, dict):
        return actual.keys() == expected.keys() and all(
            equal(actual[k], expected[k]) for k in actual
        )
    return isinstance(actual, bool) == isinstance(expected, bool) and actual == expected


def check(label, args, expected):
    actual = outcome(solve, args)
    passed = equal(actual, expected)
    return {"check": label, "actual": actual, "expected": expected, "passed": passed}


cases = [
    [
        ('the lowest score', [0], False),
        ('fault site exact mark #1', [5], True),
        ('partial repair boundary #1', [4], False),
        ('control #1', [9], True),
    ],
    [
        ('the lowest score', [0], False),
        ('fault site exact mark #1', [5], True),
        ('partial repair boundary #1', [4], False),
        ('control #1', [8], True),
    ],
    [
        ('the lowest score', [0], False),
        ('fault site exact mark #1', [5], True),
        ('partial repair boundary #1', [4], False),
        ('control #1', [7], True),
    ],
    [
        ('the lowest score', [0], False),
        ('fault site exact mark #1', [5], True),
        ('partial repair boundary #1', [4], False),
        ('control #1', [6], True),
    ],
    [
        ('the lowest score', [0], False),
        ('fault site exact mark #1', [5], True),
        ('partial repair boundary #1', [4], False),
        ('control #1', [3], False),
    ],
]
observations = [check(label, args, expected) for label, args, expected in cases[N - 1]]
passed = all(observation["passed"] for observation in observations)
print(json.dumps({"observations": observations, "passed": passed}, ensure_ascii=False))
raise SystemExit(0 if passed else 1)
