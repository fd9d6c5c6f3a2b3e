"""Model-written from the prompt of HumanEval/47 alone."""

import math
import statistics


def is_number(value):
    return type(value) is int or (type(value) is float and math.isfinite(value))


def solve(l):  # noqa: E741
    # The prompt's second example gives 15.0 for a list whose median is 8.0; this follows the definition.
    return statistics.median(l)


def precondition(l):  # noqa: E741
    return isinstance(l, list) and all(map(is_number, l)) and bool(l)
