from types import SimpleNamespace

from fee_cases import SPEC, edit, emit

from authoring.cases.case import Case
from authoring.cases.describing import difficulty, limitations

BY_NO_MODEL = {"broken_by": "", "attempt_by": "", "prose_by": ""}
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
