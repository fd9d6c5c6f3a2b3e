"""Model-written from the prompt of HumanEval/59 alone."""

import math


def is_prime(number):
    return number > 1 and all(number % divisor for divisor in range(2, math.isqrt(number) + 1))


def solve(n):
    divisor = 2
    while divisor * divisor <= n:
        if n % divisor:
            divisor += 1
        else:
            n //= divisor
    return n


def precondition(n):
    return type(n) is int and n > 1 and not is_prime(n)
