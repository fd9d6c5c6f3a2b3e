"""Model-written from the prompt of HumanEval/3 alone."""

from itertools import accumulate


def solve(operations):
    return any(balance < 0 for balance in accumulate(operations))


def precondition(operations):
    return isinstance(operations, list) and all(type(item) is int for item in operations)
