"""A Failure Map reproducer. It needs only the Python standard library."""

import io
import json
import sys

N = 1


import math


def solve(n):
    return next((d for d in range(2, math.isqrt(n) + 2) if n % d == 0), None)


import math


def accept(args, actual, expected):
    (n,) = args
    if expected is None or type(actual) is not int:
        return actual == expected
    return 1 < actual < n and math.gcd(n, actual) == actual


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


def accepted(accept, args, actual, expected):
    if is_reserved(actual) or is_reserved(expected):
        return equal(actual, expected)
    return outcome(lambda *values: bool(accept(*values)), [args, actual, expected]) is True


def check(label, args, expected):
    actual = outcome(solve, args)
    passed = accepted(accept, args, actual, expected)
    return {"check": label, "actual": actual, "expected": expected, "passed": passed}


cases = [
    [
        ('fault site root left out #1', [4], 2),
        ('fault site root left out #2', [6], 2),
        ('fault site root left out #3', [25], 5),
        ('fault site root left out #4', [49], 7),
        ('partial repair boundary #1', [2], None),
        ('control #1', [57], 3),
        ('control #2', [58], 2),
        ('control #3', [59], None),
    ],
    [
        ('fault site root left out #1', [4], 2),
        ('fault site root left out #2', [8], 2),
        ('fault site root left out #3', [35], 5),
        ('fault site root left out #4', [49], 7),
        ('partial repair boundary #1', [2], None),
        ('control #1', [37], None),
        ('control #2', [39], 3),
        ('control #3', [51], 3),
    ],
    [
        ('fault site root left out #1', [4], 2),
        ('fault site root left out #2', [15], 3),
        ('fault site root left out #3', [49], 7),
        ('partial repair boundary #1', [2], None),
        ('control #1', [3], None),
        ('control #2', [19], None),
        ('control #3', [58], 2),
        ('control #4', [60], 2),
    ],
    [
        ('fault site root left out #1', [4], 2),
        ('fault site root left out #2', [49], 7),
        ('partial repair boundary #1', [2], None),
        ('control #1', [5], None),
        ('control #2', [7], None),
        ('control #3', [16], 2),
        ('control #4', [33], 3),
        ('control #5', [51], 3),
    ],
    [
        ('fault site root left out #1', [4], 2),
        ('fault site root left out #2', [9], 3),
        ('fault site root left out #3', [49], 7),
        ('partial repair boundary #1', [2], None),
        ('control #1', [27], 3),
        ('control #2', [39], 3),
        ('control #3', [40], 2),
        ('control #4', [59], None),
    ],
]
observations = [check(label, args, expected) for label, args, expected in cases[N - 1]]
passed = all(observation["passed"] for observation in observations)
print(json.dumps({"observations": observations, "passed": passed}, ensure_ascii=False))
raise SystemExit(0 if passed else 1)
