"""Model-written from the prompt of HumanEval/117 alone."""

from string import ascii_letters


def solve(s, n):
    return [word for word in s.split() if sum(letter not in "aeiou" for letter in word.lower()) == n]


def precondition(s, n):
    return isinstance(s, str) and set(s) <= set(ascii_letters + " ") and type(n) is int and n >= 0
