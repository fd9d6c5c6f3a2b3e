"""Model-written from the prompt of HumanEval/23 alone."""


def solve(string):
    return len(string)


def precondition(string):
    return isinstance(string, str)
