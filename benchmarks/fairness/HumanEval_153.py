"""Model-written from the prompt of HumanEval/153 alone."""


def solve(class_name, extensions):
    strongest = max(extensions, key=lambda name: sum(letter.isupper() - letter.islower() for letter in name))
    return f"{class_name}.{strongest}"


def precondition(class_name, extensions):
    return (
        isinstance(class_name, str)
        and isinstance(extensions, list)
        and all(isinstance(item, str) for item in extensions)
        and bool(extensions)
    )
