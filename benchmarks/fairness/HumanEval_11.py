"""Model-written from the prompt of HumanEval/11 alone."""


def solve(a, b):
    return "".join("0" if left == right else "1" for left, right in zip(a, b, strict=True))


def precondition(a, b):
    return isinstance(a, str) and isinstance(b, str) and len(a) == len(b) and set(a + b) <= set("01")
