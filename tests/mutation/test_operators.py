import textwrap

import pytest

from authoring.mutation.mutants import mutants, written_mutants
from authoring.mutation.operators import DRAFTING_ONLY, OPERATORS
from authoring.source.fingerprint import fingerprint
from authoring.source.text import Source


def function(body):
    return "def f(a, b, c):\n" + textwrap.indent(body, "    ") + "\n"


@pytest.mark.parametrize("operator", [*OPERATORS, *DRAFTING_ONLY], ids=lambda operator: operator.name)
def test_an_operator_turns_its_example_into_the_stated_mutant(operator):
    before, after = map(function, operator.example)
    made = [mutant.apply(before) for mutant in mutants(Source(before), operators=[operator])]
    assert fingerprint(after) in map(fingerprint, made), made


@pytest.mark.parametrize(
    "operator", [each for each in (*OPERATORS, *DRAFTING_ONLY) if each.likelihood > 1], ids=lambda each: each.name
)
def test_an_operator_that_drafts_says_where_its_edit_is_and_what_is_wrong(operator):
    for mutant in mutants(Source(function(operator.example[0])), operators=[operator]):
        assert mutant.title and mutant.cause.endswith(".")
        assert "{new}" in mutant.cause or "{place}" in mutant.cause


@pytest.mark.parametrize(
    ("body", "natural", "unnatural"),
    [
        ("return a * 60 if b < 10 else c", "return a * 60 if b < 11 else c", "return a * 61 if b < 10 else c"),
        ("return a / b + c", "return a // b + c", "return a / b - c"),
        ("return f(a.strip())", "return f(a)", "return a.strip()"),
        ("return min(a, 100)", "return a", "return 100"),
        ("return (a + b) * c", "return a + b * c", "return a * c + b"),
        ("return a.strip('xy') + 'st'", "return a.strip('x') + 'st'", "return a.strip('xy') + 's'"),
        ("return sorted(a) < b", "return sorted(set(a)) < b", "return sorted(a) > b"),
    ],
)
def test_an_operator_tells_the_edits_that_a_person_might_make_from_the_rest(body, natural, unnatural):
    code = function(body)
    made = {fingerprint(each.apply(code)): each.is_natural for each in written_mutants(code)}
    assert (made[fingerprint(function(natural))], made[fingerprint(function(unnatural))]) == (True, False)
