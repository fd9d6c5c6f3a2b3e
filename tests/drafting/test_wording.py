"""What a draft says of its code. Nothing is run here."""

import textwrap
from types import SimpleNamespace

import pytest

from authoring.generation.drafting import causes
from authoring.generation.drafting.proposals import Evidence
from authoring.generation.drafting.prose import Story
from authoring.generation.drafting.symptoms import Symptoms
from authoring.mutation.mutants import written_mutants
from authoring.source.program import Program
from authoring.values.convention import Convention


def function(body):
    return "def solve(a, b):\n" + textwrap.indent(body, "    ") + "\n"


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("return a >= b", "return a > b", "`a > b` does not hold when the two sides are equal"),
        ("return a < b", "return a <= b", "`a <= b` also holds when the two sides are equal"),
        ("return 9 if a > 1 or b else 8", "return 9 if a > 1 else 8", "`a > 1` overlooks a case that depends on `b`."),
        ("if a > 1 and b:\n    f()", "if a > 1:\n    f()", "`a > 1` lacks a further test of `b`."),
        ("return f(a or 5)", "return f(a)", "In `f(a)`, `a` has nothing to fall back on"),
        ("return round(a / b) + 1", "return a / b + 1", "`a / b` is used without being rounded."),
        ("return a.strip() + b", "return a + b", "In `a + b`, `a` is used without being trimmed."),
        ("return a < 10", "return a < 11", "In `a < 11`, the number `11` is off by one."),
        ("return sorted(a, key=b)", "return sorted(a)", "`sorted(a)` does not pass `key`."),
        ("if a < 0:\n    raise E\nreturn b", "return b", "A check is missing before `return b`, so a case that dep"),
        ("a.sort()\nreturn a[0]", "return a[0]", "`sort` is not called on `a` before `return a[0]`."),
        ("while a:\n    f()\n    b += 1", "while a:\n    f()", "An update of `b` is missing after `f()`"),
        ("if a:\n    f()\nelse:\n    g()", "if a:\n    f()", "An `else` is missing after the `if a` block"),
        ("for x in a:\n    f()\nreturn b", "for x in a:\n    f()\n    return b", "`return b` is indented too far"),
    ],
)
def test_an_operator_says_what_its_edit_does_whoever_made_it(right, wrong, cause):
    assert causes.of_patch(function(right), function(wrong)).cause.startswith(cause)


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("if f(a):\n    g()", "if h(b, 3):\n    g()", "The condition with `h(b, 3)` sends some inputs down the wrong"),
        ("a = f(b)\nreturn a", "a = [b, 3]\nreturn a", "`[b, 3]` gives `a` the wrong value for some inputs."),
        ("return a", "a = b ** 2\nreturn a", "`a = b ** 2` should not be there"),
        ("for x in a:\n    b += x\nreturn b", "return b", "A loop is missing before `return b`"),
    ],
)
def test_any_other_mistake_is_described_by_its_role(right, wrong, cause):
    assert causes.of_patch(function(right), function(wrong)).cause.startswith(cause)


def story(right, *edits):
    """The fault makes all the edits, and the attempt only the last."""
    options = written_mutants(right)
    mutants = [next(each for each in options if each.apply(right) == right.replace(*edit)) for edit in edits]
    broken = right
    for edit in edits:
        broken = broken.replace(*edit)
    mechanism = SimpleNamespace(reference=right, program=Program.single(right), convention=Convention())
    attempt = right.replace(*edits[-1])
    return Story(mechanism, broken, attempt, [broken, attempt], mutants)


def test_two_mistakes_are_both_told_and_both_repaired():
    told = story(function("a = abs(a - b)\nreturn a < b"), ("abs(a - b)", "a - b"), ("a < b", "a <= b"))
    prose = told.of_fault([Evidence([1, 2], True, False)])
    assert prose["root_cause"].startswith("There are two mistakes. `a - b` keeps its sign")
    assert "Also, `a <= b` also holds" in prose["root_cause"]
    assert prose["repair"] == "Use `abs(a - b)` in place of `a - b`. Also use `a < b` in place of `a <= b`."
    assert told.name() == "a-two-mistakes"


def test_the_same_mistake_is_told_once_and_a_helper_is_named():
    right = "def _fits(a, b):\n    return a < 9 and b < 7\n\n\n" + function("return _fits(a, b)")
    prose = story(right, ("a < 9", "a <= 9"), ("b < 7", "b <= 7")).of_fault([Evidence([9, 2], True, False)])
    assert prose["root_cause"].startswith("In `_fits`, `a <= 9` also holds")
    assert prose["root_cause"].endswith("The same mistake is made in `b <= 7`.")


@pytest.mark.parametrize(
    ("actual", "expected", "words"),
    [
        (3, 4, "returns a number that is one too low. For example, `solve(1)` returns `3` instead of `4`."),
        ([2, 1], [1, 2], "returns the right items in the wrong order."),
        ("raised KeyError", 0, "`solve(1)` raises `KeyError` instead of returning `0`."),
        (0, "raised ValueError", "`solve(1)` returns `0` instead of raising `ValueError`."),
        ("x" * 200 + "a", "x" * 200 + "b", f"returns `...{'x' * 30}a'` instead of `...{'x' * 30}b'`."),
    ],
)
def test_a_symptom_shows_the_difference(actual, expected, words):
    assert words in Symptoms(Convention()).abstract([Evidence([1], actual, expected)])


def test_a_summary_is_no_more_exact_than_all_the_failures_allow():
    failures = [Evidence([1], 3, 4), Evidence([2], 9, 4)]
    assert (
        Symptoms(Convention()).abstract(failures).startswith("For some inputs, the function returns the wrong number.")
    )


@pytest.mark.parametrize(
    ("actual", "expected", "words"),
    [
        ([None, 1], [None, 2], "after `box = Box(0); box.put(1)`, `box.size()` returns `1` instead of `2`"),
        (
            ["raised KeyError", 0],
            [None, 0],
            "after `box = Box(0)`, `box.put(1)` raises `KeyError`, though it should succeed",
        ),
        ("raised ValueError", [None, 1], "`Box(0)` raises `ValueError`, though it should succeed"),
        ([None, 1], "raised ValueError", "`Box(0)` succeeds, though it should raise `ValueError`"),
    ],
)
def test_a_symptom_of_a_class_names_the_first_call_that_goes_wrong(actual, expected, words):
    calls = [[0], [["put", 1], ["size"]]]
    assert Symptoms(Convention(class_name="Box")).example(Evidence(calls, actual, expected)) == words
