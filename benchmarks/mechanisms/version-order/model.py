import re

from hypothesis import strategies as st

VERSION = re.compile(r"(\d+)\.(\d+)\.(\d+)(?:-([a-z0-9.]+))?")
NUMBER = "(0|[1-9][0-9]{0,2})"
IDENTIFIER = f"({NUMBER}|[a-z]{{1,5}})"
WELL_FORMED = rf"{NUMBER}\.{NUMBER}\.{NUMBER}(-{IDENTIFIER}(\.{IDENTIFIER}){{0,2}})?"

versions = st.from_regex(WELL_FORMED, fullmatch=True)
inputs = st.tuples(versions, versions)


def valid(left, right):
    return bool(re.fullmatch(WELL_FORMED, left) and re.fullmatch(WELL_FORMED, right))


def precedence(version):
    major, minor, patch, tag = VERSION.fullmatch(version).groups()
    numbers = [int(major), int(minor), int(patch)]
    if tag is None:
        return numbers, 1, []
    return numbers, 0, [(0, int(part), "") if part.isdigit() else (1, 0, part) for part in tag.split(".")]


def reference(left, right):
    first, second = precedence(left), precedence(right)
    if first == second:
        return 0
    return -1 if first < second else 1
