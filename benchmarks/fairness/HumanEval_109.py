"""Model-written from the prompt of HumanEval/109 alone."""


def solve(arr):
    return sum(arr[index - 1] > value for index, value in enumerate(arr)) <= 1


def precondition(arr):
    return isinstance(arr, list) and all(type(item) is int for item in arr) and len(set(arr)) == len(arr)
