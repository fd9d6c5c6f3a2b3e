import json
import shutil

import pytest
from fee_cases import (
    CASE,
    EXAMPLES,
    FIXTURES,
    MODEL,
    SPEC,
    copy_mechanism,
    digests,
    edit,
    edit_json,
    emit,
    errors,
    file_states,
    ids,
    mine,
)
from support import FEE_FAULTS

from authoring.cases import emitting
from authoring.cases.ledger import Ledger
from authoring.cases.stamps import Stamps
from authoring.cases.tables import read_table
from authoring.errors import AuthoringError
from authoring.spec.groups.store import Groups
from authoring.spec.imported import imported_text
from authoring.spec.workspace import Workspace


@pytest.fixture
def built(monkeypatch):
    """The names of the mechanisms whose cases are built."""
    names, run_job = [], emitting.run_job

    def noting(function, mechanism, *args, **options):
        names.append(mechanism.name)
        return run_job(function, mechanism, *args, **options)

    monkeypatch.setattr(emitting, "run_job", noting)
    return names


def test_an_unchanged_emit_does_nothing_and_one_edit_redoes_one_mechanism(fee, built):
    copy_mechanism(fee, "toll")
    emit(fee)
    before = file_states(fee)
    built.clear()
    assert emit(fee).unchanged == ids(1, 20)
    assert (built, file_states(fee)) == ([], before)
    edit(fee, "mechanisms/toll/mechanism.yaml", "The abstract of low-cap.", "Too little is charged.")
    report = emit(fee, frozen=True)
    assert (built, report.changed, report.unchanged) == (["toll"], ids(16, 20), ids(1, 15))
    rewritten = {path.parent.parent for path, state in file_states(fee, "generated").items() if state != before[path]}
    assert rewritten == {fee.root / "generated/toll/low-cap"}


def test_a_comment_changes_no_case_and_stales_no_fixture(fee):
    before = file_states(fee, "generated")
    edit(fee, MODEL, "def reference(days, rate):\n", 'def reference(days, rate):  # cents\n    """The fee."""\n')
    edit(fee, SPEC, "title:", "# Reviewed.\ntitle:")
    assert emit(fee, frozen=True).unchanged == ids(1, 10)
    assert file_states(fee, "generated") == before


def test_the_command_says_which_ids_got_new_content(fee):
    edit(fee, SPEC, "The abstract of low-cap.", "Too little is charged.")
    assert fee.run("emit").stdout.splitlines() == [
        f"New content under existing ids: {', '.join(ids(6, 10))}",
        "10 cases in generated: 0 new, 5 changed, 5 unchanged.",
    ]
    assert json.loads(fee.run("emit", "--json").stdout)["unchanged"] == ids(1, 10)


def test_damaged_and_deleted_cases_are_written_again(fee):
    emit(fee)
    before = digests(fee)
    edit(fee, f"{CASE}/broken.py", "days - 13", "days - 12")
    edit(fee, "generated/fee/free-period/case-02/case.json", "Rules matter", "Rules mutter")
    fee.write("generated/fee/free-period/case-03/case.json", "{")
    shutil.rmtree(fee.root / "generated/fee/free-period/case-04")
    report = emit(fee)
    assert (report.changed, report.new, digests(fee)) == (ids(1, 3), ids(4, 4), before)


def test_a_change_of_settings_reaches_every_case(fee):
    emit(fee)
    fee.write("fm-author.yaml", "license: MIT\n")
    assert emit(fee).changed == ids(1, 10)


def test_missing_fixtures_are_mined_with_seed_1_whatever_the_seed_of_emit(mined_fee):
    fixtures = mined_fee.read(FIXTURES)
    (mined_fee.root / FIXTURES).unlink()
    assert "fixtures.json: is missing, and --frozen forbids mining" in mined_fee.run("emit", "--frozen", code=1).stderr
    assert "fee: fixtures are missing; mining them with seed 1." in mined_fee.run("emit", "--seed", 9).stderr
    assert mined_fee.read(FIXTURES) == fixtures


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (MODEL, "* rate)", "* rate + 0)"),
        (MODEL, "rate <= 100", "rate <= 101"),
        (SPEC, "days - 13", "days - 12"),
        (SPEC, "[3, 7]", "[3, 8]"),
        (SPEC, "examples:", "checks: 9\nexamples:"),
    ],
)
def test_frozen_refuses_stale_fixtures_and_writes_nothing(fee, path, old, new):
    edit(fee, path, old, new)
    before = file_states(fee)
    [problem] = errors(emit(fee, frozen=True))
    assert (problem.kind, problem.path) == ("failure", str(fee.root / FIXTURES))
    assert problem.message.startswith("is stale") and file_states(fee) == before


