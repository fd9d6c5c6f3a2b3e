"""Model-written from the prompt of HumanEval/95 alone."""

from collections.abc import Mapping


def solve(dict):
    if not dict or not all(isinstance(key, str) for key in dict):
        return False
    return all(key.islower() for key in dict) or all(key.isupper() for key in dict)


def precondition(dict):
    return isinstance(dict, Mapping)
