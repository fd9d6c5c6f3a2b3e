"""Model-written from the prompt of HumanEval/79 alone."""


def solve(decimal):
    return f"db{decimal:b}db"


def precondition(decimal):
    return type(decimal) is int and decimal >= 0
