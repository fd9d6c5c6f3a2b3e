"""Docstrings, doctests and manuals, as harvest reads them."""

import ast
from fractions import Fraction

import pytest

from authoring.generation.harvesting.finding import describing, manuals
from authoring.generation.harvesting.finding.markup import plain
from authoring.generation.harvesting.finding.screening import screen_calls
from authoring.generation.harvesting.modelling.outputs import is_same_output
from authoring.generation.harvesting.targets import Unfit


@pytest.mark.parametrize(
    ("marked", "text"),
    [
        ("A :class:`~a.b.Span` or ``None``, as in :pep:`440`.", "A `Span` or `None`, as in PEP 440."),
        ("See `the spec <https://x.example>`_ and :func:`that <a.b>`.", "See the spec and that."),
        (
            "Cut.\n\n:param int n: how many\n:type n: int\n:returns: the rest\n:raises ValueError: if negative",
            "Cut.\n\nn: how many\nReturns: the rest\nRaises ValueError: if negative",
        ),
        ("Cut.\n\n.. versionadded:: 2.0\n   It is new.\n\nSafely.", "Cut.\n\nSafely."),
        ("Cut.\n\n.. note:: Not in place.", "Cut.\n\nNote: Not in place."),
        ("As in::\n\n    a - b", "As in:\n\n    a - b"),
        ("Cut.\n\nReturns\n-------\nint", "Cut.\n\nReturns:\nint"),
        ("Cut.\n\n```pycon\n>>> f('``a``')  # doctest: +ELLIPSIS\n1\n```", "Cut.\n\n>>> f('``a``')\n1"),
    ],
)
def test_markup_becomes_plain_text(marked, text):
    assert plain(marked) == text


@pytest.mark.parametrize(
    ("text", "examples"),
    [
        ("```\n>>> f(1)\n2\n```", [("f(1)", "2\n")]),
        (">>> f(x)  # doctest: +SKIP\n1\n>>> f(2)\n3", [("f(2)", "3\n")]),
        (">>> f(1)  # doctest: +FLOAT_CMP\n0.5", [("f(1)", "0.5\n")]),
        ("  >>> f(1)\n 2\n  >>> f(2)\n  3", [("f(1)", None), ("f(2)", "3\n")]),
        (">>> f(1)\n7  # may vary", [("f(1)", None)]),
        (">>> print f(1)\n2\n>>> f(date.today())\n1", []),
    ],
)
def test_one_odd_doctest_costs_only_itself(text, examples):
    assert [(each.shown, each.output) for each in describing.examples_in(text)] == examples


@pytest.mark.parametrize(
    ("wanted", "value", "flags", "is_same"),
    [
        ("{2, 1}", {1, 2}, (), True),
        ("u'a'", "a", (), True),
        ("[u'a', ...]", ["a", "b"], (), True),
        ('"a"', "a", (), True),
        ("Fraction(2, 4)", Fraction(1, 2), (), True),
        ("0.3", 0.1 + 0.2, (), True),
        ("np.float64(1.5)", 1.5, (), True),
        ("0.33333333", 1 / 3, (), True),
        ("0.33", 1 / 3, ("NUMBER",), True),
        ("0.33", 1 / 3, (), False),
        ("[1, 2]", (1, 2), (), False),
        ("[1, 2]", [2, 1], (), False),
        ("[1]", [True], (), False),
    ],
)
def test_an_equal_value_may_print_otherwise(wanted, value, flags, is_same):
    assert is_same_output(f"{wanted}\n", f"{value!r}\n", [value], {"Fraction": Fraction}, flags) is is_same


@pytest.mark.parametrize(
    ("path", "page"),
    [
        ("docs/api.rst", ".. function:: pkg.cut(n)\n   :noindex:\n\n   Cuts it short.\n\nOther text.\n"),
        (
            "docs/api.rst",
            "\ufeff``cut``\r\n-------\r\n\r\nCuts it short.\r\n\r\nUsage notes\r\n-----------\r\nMore.\r\n",
        ),
        ("README.md", "# Some tools\n\n## `cut(n)`\n\nCuts it short.\n\n## Other things\n\nMore."),
    ],
)
def test_a_project_s_docs_describe_a_definition(path, page):
    assert manuals.Manual({path: page.encode(), "CHANGELOG.md": b"## cut\nIs faster.\n"}).entries == {
        "cut": "Cuts it short."
    }


@pytest.mark.parametrize(
    ("body", "is_impure"),
    [
        ("with open(n) as file: return file.read()", True),
        ("return time.time() - n", True),
        ("return n + os.SEEK_END + len(os.name)", False),
        ("return n or time.time()", False),
        ("if n: return n\n return open('x')", False),
        ("open = len\n return open(n)", False),
    ],
)
def test_only_a_call_that_every_run_makes_is_screened_out(body, is_impure):
    tree = ast.parse(f"import os, time\ndef f(n):\n {body}")
    try:
        screen_calls(tree.body[1], describing.Index(tree).imported)
    except Unfit:
        assert is_impure
    else:
        assert not is_impure
