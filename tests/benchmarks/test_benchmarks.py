import ast
import textwrap
from contextlib import suppress

import pytest

from authoring.source.mutants import mutants
from authoring.source.text import Source
from benchmarks import suite
from benchmarks.held_out import OPERATORS, Operator, held_out_mutants
from benchmarks.judging import loaded
from benchmarks.trees import normalised, replacements


def function(body: str) -> str:
    return normalised(f"def solve(a, b):\n{textwrap.indent(body, '    ')}")


@pytest.mark.parametrize("operator", OPERATORS, ids=lambda operator: operator.name)
def test_a_held_out_operator_makes_its_example(operator: Operator) -> None:
    assert function(operator.after) in replacements(function(operator.before), operator.change)


def test_a_mutant_that_selection_also_makes_is_dropped() -> None:
    found = held_out_mutants(function("return a + 1"))
    assert function("return a + 10") in found
    assert function("return a + 2") not in found
    assert function("return a + 1") not in found


@pytest.mark.parametrize("name", ["stableford-points", "csv-fields", "merge-patch"])
def test_held_out_mutants_load_and_share_no_tree_with_selection(name: str) -> None:
    code = suite.load(suite.FOLDERS[name].parent.parent, name).reference
    selection = set()
    for mutant in mutants(Source(code)):
        with suppress(SyntaxError):
            selection.add(ast.dump(ast.parse(mutant.apply(code))))
    found = held_out_mutants(code)
    assert len(found) > 40
    for changed in found:
        assert loaded(changed)
        assert ast.dump(ast.parse(changed)) not in selection
