"""Model-written from the prompt of HumanEval/65 alone."""


def solve(x, shift):
    digits = str(x)
    if shift > len(digits):
        return digits[::-1]
    cut = len(digits) - shift
    return digits[cut:] + digits[:cut]


def precondition(x, shift):
    return type(x) is int and type(shift) is int and x >= 0 and shift >= 0
