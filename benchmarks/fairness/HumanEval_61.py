"""Model-written from the prompt of HumanEval/61 alone."""

from itertools import accumulate


def is_balanced(text):
    depths = list(accumulate((1 if bracket == "(" else -1 for bracket in text), initial=0))
    return min(depths) == 0 and depths[-1] == 0


def solve(brackets):
    return is_balanced(brackets)


def precondition(brackets):
    return isinstance(brackets, str) and set(brackets) <= set("()")
