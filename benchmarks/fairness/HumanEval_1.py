"""Model-written from the prompt of HumanEval/1 alone."""

from itertools import accumulate


def is_balanced(text):
    depths = list(accumulate((1 if bracket == "(" else -1 for bracket in text), initial=0))
    return min(depths) == 0 and depths[-1] == 0


def solve(paren_string):
    groups, current, depth = [], "", 0
    for character in paren_string.replace(" ", ""):
        current += character
        depth += 1 if character == "(" else -1
        if depth == 0:
            groups.append(current)
            current = ""
    return groups


def precondition(paren_string):
    return (
        isinstance(paren_string, str) and set(paren_string) <= set("() ") and is_balanced(paren_string.replace(" ", ""))
    )
