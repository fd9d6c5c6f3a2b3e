import pytest

from authoring.source.edits import Edit, EditError, Editor
from authoring.source.formatting import formatted
from authoring.source.module import Module
from authoring.spec.stages import Model

MODEL = Model('''
from math import ceil, floor

inputs = None
RATE: float = 0.50  # not 0.75


def unrelated(days):
    return days - 14


def late(days: float):
    """Gives days - 14, or 0."""
    return max(0, days - 14)  # days - 14


def note(log, fee):
    log.append(fee)


def reference(days):
    log = []
    fee = floor(late(days) * RATE)
    if fee > 5:  # the cap
        # a comment between

        fee = 5
    note(log, fee)
    return [float(fee), *log]
''')


def results(*edits):
    namespace = {}
    exec(formatted(MODEL.edited_stage([Edit(*edit) for edit in edits])), namespace)
    return [namespace["solve"](days) for days in (17, 40)]


def fees(*edits):
    return [result[0] for result in results(*edits)]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        pytest.param("days - 14", "days - 13", [2, 5], id="also in a comment, a docstring and another function"),
        pytest.param("0.50", "1.0", [3, 5], id="in a constant"),
        pytest.param("floor", "ceil", [2, 5], id="also in an import"),
        pytest.param("ceil, floor", "ceil as floor", [2, 5], id="only in an import"),
        pytest.param("float", "str", ["1", "5"], id="also in annotations"),
        pytest.param("late(days) *", "unrelated(days + 2) *", [2, 5], id="to a helper that was unused"),
        pytest.param("fee = 5", "fee = reference(20)[0]", [1, 3], id="to a call of the edited function"),
        pytest.param("fee = 5", "", [1, 13], id="deleting a block's only line"),
        pytest.param("        fee = 5\n", "", [1, 13], id="deleting it with its indentation"),
        pytest.param("if fee > 5:\n    fee = 5\n", "", [1, 13], id="deleting a block"),
        pytest.param("if fee > 5:\n    fee = 5\n", "if fee:\n    fee = 7\n", [7, 7], id="lines as YAML dedents them"),
        pytest.param("if fee > 5:\n        fee = 5", "if fee:\n        fee = 7", [7, 7], id="lines as in the file"),
        pytest.param("fee = 5\n", "fee = 5\nfee += 1\n", [1, 6], id="one line to two"),
        pytest.param("fee = 5", "fee = 5\n    fee += 1", [2, 6], id="one line to two, indented as in the file"),
    ],
)
def test_an_edit_changes_the_code_that_it_quotes(old, new, expected):
    assert fees((old, new)) == expected


def test_a_deleted_line_leaves_no_trace():
    stage = MODEL.edited_stage([Edit("    note(log, fee)\n", "")])
    assert stage == MODEL.reference().replace("    note(log, fee)\n", "").replace(
        "def note(log, fee):\n    log.append(fee)\n", ""
    )


def test_lines_added_at_the_end_of_a_function_stay_inside_it():
    assert results(("log.append(fee)", "log.append(fee)\nlog.append(0)")) == [[1, 1, 0], [5, 5, 0]]


def test_an_edit_is_taken_as_typed():
    assert "RATE = 0.750\n" in MODEL.edited_stage([Edit("0.50", "0.750")])


def test_the_edits_of_a_list_apply_at_once():
    assert fees(("fee > 5", "fee > 0"), ("fee = 5", "fee = 5 + (fee > 5)")) == [5, 6]


def test_a_later_edit_may_build_on_an_earlier_one():
    assert fees(("fee = 5", "fee = 77"), ("77", "78")) == [1, 78]


@pytest.mark.parametrize(
    ("edits", "message", "index"),
    [
        ([("fee)", "x")], r"occurs 4 times .*lines 17, 18, 28, 29", 0),
        ([("0.75", "1")], "does not occur.*line 5 of model.py has it, but in a comment", 0),
        ([("fee>5", "fee>6")], "the nearest line is `if fee > 5:", 0),
        ([("0.50", "1"), ("nowhere", "1")], "`nowhere` does not occur", 1),
        ([("fee = 5", "fee = 77"), ("77", "78"), ("nowhere", "1")], "`nowhere` does not occur", 2),
        ([("fee > 5", "fee >")], "not valid Python.*if fee >:", 0),
        ([(" ", "x")], "`replace` is blank", 0),
    ],
)
def test_an_edit_that_does_not_apply_says_which_and_why(edits, message, index):
    with pytest.raises(EditError, match=message) as raised:
        results(*edits)
    assert raised.value.index == index


@pytest.mark.parametrize(
    ("deleted", "left"),
    [
        (["a += 1"], "def f(a):\n    a *= 2\n\n    a -= 3\n\n    if a:\n        a = 4\n    return a\n"),
        (["a -= 3"], "def f(a):\n    a += 1\n    a *= 2\n\n    if a:\n        a = 4\n    return a\n"),
        (["a *= 2", "a -= 3"], "def f(a):\n    a += 1\n\n    if a:\n        a = 4\n    return a\n"),
        (["a = 4"], "def f(a):\n    a += 1\n    a *= 2\n\n    a -= 3\n\n    if a:\n        pass \n    return a\n"),
    ],
)
def test_a_line_deleted_from_a_package_leaves_no_gap(deleted, left):
    code = "def f(a):\n    a += 1\n    a *= 2\n\n    a -= 3\n\n    if a:\n        a = 4\n    return a\n"
    assert Editor(Module(code), ()).apply([Edit(each, "") for each in deleted]) == left
