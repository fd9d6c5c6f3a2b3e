"""Model-written from the prompt of HumanEval/41 alone."""


def solve(n):
    return n * n


def precondition(n):
    return type(n) is int and n >= 0
