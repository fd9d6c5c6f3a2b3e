"""Model-written from the prompt of HumanEval/7 alone."""


def solve(strings, substring):
    return [string for string in strings if substring in string]


def precondition(strings, substring):
    return isinstance(strings, list) and all(isinstance(item, str) for item in strings) and isinstance(substring, str)
