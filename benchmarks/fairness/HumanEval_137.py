"""Model-written from the prompt of HumanEval/137 alone."""

import math
import re
from fractions import Fraction


def is_number(value):
    return type(value) is int or (type(value) is float and math.isfinite(value))


def solve(a, b):
    left, right = (Fraction(str(value).replace(",", ".")) for value in (a, b))
    if left == right:
        return None
    return a if left > right else b


def precondition(a, b):
    return all(
        is_number(value) or (isinstance(value, str) and re.fullmatch(r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)", value))
        for value in (a, b)
    )
