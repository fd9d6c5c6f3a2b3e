"""Model-written from the prompt of HumanEval/123 alone."""


def solve(n):
    odd_terms = [1]
    while n != 1:
        if n % 2:
            odd_terms.append(n)
        n = 3 * n + 1 if n % 2 else n // 2
    return sorted(odd_terms)


def precondition(n):
    return type(n) is int and n > 0
