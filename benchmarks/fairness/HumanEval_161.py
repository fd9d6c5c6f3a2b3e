"""Model-written from the prompt of HumanEval/161 alone."""


def solve(s):
    if not any(character.isalpha() for character in s):
        return s[::-1]
    return "".join(character.swapcase() if character.isalpha() else character for character in s)


def precondition(s):
    return isinstance(s, str)
