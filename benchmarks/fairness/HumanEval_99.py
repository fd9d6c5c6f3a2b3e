"""Model-written from the prompt of HumanEval/99 alone."""

import math
import re
from fractions import Fraction


def solve(value):
    number = Fraction(value)
    magnitude = math.floor(abs(number) + Fraction(1, 2))
    return -magnitude if number < 0 else magnitude


def precondition(value):
    return isinstance(value, str) and bool(
        re.fullmatch(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]{1,2})?", value)
    )
