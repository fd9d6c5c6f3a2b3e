import json
import textwrap

import pytest

from benchmarks import suite
from benchmarks.held_out import CHANGES, OPERATORS, Operator
from benchmarks.trees import normalised, replacements
from benchmarks.trials import Oracle, try_programs
from benchmarks.written_programs import written_programs
from benchmarks.wrong_programs import unseen_mutants


def function(body: str) -> str:
    return normalised(f"def solve(a, b):\n{textwrap.indent(body, '    ')}")


def loaded(name):
    return suite.load(suite.FOLDERS[name].parent.parent, name)


@pytest.mark.parametrize("operator", OPERATORS, ids=lambda operator: operator.name)
def test_a_held_out_operator_makes_its_example(operator: Operator) -> None:
    assert function(operator.after) in replacements(function(operator.before), operator.change)


def test_a_mutant_that_the_miner_also_makes_is_dropped() -> None:
    found = unseen_mutants(function("return a + 1"), CHANGES)
    assert function("return a + 10") in found
    assert function("return a + 2") not in found
    assert function("return a + 1") not in found


def test_stars_slices_and_f_strings_are_mutated_around() -> None:
    code = function("a.append(*b)\na[1:] = divmod(*b)\nreturn max(*a), f'{b * 14:>{a}}'")
    assert code.replace("14", "28") in [each for change in CHANGES for each in replacements(code, change)]


def test_a_trial_tells_right_from_wrong_and_which_checks_catch_what() -> None:
    mechanism = loaded("century-leap-year")
    ordinary, century, accident = map(json.dumps, ([2024, 2, 28, 1], [1900, 2, 28, 1], [2024, 2, None, 1]))
    reference = mechanism.reference
    programs = [
        reference,
        reference.replace("day += days", "day = (day or 0) + days"),
        "def solve(:",
        reference.replace("year % 100 != 0", "True"),
        "def solve(*args):\n    while True: pass",
    ]
    found = try_programs(mechanism, programs, Oracle([accident, ordinary, century]), [[ordinary], [century]])
    assert found[:3] == [None] * 3
    assert found[3] == (century, [1900, 2, 29], [False, True])
    assert found[4].caught == [True, True]


@pytest.mark.parametrize("name", suite.SET_ASIDE)
def test_valid_witnesses_refute_the_wrong_repairs_and_no_correct_one(name: str) -> None:
    written = written_programs(name)
    found = try_programs(loaded(name), [*written.correct, *written.wrong], Oracle([], written.witnesses))
    assert [bool(wrong) for wrong in found] == [False] * 2 + [True] * 6
