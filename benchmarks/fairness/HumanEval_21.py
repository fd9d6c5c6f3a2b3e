"""Model-written from the prompt of HumanEval/21 alone."""

import math


def is_number(value):
    return type(value) is int or (type(value) is float and math.isfinite(value))


def solve(numbers):
    lowest, highest = min(numbers), max(numbers)
    return [(number - lowest) / (highest - lowest) for number in numbers]


def precondition(numbers):
    return isinstance(numbers, list) and all(map(is_number, numbers)) and len(set(numbers)) >= 2
