import json

import pytest
from fee_cases import (
    EXAMPLES,
    FAULTS,
    LEDGER,
    SPEC,
    copy_mechanism,
    digests,
    edit,
    emit,
    errors,
    file_states,
    ids,
    ledger,
    line_at,
    verify,
)
from support import FEE_FAULTS

from authoring.cases.ledger import Ledger
from authoring.errors import AuthoringError
from authoring.spec.workspace import Workspace

FIRST_IDS = {"fee/free-period": ids(1, 5), "fee/low-cap": ids(6, 10)}


def rename(project, renamed_from):
    edit(project, SPEC, "  low-cap:\n", f"  small-cap:\n    renamed_from: {renamed_from}\n")


def test_each_fault_has_five_consecutive_ids_in_the_order_of_its_variants(fee_original):
    assert ledger(fee_original) == FIRST_IDS
    assert [record["id"] for record in fee_original.records()] == ids(1, 10)


def test_ids_stay_when_faults_are_reordered_and_an_earlier_name_appears(fee):
    fee.add(faults=dict(reversed(FAULTS.items())), extra=EXAMPLES)
    copy_mechanism(fee, "a-fee")
    assert emit(fee).unchanged == ids(1, 10)
    assert ledger(fee) == FIRST_IDS | {"a-fee/low-cap": ids(11, 15), "a-fee/free-period": ids(16, 20)}


def test_a_removed_faults_ids_are_not_reused_and_return_with_it(fee):
    before = digests(fee)
    fee.add(faults=FEE_FAULTS, extra=EXAMPLES)
    copy_mechanism(fee, "toll")
    assert emit(fee).new == ids(11, 15)
    fee.add(faults=FAULTS, extra=EXAMPLES)
    assert emit(fee).new == ids(6, 10)
    assert before.items() <= digests(fee).items()


def test_settings_choose_the_prefix_and_first_id_of_new_faults_only(fee):
    fee.write("fm-author.yaml", "id_prefix: FA\nfirst_id: 99996\n")
    copy_mechanism(fee, "toll")
    report = emit(fee)
    assert (report.new, report.unchanged) == ([f"FA-{number}" for number in range(99996, 100006)], ids(1, 10))


def test_a_renamed_fault_keeps_its_ids_without_new_mining(fee):
    rename(fee, "low-cap")
    report = emit(fee, frozen=True)
    assert (report.changed, report.new, report.removed, report.problems) == (ids(6, 10), [], [], [])
    assert ledger(fee) == {"fee/free-period": ids(1, 5), "fee/small-cap": ids(6, 10)}
    assert not (fee.root / "generated/fee/low-cap").exists()
    assert emit(fee, seed=2).problems == []


def test_a_fault_keeps_its_ids_in_a_renamed_mechanism(fee):
    rename(fee, "fee/low-cap")
    (fee.root / "mechanisms/fee").rename(fee.root / "mechanisms/toll")
    report = emit(fee)
    assert (report.changed, report.new, report.removed) == (ids(6, 10), ids(11, 15), ids(1, 5))
    assert "`group: fee`" in fee.read("mechanisms/groups.json")
    assert verify(fee).ok


def test_a_rename_cannot_take_the_ids_of_a_fault_that_is_still_there(fee):
    copy_mechanism(fee, "toll")
    edit(fee, "mechanisms/toll/mechanism.yaml", "  low-cap:\n", "  low-cap:\n    renamed_from: fee/low-cap\n")
    [problem] = errors(emit(fee, "toll"))
    assert "which is still there" in problem.message and "renamed_from" in line_at(fee, problem)
    assert ledger(fee) == FIRST_IDS


def test_a_mistyped_rename_costs_no_id_and_no_case(fee):
    rename(fee, "low-cpa")
    before = file_states(fee)
    [problem] = errors(emit(fee))
    assert "did you mean `fee/low-cap`?" in problem.message
    assert file_states(fee) == before


def test_a_rename_of_something_that_never_had_ids_gets_new_ones_and_a_notice(mined_fee):
    rename(mined_fee, "low-cap")
    report = emit(mined_fee)
    assert (report.new, [problem.kind for problem in report.problems]) == (ids(1, 10), ["notice"])


def test_a_rename_that_is_declared_too_late_gets_a_warning(fee):
    edit(fee, SPEC, "  low-cap:\n", "  small-cap:\n")
    assert emit(fee).new == ids(11, 15)
    edit(fee, SPEC, "  small-cap:\n", "  small-cap:\n    renamed_from: low-cap\n")
    [problem] = emit(fee).problems
    assert problem.kind == "warning" and "already has the ids from FM-00011" in problem.message


def test_a_lost_ledger_is_rebuilt_from_the_cases_before_any_id_is_handed_out(fee):
    (fee.root / LEDGER).unlink()
    copy_mechanism(fee, "a-fee")
    report = emit(fee, "a-fee")
    assert report.new == ids(11, 20) and FIRST_IDS.items() <= ledger(fee).items()
    assert "the ids were taken from the cases" in report.problems[0].message


def test_duplicate_ids_after_a_merge_are_reported_and_the_advice_works(fee):
    copy_mechanism(fee, "toll")
    theirs = f'  "toll/low-cap": {json.dumps(ids(6, 10))},\n'
    edit(fee, LEDGER, '  "fee/low-cap"', theirs + '  "fee/low-cap"')
    message = "mechanisms/ids.json:6: duplicate id FM-00006: both toll/low-cap and fee/low-cap have it"
    assert message in fee.run("emit", code=2).stderr
    assert "duplicate id FM-00006" in errors(verify(fee))[0].message
    edit(fee, LEDGER, theirs, "")
    assert emit(fee).new == ids(11, 20)


@pytest.mark.parametrize(
    ("old", "new", "message", "line"),
    [
        ('  "fee/low', '<<<<<<< ours\n  "fee/low', "unresolved merge conflict", 5),
        ("fee/low-cap", "fee/free-period", "given twice", 5),
        ("fee/low-cap", "../low-cap", "must be MECHANISM/FAULT", 5),
        ("fee/low-cap", "fee/low/cap", "must be MECHANISM/FAULT", 5),
        (', "FM-00010"', "", "5 different ids", 5),
        ("FM-00010", "FM-00009", "5 different ids", 5),
        ('"FM-00010"', "10", "5 different ids", 5),
        ('"format": 1', '"format": 2', "needs a newer fm-author", 2),
        ('"format": 1', '"format": "1"', "should be the number 1", 2),
    ],
)
def test_a_damaged_ledger_is_refused_with_its_line(fee, old, new, message, line):
    edit(fee, LEDGER, old, new)
    with pytest.raises(AuthoringError, match=message) as caught:
        Ledger(Workspace.at(fee.root))
    assert [(problem.path, problem.line) for problem in caught.value.problems] == [(str(fee.root / LEDGER), line)]
