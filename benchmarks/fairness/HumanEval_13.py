"""Model-written from the prompt of HumanEval/13 alone."""

import math


def solve(a, b):
    return math.gcd(a, b)


def precondition(a, b):
    return type(a) is int and type(b) is int and (a, b) != (0, 0)