def test_fixtures_that_lost_an_example_are_stale(fee):
    edit_json(fee, FIXTURES, lambda data: data["faults"]["low-cap"]["given"].pop(0))
    assert "stale (new or changed: low-cap)" in errors(emit(fee, frozen=True))[0].message


def test_a_changed_fault_changes_only_the_hidden_checks_of_the_other_faults_cases(fee):
    before = fee.records("fee/free-period")
    edit(fee, SPEC, "400, max", "300, max")
    assert set(ids(6, 10)) <= set(emit(fee).changed)
    after = fee.records("fee/free-period")
    assert [each["harness"]["visible"] for each in after] == [each["harness"]["visible"] for each in before]
    assert [each["id"] for each in after] == ids(1, 5)


def test_current_fixtures_are_not_mined_again(fee):
    before = file_states(fee)
    assert [result.was_current for result in mine(fee)] == [True]
    assert file_states(fee) == before


def test_afresh_discards_imported_checks_only_once_new_ones_are_saved(fee):
    fixtures = fee.read(FIXTURES)
    table = read_table(fee.read(f"{CASE}/broken.py"))
    imported = fee.write("mechanisms/fee/imported.json", imported_text({"free-period": table}))
    edit(fee, MODEL, "st.integers(0, 400)", "st.integers(0, 400 // 0)")
    assert "ZeroDivisionError" in mine(fee, afresh=True)[0].message
    assert imported.exists()
    edit(fee, MODEL, " // 0", "")
    mine(fee, afresh=True)
    assert not imported.exists() and fee.read(FIXTURES) == fixtures


def test_source_date_epoch_dates_the_records_and_leaves_the_digests(fee_original, mined_fee, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "86400")
    emit(mined_fee)
    assert {each["provenance"]["generated_at"] for each in mined_fee.records()} == {"1970-01-02T00:00:00.000000+00:00"}
    assert digests(mined_fee) == digests(fee_original)


@pytest.mark.parametrize("epoch", ["yesterday", "1.5", "9" * 30])
def test_a_source_date_epoch_that_is_no_time_is_refused(fee, monkeypatch, epoch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", epoch)
    with pytest.raises(AuthoringError, match="whole seconds since 1970"):
        emit(fee)


def files_under_generated(project):
    return {str(path.relative_to(project.root)) for path in file_states(project, "generated")}


def test_a_removed_faults_cases_leave_and_nothing_else_does(fee):
    shutil.copytree(fee.root / "generated/fee/low-cap", fee.root / "generated/fee/my-copy")
    for path in ("README.md", "fee/low-cap/notes.txt", "fee/low-cap/case-02/mine.py", "other/work/case-01/case.json"):
        fee.write(f"generated/{path}", "{}")
    before = files_under_generated(fee)
    fee.add(faults=FEE_FAULTS, extra=EXAMPLES)
    assert emit(fee).removed == ids(6, 10)
    assert before - files_under_generated(fee) == {
        f"generated/fee/low-cap/case-0{number}/{name}"
        for number in range(1, 6)
        for name in ("case.json", "broken.py", "attempt.py", "fixed.py")
    }


def test_a_removed_mechanisms_cases_leave_when_all_are_emitted(fee):
    copy_mechanism(fee, "toll")
    shutil.rmtree(fee.root / "mechanisms/fee")
    assert emit(fee, "toll").removed == []
    assert emit(fee).removed == ids(1, 10)
    assert [path.name for path in (fee.root / "generated").iterdir()] == ["toll"]


def test_a_mechanism_that_does_not_load_keeps_its_cases(fee):
    before = file_states(fee, "generated")
    fee.write(SPEC, "title: [")
    assert not emit(fee).ok
    assert file_states(fee, "generated") == before


def test_a_users_file_in_a_case_folder_survives_new_content(fee):
    note = fee.write(f"{CASE}/notes/today.txt", "mine")
    assert emit(fee, seed=2).changed == ids(1, 10)
    assert note.read_text() == "mine"


@pytest.mark.parametrize("folder", ["right", "wrong"])
def test_adding_editing_or_removing_a_solution_makes_a_mechanism_due(fee, folder):
    def is_due():
        workspace = Workspace.at(fee.root)
        stamps = Stamps(workspace, Ledger(workspace), Groups(workspace), {})
        stamped = stamps.unchanged_ids("fee")
        stamps.stamp("fee", ids(1, 10), ())
        return not stamped

    assert (is_due(), is_due()) == (True, False)
    for text in ("solve = min", "solve = max"):
        solution = fee.write(f"mechanisms/fee/{folder}/other.py", text)
        assert (is_due(), is_due()) == (True, False)
    solution.unlink()
    assert is_due()
