"""Model-written from the prompt of HumanEval/105 alone."""


def solve(arr):
    names = ["One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine"]
    return [names[value - 1] for value in sorted(arr, reverse=True) if 1 <= value <= 9]


def precondition(arr):
    return isinstance(arr, list) and all(type(item) is int for item in arr)
