"""Model-written from the prompt of HumanEval/127 alone."""

import math


def is_prime(number):
    return number > 1 and all(number % divisor for divisor in range(2, math.isqrt(number) + 1))


def solve(interval1, interval2):
    length = min(interval1[1], interval2[1]) - max(interval1[0], interval2[0])
    return "YES" if is_prime(length) else "NO"


def precondition(interval1, interval2):
    return all(
        isinstance(pair, list | tuple)
        and len(pair) == 2
        and all(type(end) is int for end in pair)
        and pair[0] <= pair[1]
        for pair in (interval1, interval2)
    )
