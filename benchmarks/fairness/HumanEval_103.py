"""Model-written from the prompt of HumanEval/103 alone."""

from fractions import Fraction


def solve(n, m):
    # Halves go to the even neighbour, which agrees with the example of 26.5.
    return -1 if n > m else bin(round(Fraction(n + m, 2)))


def precondition(n, m):
    return type(n) is int and type(m) is int and n > 0 and m > 0
