"""Model-written from the prompt of HumanEval/119 alone."""

from itertools import accumulate


def is_balanced(text):
    depths = list(accumulate((1 if bracket == "(" else -1 for bracket in text), initial=0))
    return min(depths) == 0 and depths[-1] == 0


def solve(lst):
    first, second = lst
    return "Yes" if is_balanced(first + second) or is_balanced(second + first) else "No"


def precondition(lst):
    return (
        isinstance(lst, list)
        and all(isinstance(item, str) for item in lst)
        and len(lst) == 2
        and set("".join(lst)) <= set("()")
    )
