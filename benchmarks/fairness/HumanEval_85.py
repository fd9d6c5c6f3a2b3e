"""Model-written from the prompt of HumanEval/85 alone."""


def solve(lst):
    return sum(value for value in lst[1::2] if value % 2 == 0)


def precondition(lst):
    return isinstance(lst, list) and all(type(item) is int for item in lst) and bool(lst)
