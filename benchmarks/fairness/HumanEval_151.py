"""Model-written from the prompt of HumanEval/151 alone."""

import math


def is_number(value):
    return type(value) is int or (type(value) is float and math.isfinite(value))


def solve(lst):
    # A float such as 3.0 is taken not to be an integer.
    return sum(number**2 for number in lst if isinstance(number, int) and number > 0 and number % 2)


def precondition(lst):
    return isinstance(lst, list) and all(map(is_number, lst))
