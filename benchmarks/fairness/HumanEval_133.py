"""Model-written from the prompt of HumanEval/133 alone."""

import math


def is_number(value):
    return type(value) is int or (type(value) is float and math.isfinite(value))


def solve(lst):
    return sum(math.ceil(number) ** 2 for number in lst)


def precondition(lst):
    return isinstance(lst, list) and all(map(is_number, lst))
