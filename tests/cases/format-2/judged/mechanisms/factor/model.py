import math

from hypothesis import strategies as st

inputs = st.tuples(st.integers(2, 60))


def reference(n):
    return next((d for d in range(2, math.isqrt(n) + 1) if n % d == 0), None)


def accept(args, actual, expected):
    (n,) = args
    if expected is None or type(actual) is not int:
        return actual == expected
    return 1 < actual < n and math.gcd(n, actual) == actual
