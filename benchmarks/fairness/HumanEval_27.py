"""Model-written from the prompt of HumanEval/27 alone."""


def solve(string):
    return string.swapcase()


def precondition(string):
    return isinstance(string, str)
