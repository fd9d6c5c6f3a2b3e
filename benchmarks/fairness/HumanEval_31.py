"""Model-written from the prompt of HumanEval/31 alone."""

import math


def is_prime(number):
    return number > 1 and all(number % divisor for divisor in range(2, math.isqrt(number) + 1))


def solve(n):
    return is_prime(n)


def precondition(n):
    return type(n) is int
