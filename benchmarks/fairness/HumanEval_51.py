"""Model-written from the prompt of HumanEval/51 alone."""


def solve(text):
    return "".join(character for character in text if character not in "aeiouAEIOU")


def precondition(text):
    return isinstance(text, str)
