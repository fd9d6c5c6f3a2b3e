"""Model-written from the prompt of HumanEval/157 alone."""

import math
from fractions import Fraction


def is_number(value):
    return type(value) is int or (type(value) is float and math.isfinite(value))


def solve(a, b, c):
    short, middle, longest = sorted(Fraction(str(length)) for length in (a, b, c))
    return short**2 + middle**2 == longest**2


def precondition(a, b, c):
    return all(is_number(length) and length > 0 for length in (a, b, c))
