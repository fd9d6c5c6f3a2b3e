"""Model-written from the prompt of HumanEval/45 alone."""

import math


def is_number(value):
    return type(value) is int or (type(value) is float and math.isfinite(value))


def solve(a, h):
    return a * h / 2


def precondition(a, h):
    return all(is_number(length) and length > 0 for length in (a, h))
