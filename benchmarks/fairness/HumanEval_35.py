"""Model-written from the prompt of HumanEval/35 alone."""

import math


def is_number(value):
    return type(value) is int or (type(value) is float and math.isfinite(value))


def is_sortable(values):
    return all(map(is_number, values)) or all(isinstance(value, str) for value in values)


def solve(l):  # noqa: E741
    return max(l)


def precondition(l):  # noqa: E741
    return isinstance(l, list) and bool(l) and is_sortable(l)
