"""Model-written from the prompt of HumanEval/83 alone."""


def solve(n):
    return 1 if n == 1 else 18 * 10 ** (n - 2)


def precondition(n):
    return type(n) is int and n > 0
