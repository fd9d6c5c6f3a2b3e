"""The shapes that real programs have, mined, emitted and scored."""

import json
import textwrap

import pytest
from support import Project

import authoring

MECHANISMS = {
    "hang": (
        """
        inputs = st.tuples(st.integers(0, 10**6))
        def valid(n): return 0 <= n <= 10**6
        def reference(n):
            count = 0
            while n:
                print("at", n)
                n &= n - 1
                count += 1
            return count
        """,
        {"xor": (("&=", "^="), ("n &= n - 1", "n >>= 1")), "quiet": (("= 0", "= n > 99"), ("+= 1", "= 1"))},
    ),
    "recursion": (
        """
        inputs = st.tuples(st.integers(0, 999), st.integers(0, 999))
        def valid(a, b): return 0 <= a <= 999 and 0 <= b <= 999
        def reference(a, b):
            return a if b == 0 else reference(b, a % b)
        """,
        {"order": (("(b, a % b)", "(a % b, b)"), ("b == 0", "b <= 1"))},
    ),
    "generator": (
        """
        inputs = st.tuples(st.lists(st.integers(0, 9), max_size=6))
        def reference(stack):
            if len(stack) == 6:
                raise ValueError("full")
            while stack:
                yield stack.pop(), len(stack)
        """,
        {"end": (("pop()", "pop(0)"), ("stack.pop(), len(stack)", "{stack.pop()}"))},
    ),
    "tolerance": (
        """
        inputs = st.tuples(st.floats(1, 1000))
        def valid(x): return 1 <= x <= 1000
        def accept(args, actual, expected): return abs(actual - expected) < 1e-3
        def reference(x):
            guess = x
            while abs(guess * guess - x) > 1e-6:
                guess = (guess + x / guess) / 2
            return guess
        """,
        {"loose": (("1e-6", "1"), ("abs(guess * guess - x) > 1e-6", "guess * guess - x > x / 100"))},
    ),
    "hostile": (
        """
        import ctypes
        inputs = st.tuples(st.integers(0, 40))
        def valid(n): return 0 <= n <= 40
        def reference(n):
            if n > 50:
                ctypes.string_at(0)
            if n > 60:
                return sum(range(10**12))
            text = "ab"
            while len(text) < n:
                text += text
            return len(text)
        """,
        {"edge": (("< n", "<= n"), ("n > 50", "n == 7 or n == 9 and 1 // 0 or n > 50"))},
    ),
    "slow": (
        """
        inputs = st.tuples(st.integers(0, 3000))
        def valid(n): return 0 <= n <= 3000
        def reference(n):
            return n * (n + 1) // 2
        def broken(n):
            total = 0
            for each in range(n):
                total += each
            return total
        def attempt(n):
            return n * n // 2
        """,
        {"short": ("broken", "attempt")},
    ),
}


@pytest.fixture(scope="module")
def shapes(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("shapes"))
    for name, (model, faults) in MECHANISMS.items():
        text = "from hypothesis import strategies as st\n" + textwrap.dedent(model)
        project.add(name, text, faults, extra="steps: 2000" if name == "slow" else "")
    project.run("emit")
    return project


def actuals(project, family, stage):
    records = project.records(family)
    return [seen["actual"] for record in records for seen in record["verification"][stage]["observations"]]


def test_variants_are_full_where_nearly_every_input_hangs(shapes):
    assert [record["checks"] for record in shapes.records("hang/xor")] == [8] * 5


def test_every_shape_makes_cases_that_verify_and_score(shapes):
    assert len(shapes.records()) == 35
    shapes.run("verify")
    for record in shapes.records()[::5]:
        assert authoring.score(record, record["implementations"]["fixed"]["source"]).repaired


def test_a_hang_is_cut_off_and_only_its_fault_has_the_guard(shapes):
    assert "did not return" in actuals(shapes, "hang/xor", "broken")
    for family, guarded in (("hang/xor", True), ("hang/quiet", False), ("recursion/order", False)):
        scripts = [each["source"] for record in shapes.records(family) for each in record["implementations"].values()]
        assert {"settrace" in script for script in scripts} == {guarded}


def test_reserved_results_come_from_recursion_raising_and_sets(shapes):
    assert "raised RecursionError" in actuals(shapes, "recursion/order", "broken")
    assert "raised ValueError" in actuals(shapes, "generator/end", "fixed")
    assert "returned non-JSON" in actuals(shapes, "generator/end", "attempt")


def test_returning_a_reserved_text_is_not_raising(shapes):
    record = shapes.records("generator/end")[0]
    source = "def solve(s): return 'raised ValueError' if len(s) == 6 else [[s[i], i] for i in range(len(s))][::-1]"
    assert not authoring.score(record, source).repaired
    assert authoring.score(record, source.replace("'raised ValueError'", "int('x')")).repaired


def test_accept_decides_in_the_harness(shapes):
    record = shapes.records("tolerance/loose")[0]
    assert authoring.score(record, "def solve(x): return x ** 0.5").repaired
    assert authoring.score(record, "def solve(x): return x ** 0.5 + 0.01").verdict == "failed"
    assert authoring.score(record, "def solve(x): return 'text'").verdict == "failed"


def test_an_input_that_crashes_a_stage_or_nears_the_step_limit_is_not_used(shapes):
    def inputs(name, fault):
        saved = json.loads(shapes.read(f"mechanisms/{name}/fixtures.json"))
        return [row["args"][0] for row in saved["faults"][fault]["inputs"]]

    assert 7 not in inputs("hostile", "edge")
    assert max(inputs("slow", "short")) <= 100
