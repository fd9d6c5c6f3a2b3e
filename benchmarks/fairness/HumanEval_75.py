"""Model-written from the prompt of HumanEval/75 alone."""


def solve(a):
    factors, divisor = 0, 2
    while a > 1:
        if a % divisor:
            divisor += 1
        else:
            a //= divisor
            factors += 1
    return factors == 3


def precondition(a):
    return type(a) is int and a < 100
