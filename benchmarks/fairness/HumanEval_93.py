"""Model-written from the prompt of HumanEval/93 alone."""

from string import ascii_letters


def solve(message):
    return message.swapcase().translate(str.maketrans("aeiouAEIOU", "cgkqwCGKQW"))


def precondition(message):
    return isinstance(message, str) and set(message) <= set(ascii_letters + " ")
