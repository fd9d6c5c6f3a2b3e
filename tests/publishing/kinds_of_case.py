"""A small mechanism for each kind of program and of result that an export must carry."""

HEAD = """
from hypothesis import strategies as st
inputs = st.tuples(st.lists(st.integers(0, 9), max_size=5))
def valid(xs):
    return len(xs) <= 5 and all(0 <= x <= 9 for x in xs)
"""
# Each has a reference, the text that the fault replaces, and its broken and attempted replacements.
KINDS = {
    "helpers": (
        '''
import json, math
from dataclasses import dataclass
SCALE = 7
@dataclass
class Box:
    size: int
MARK = r"""a\b
  c"""
calls = 0
def equal(box):
    global calls
    calls += 1
    return math.ceil(box.size * SCALE / 2)
def reference(xs):
    yield from ((equal(Box(x)), json.dumps(x), "é☃", MARK) for x in xs)
''',
        *("SCALE = 7", "SCALE = 6", "SCALE = 8"),
    ),
    "recursive": (
        """
def traced(function):
    return lambda xs: function(xs)
@traced
def reference(xs):
    return xs.pop() * 3 + reference(xs) if xs else 0
""",
        *("* 3", "* 2", "* 4"),
    ),
    "judged": (
        """
from math import isclose
def accept(args, actual, expected):
    return isclose(actual, expected, abs_tol=0.01)
def reference(xs, extra=0):
    return sum(xs) / len(xs) + extra
""",
        *("extra=0", "extra=1", "extra=2"),
    ),
    "hanging": (
        """
def reference(xs):
    left, turns = sum(xs), 0
    while left > 0:
        left, turns = left - 2, turns + 1
    return turns
""",
        *("left > 0", "left != 0", "left > 1"),
    ),
}
COMBINED_FAULTS = {
    "free-period": (("days - 14", "days - 13"), ("days - 14", "days - 15")),
    "cap": (("500,", "700,"), ("500,", "600,")),
}
NAMES = [*KINDS, "combined"]


def add_every_kind(project):
    """Each mechanism is open, and has a fault named `fault`."""
    for name, (code, old, broken, attempt) in KINDS.items():
        project.add(name, HEAD + code, {"fault": ((old, broken), (old, attempt))}, "repair_access: open")
    project.add("combined", faults=COMBINED_FAULTS, extra="repair_access: open")
    spec = "mechanisms/combined/mechanism.yaml"
    project.write(spec, project.read(spec) + "  fault:\n    combine: [free-period, cap]\n")
    spec = "mechanisms/helpers/mechanism.yaml"
    project.write(spec, project.read(spec).replace("Apply the rule.", 'Use """, \\N and é, as "typed"'))
    project.write(spec, project.read(spec).replace("category: Rules", 'category: "Tab\\t\\"😀\\\\"'))
