"""Model-written from the prompt of HumanEval/143 alone."""

import math
import re


def is_prime(number):
    return number > 1 and all(number % divisor for divisor in range(2, math.isqrt(number) + 1))


def solve(sentence):
    return " ".join(word for word in sentence.split() if is_prime(len(word)))


def precondition(sentence):
    return (
        isinstance(sentence, str) and len(sentence) <= 100 and bool(re.fullmatch(r"[a-zA-Z]+( [a-zA-Z]+)*", sentence))
    )
