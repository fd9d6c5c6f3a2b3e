"""Model-written from the prompt of HumanEval/141 alone."""

import re


def solve(file_name):
    well_formed = re.fullmatch(r"[a-zA-Z][^.]*\.(txt|exe|dll)", file_name)
    return "Yes" if well_formed and len(re.findall(r"[0-9]", file_name)) <= 3 else "No"


def precondition(file_name):
    return isinstance(file_name, str)
