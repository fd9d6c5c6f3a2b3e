"""Model-written from the prompt of HumanEval/113 alone."""


def solve(lst):
    template = "the number of odd elements in the string i of the input."
    return [template.replace("i", str(sum(digit in "13579" for digit in digits))) for digits in lst]


def precondition(lst):
    return (
        isinstance(lst, list) and all(isinstance(item, str) for item in lst) and set("".join(lst)) <= set("0123456789")
    )
