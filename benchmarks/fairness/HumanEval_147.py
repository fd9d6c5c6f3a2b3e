"""Model-written from the prompt of HumanEval/147 alone."""

import math


def solve(n):
    # a[i] is 0 modulo 3 when i is 2 modulo 3, and 1 otherwise, so a triple must have equal residues.
    multiples = (n + 1) // 3
    return math.comb(multiples, 3) + math.comb(n - multiples, 3)


def precondition(n):
    return type(n) is int and n > 0
