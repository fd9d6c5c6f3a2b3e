import textwrap

import pytest

from authoring.mutation.mutants import mutants
from authoring.mutation.operators import OPERATORS
from authoring.source.fingerprint import fingerprint
from authoring.source.text import Source


def function(body):
    return "def f(a, b, c):\n" + textwrap.indent(body, "    ") + "\n"


@pytest.mark.parametrize("operator", OPERATORS, ids=lambda operator: operator.name)
def test_an_operator_turns_its_example_into_the_stated_mutant(operator):
    before, after = map(function, operator.example)
    made = [mutant.apply(before) for mutant in mutants(Source(before), operators=[operator])]
    assert fingerprint(after) in map(fingerprint, made), made
