"""Model-written from the prompt of HumanEval/71 alone."""

import math


def is_number(value):
    return type(value) is int or (type(value) is float and math.isfinite(value))


def solve(a, b, c):
    if a + b <= c or a + c <= b or b + c <= a:
        return -1
    half = (a + b + c) / 2
    return round(math.sqrt(half * (half - a) * (half - b) * (half - c)), 2)


def precondition(a, b, c):
    return all(is_number(length) and length >= 0 for length in (a, b, c))
