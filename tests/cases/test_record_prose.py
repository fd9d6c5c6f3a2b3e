from types import SimpleNamespace

import pytest
from fee_cases import SPEC, edit, emit, errors

from authoring.cases.case import Case
from authoring.cases.describing import difficulty, limitations
from authoring.cases.editions import in_edition

BY_NO_MODEL = {"broken_by": "", "attempt_by": "", "prose_by": "", "real_stages": ()}
SINGLE = SimpleNamespace(parts=(), machine_made=False, **BY_NO_MODEL)
COMBINED = SimpleNamespace(parts=("a", "b", "c"), machine_made=True, **BY_NO_MODEL)


def test_the_limitations_say_how_many_faults_there_are_and_who_drafted_them():
    plain = limitations(SimpleNamespace(scope="Only whole days.", written_by={}), SINGLE)
    assert plain.startswith("Only whole days. The case models a single fault, and its results")
    assert "program" not in plain
    combined = limitations(SimpleNamespace(scope=None, written_by={}), COMBINED)
    assert combined.startswith("The case models three faults together")
    assert "A program drafted it" in combined


def test_difficulty_counts_replaced_added_and_removed_lines_but_no_blank_ones():
    broken, fixed = "a\nb\n\n\nc\nextra\nd\n", "a\nB\nc\nd\n\ne\n"
    assert difficulty(COMBINED, broken, fixed) == {"program_lines": 5, "faults": 3, "repair_lines": 3}


def test_a_record_says_which_model_wrote_what_and_runs_in_the_sandbox(mined_fee):
    edit(mined_fee, SPEC, "  low-cap:\n", "  low-cap:\n    machine_made: true\n    broken_by: vllm/small\n")
    assert emit(mined_fee).ok
    own, drafted = (Case(record) for record in mined_fee.records()[::5])
    assert (own.provenance.written_by, drafted.provenance.written_by) == ({}, {"broken": "vllm/small"})
    assert drafted.is_foreign and not own.is_foreign
    assert "A language model wrote these parts: the fault. Its prose comes from templates." in drafted.prose.limitations
    assert "fault site #1" in [check.label for check in drafted.checks]


COMMIT = "0123456789" * 4


@pytest.mark.parametrize(
    ("stated", "real", "said"),
    [
        ("", ["broken", "fixed"], "but the failed fix was made for this case."),
        ("    real_stages: [fixed, attempt, broken]\n", ["broken", "attempt", "fixed"], "and the failed fix too."),
    ],
)
def test_a_real_fault_names_its_commit_except_where_the_repair_is_held(mined_fee, stated, real, said):
    keys = f"    machine_made: true\n    repair_commit: {COMMIT}\n    repair_date: 2016-03-01\n{stated}"
    edit(mined_fee, SPEC, "  low-cap:\n", f"  low-cap:\n{keys}")
    assert emit(mined_fee).ok
    made, found = (Case(record) for record in mined_fee.records()[::5])
    provenance, limits = found.provenance, found.prose.limitations
    assert (provenance.repair_commit, provenance.repair_date, provenance.real_stages) == (COMMIT, "2016-03-01", real)
    assert said in limits and "incident" not in limits and "drafted" not in limits
    assert "not a report of a real incident" in made.prose.limitations and not made.provenance.real_stages
    assert found.text.count(COMMIT) == 1 and COMMIT[:7] not in in_edition(found, "public").text


@pytest.mark.parametrize("line", ["repair_commit: 0123456", "repair_date: March", "real_stages: [repair]"])
def test_a_wrong_commit_date_or_stage_is_refused_with_its_line(mined_fee, line):
    edit(mined_fee, SPEC, "  low-cap:\n", f"  low-cap:\n    {line}\n")
    [problem] = errors(emit(mined_fee))
    assert line.partition(":")[0] in problem.message
    assert mined_fee.read(SPEC).split("\n")[problem.line - 1].strip() == line
