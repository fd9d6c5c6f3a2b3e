"""Model-written from the prompt of HumanEval/69 alone."""

from collections import Counter


def solve(lst):
    return max((value for value, frequency in Counter(lst).items() if frequency >= value), default=-1)


def precondition(lst):
    return isinstance(lst, list) and all(type(item) is int for item in lst) and bool(lst) and min(lst) > 0
