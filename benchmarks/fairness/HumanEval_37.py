"""Model-written from the prompt of HumanEval/37 alone."""

import math


def is_number(value):
    return type(value) is int or (type(value) is float and math.isfinite(value))


def is_sortable(values):
    return all(map(is_number, values)) or all(isinstance(value, str) for value in values)


def solve(l):  # noqa: E741
    result = list(l)
    result[::2] = sorted(l[::2])
    return result


def precondition(l):  # noqa: E741
    return isinstance(l, list) and is_sortable(l[::2])
