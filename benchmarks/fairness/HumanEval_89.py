"""Model-written from the prompt of HumanEval/89 alone."""

from string import ascii_lowercase


def solve(s):
    return s.translate(str.maketrans(ascii_lowercase, ascii_lowercase[4:] + ascii_lowercase[:4]))


def precondition(s):
    return isinstance(s, str) and set(s) <= set(ascii_lowercase)
