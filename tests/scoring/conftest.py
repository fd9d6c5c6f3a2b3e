import pytest
from support import Project

QUEUE = """
from hypothesis import strategies as st

inputs = st.tuples(st.integers(1, 3))
methods = {"push": st.tuples(st.integers(0, 9)), "pop": st.tuples()}

class Queue:
    def __init__(self, size):
        self.size, self.items = size, []

    def push(self, item):
        if len(self.items) >= self.size:
            raise ValueError("full")
        self.items.append(item)
        return len(self.items), item / 3

    def pop(self):
        return self.items.pop(0) if self.items else None

reference = Queue
"""
LARGEST = """
from hypothesis import strategies as st

inputs = st.tuples(st.lists(st.integers(0, 4), min_size=1, max_size=6))

def accept(args, actual, expected):
    return args[0][actual] == args[0][expected]

def reference(xs):
    return xs.index(max(xs))
"""


@pytest.fixture(scope="session")
def kinds(tmp_path_factory):
    """A workspace with a class of Python values, and a function with an `accept`. Tests must not change it."""
    project = Project(tmp_path_factory.mktemp("kinds"))
    extra = "values: python\ntolerance: 1.0e-6\nobserve: [messages]"
    project.add("queue", QUEUE, {"last": (("pop(0)", "pop()"), ("self.items.pop(0)", "self.items[0]"))}, extra)
    project.add("largest", LARGEST, {"least": (("max(xs)", "min(xs)"), ("max(xs)", "xs[-1]"))})
    project.run("emit", "-j1")
    return project
