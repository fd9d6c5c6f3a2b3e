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
FORMAT_2_KINDS = {
    "instances": (
        """
from dataclasses import dataclass
from fractions import Fraction
@dataclass
class Box:
    size: int
inputs = st.tuples(st.builds(Box, st.integers(0, 50)), st.integers(1, 9))
SHARES = 3
def reference(box, *, parts=SHARES):
    return (Box(box.size + 1), {Fraction(box.size, parts)}) if isinstance(box, Box) else None
""",
        *("size + 1", "size + 2", "size + 3"),
        "values: python",
    ),
    "in-place": (
        """
inputs = st.tuples(st.lists(st.integers(0, 9), max_size=5))
def reference(xs):
    xs.append(sum(xs) / 3)
""",
        *("/ 3", "/ 2", "/ 4"),
        "observe: [arguments]\ntolerance: 1.0e-9",
    ),
    "tally": (
        """
START = 0
class Tally:
    total = START
    def __init__(self, step):
        self.step = step
    def add(self, count):
        self.total += count * self.step
        return self.total
reference = Tally
inputs = st.tuples(st.integers(1, 5))
methods = {"add": st.tuples(st.integers(0, 9))}
""",
        *("total += count", "total = count", "total -= count"),
        "",
    ),
}
COMBINED_FAULTS = {
    "free-period": (("days - 14", "days - 13"), ("days - 14", "days - 15")),
    "cap": (("500,", "700,"), ("500,", "600,")),
}
NAMES = [*KINDS, *FORMAT_2_KINDS, "combined"]


def add_every_kind(project):
    """Each mechanism is open, and has a fault named `fault`."""
    for name, (code, old, broken, attempt) in KINDS.items():
        project.add(name, HEAD + code, {"fault": ((old, broken), (old, attempt))}, "repair_access: open")
    for name, (code, old, broken, attempt, keys) in FORMAT_2_KINDS.items():
        model = "from hypothesis import strategies as st" + code
        project.add(name, model, {"fault": ((old, broken), (old, attempt))}, f"repair_access: open\n{keys}")
    project.add("combined", faults=COMBINED_FAULTS, extra="repair_access: open")
    spec = "mechanisms/combined/mechanism.yaml"
    project.write(spec, project.read(spec) + "  fault:\n    combine: [free-period, cap]\n")
    spec = "mechanisms/helpers/mechanism.yaml"
    project.write(spec, project.read(spec).replace("Apply the rule.", 'Use """, \\N and é, as "typed"'))
    project.write(spec, project.read(spec).replace("category: Rules", 'category: "Tab\\t\\"😀\\\\"'))
