"""Model-written from the prompt of HumanEval/55 alone."""


def solve(n):
    current, following = 0, 1
    for _ in range(n):
        current, following = following, current + following
    return current


def precondition(n):
    return type(n) is int and n >= 0
