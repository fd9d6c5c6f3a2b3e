"""What a solver is known to have seen of the right behaviour, beyond the contract."""

import ast
from collections import Counter

from authoring.source.diffs import hunks
from authoring.source.text import syntax_error


def known_program(broken: str, reference: str, candidate: str) -> str:
    """The broken code, with each part of the stored repair that the candidate has made line for line."""
    wrong, right, tried = (ast.unparse(ast.parse(each)).split("\n") for each in (broken, reference, candidate))
    known, due, found = list(wrong), Counter(right), Counter(tried)
    for start, end, new_start, new_end in reversed(hunks(wrong, right, one_by_one=True)):
        if all(found[line] == due[line] for line in (*wrong[start:end], *right[new_start:new_end])):
            known[start:end] = right[new_start:new_end]
    return broken if syntax_error(code := "\n".join(known) + "\n") else code
