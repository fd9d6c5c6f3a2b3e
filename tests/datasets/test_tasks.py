"""Datasets as they are published, and what a task's own tests show."""

import json

import pytest
from targets import targets_in

from authoring.generation.harvesting.converting import modelled
from authoring.generation.harvesting.targets import Cause, Unfit

FEE = "def fee(days, rate):\n    return max(0, days - 14) * rate\n"
TESTS = ["assert fee(20, 25) == 150", "assert fee(3, 10) == 0"]
MBPP = {"task_id": 1, "prompt": "Charge for each late day.", "code": FEE, "test_imports": [], "test_list": TESTS}
PLUS = {
    "task_id": "Mbpp/1",
    "prompt": f'"""\nCharge for each late day.\n{TESTS[0]}\n"""\n',
    "entry_point": "fee",
    "canonical_solution": FEE,
    "base_input": [[20, 25]],
    "plus_input": [[400, 3]],
    "contract": '\n  assert days % 5 != 1, "invalid inputs" # $_CONTRACT_$\n',
    "assertion": "\n".join(TESTS),
}


def target_of(folder, row):
    (folder / "tasks.json").write_text(json.dumps([row], indent=1))
    [target] = targets_in(folder / "tasks.json")
    return target


def names_of(target):
    names = {}
    exec(target.code + modelled(target).inputs, names)
    return names


def test_parquet_gives_the_same_task_as_a_json_array(tmp_path):
    pyarrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    parquet.write_table(pyarrow.Table.from_pylist([MBPP]), tmp_path / "tasks.parquet")
    assert targets_in(tmp_path / "tasks.parquet") == [target_of(tmp_path, MBPP)]


def test_evalplus_gives_a_precondition_and_more_inputs(tmp_path):
    names = names_of(target_of(tmp_path, PLUS))
    assert [names["valid"](days, 10) for days in (20, 21, 399)] == [True, False, True]
    assert (400, 3) in names["recorded"]


def test_a_task_s_inputs_stay_within_its_text_and_tests(tmp_path):
    code = "def gap(xs):\n    if len(xs) < 2: return 0\n    if xs[0] > 5000: raise KeyError\n    return xs[-1] - xs[0]"
    names = names_of(target_of(tmp_path, MBPP | {"code": code, "test_list": ["assert gap([1, 3, 8]) == 7"]}))
    assert [names["valid"](xs) for xs in ([2, 4], [2], [6000, 6001])] == [True, False, False]


@pytest.mark.parametrize("stuck", ["[0] * 10**11", "__import__('os')._exit(1)"], ids=["memory", "crash"])
def test_one_runaway_assertion_costs_only_itself(tmp_path, stuck):
    test = f"def check(f):\n    assert f(20, 25) == 150\n    assert {stuck}\n    assert f(15, 7) == 7\n"
    row = {"task_id": "T/1", "entry_point": "fee", "prompt": 'def fee(days, rate):\n    """The late fee."""\n'}
    target = target_of(tmp_path, row | {"canonical_solution": FEE.partition("\n")[2], "test": test})
    assert modelled(target).examples == [([20, 25], 150), ([15, 7], 7)]


def test_a_solution_that_fails_its_tests_is_skipped(tmp_path):
    with pytest.raises(Unfit) as caught:
        modelled(target_of(tmp_path, MBPP | {"test_list": [*TESTS, "assert fee(15, 7) == 8"]}))
    assert caught.value.skip.cause is Cause.FAILS_TESTS and "fee(15, 7) == 8" in caught.value.skip.detail


def test_a_test_that_strays_from_the_text_is_a_check_but_widens_no_input(tmp_path):
    row = MBPP | {"prompt": "Given two positive integers, the fee.", "test_list": [*TESTS, "assert fee(20, -1) == -6"]}
    names = names_of(target_of(tmp_path, row))
    assert (20, -1) in names["recorded"] and not names["valid"](21, -1)
