import pytest
from spec_files import SPEC, changed, line_with, load, problems

from authoring.spec.combining import combined_prose
from authoring.spec.schema import FaultSpec

MODEL = """\
from hypothesis import strategies as st

inputs = st.tuples(st.integers(0, 400), st.integers(1, 100))

def reference(days, rate):
    late = max(0, days - 14)
    fee = late * rate
    if fee > 500:
        fee = 500
        fee -= 1
    return fee
"""
EDITS = {
    "free": ("days - 14", "days - 13", "days - 15"),
    "rate": ("late * rate", "late + rate", "late * 25"),
    "cap": ("fee > 500", "fee > 600", "fee > 400"),
    "no-cap": ("fee = 500", "''", "fee = 400"),
    "no-rebate": ("fee -= 1", "''", "fee -= 2"),
    "week": ("days - 14", "days - 7", "days - 21"),
}


def spec_with(combined, edits=EDITS):
    faults = "".join(
        f"  {name}:\n    title: The {name} is off.\n    abstract: See {name}\n    root_cause: Why {name}.\n"
        f"    failed_approach: Try {name}.\n    repair: Mend it.\n"
        f"    broken: {{replace: {right}, with: {broken}}}\n    attempt: {{replace: {right}, with: {attempt}}}\n"
        for name, (right, broken, attempt) in edits.items()
    )
    return SPEC[: SPEC.index("faults:")] + f"faults:\n  both:\n    {combined}\n{faults}"


def test_each_choice_of_parts_has_its_code(project):
    mechanism = load(project, spec_with("combine: [free, rate, cap]"), MODEL)
    fault = mechanism.faults[0]
    assert fault.parts == ("free", "rate", "cap")
    for choice, code in enumerate(fault.subsets):
        pairs = [text for bit, part in enumerate(fault.parts) if choice >> bit & 1 for text in EDITS[part][:2]]
        assert code == changed(mechanism.reference, *pairs)
    assert (len(fault.subsets), fault.broken) == (8, fault.subsets[-1])


def test_the_attempt_mends_the_first_part_and_fails_on_the_second(project):
    mechanism = load(project, spec_with("combine: [free, rate, cap]"), MODEL)
    fault = mechanism.faults[0]
    assert fault.attempt == changed(mechanism.reference, "late * rate", "late * 25", "> 500", "> 600")
    assert fault.failed_approach == (
        'The attempt fixes one fault, "The free is off". '
        'It also changes the code of another, "The rate is off", but leaves that wrong. It leaves one fault as it was.'
    )


def test_a_part_may_be_a_draft_without_an_attempt(project):
    spec = changed(
        spec_with("combine: [free, rate]"), "attempt: {replace: late * rate, with: late * 25}", "draft: true"
    )
    both, _, rate, *_ = load(project, spec, MODEL).faults
    assert (both.draft, both.attempt, rate.attempt) == (False, rate.broken, "")


def test_prose_is_the_parts_unless_it_is_given(project):
    fault = load(project, spec_with("combine: [free, rate]\n    root_cause: Haste."), MODEL).faults[0]
    assert (fault.title, fault.abstract) == ("The free is off + The rate is off", "See free. See rate.")
    assert (fault.root_cause, fault.repair) == ("Haste.", "Mend it.")


def test_a_long_title_gives_way_to_the_names_of_all_the_parts():
    parts = [FaultSpec(title="The fee is off" + " again" * 9)] * 3
    assert combined_prose(parts, ["free", "rate", "no-cap"])["title"] == "3 faults: free + rate + no cap"


def test_machine_made_parts_keep_their_titles_however_long():
    parts = [FaultSpec(title=f"The {name} is off" + " again" * 9, machine_made=True) for name in ("fee", "cap")]
    assert combined_prose(parts, ["a-2", "b-2"])["title"] == f"{parts[0].title} + {parts[1].title}"


def test_an_attempt_may_be_given(project):
    mechanism = load(project, spec_with("combine: [free, rate]\n    attempt: {replace: '> 500', with: '> 1'}"), MODEL)
    assert mechanism.faults[0].attempt == changed(mechanism.reference, "> 500", "> 1")


def test_deletions_that_empty_a_block_together_leave_pass(project):
    assert "pass" in load(project, spec_with("combine: [no-cap, no-rebate]"), MODEL).faults[0].broken


def test_a_part_whose_edits_build_on_each_other_combines(project):
    steps = "[{replace: days - 14, with: days - 99}, {replace: '99', with: '13'}]"
    spec = spec_with("combine: [free, cap]")
    stepwise = load(project, changed(spec, "{replace: days - 14, with: days - 13}", steps), MODEL)
    assert stepwise.faults[0].subsets == load(project, spec, MODEL).faults[0].subsets


def test_editing_a_part_moves_the_combined_faults_fingerprint(project):
    spec = spec_with("combine: [free, rate]")
    before, after = load(project, spec, MODEL), load(project, changed(spec, "days - 13", "days - 12"), MODEL)
    assert before.faults[0].fingerprint != after.faults[0].fingerprint


@pytest.mark.parametrize(
    ("combined", "message"),
    [
        ("combine: [free]", "two to four faults"),
        ("combine: []", "two to four faults"),
        ("combine: free, rate", "two to four faults"),
        ("combine: [free, rate, cap, no-cap, no-rebate]", "two to four faults"),
        ("combine: [free, rat]", "did you mean `rate`?"),
        ("combine: [free, free]", "names `free` twice"),
        ("combine: [free, both]", "a part of itself"),
        ("combine: [free, week]", "the edits of `free` and `week` overlap"),
        ("combine: [cap, two]\n  two:\n    combine: [free, rate]", "name its parts instead: free, rate"),
        ("broken: reference\n    combine: [free, rate]", "remove one of the two keys"),
    ],
)
def test_what_cannot_be_combined_is_refused_on_its_line(project, combined, message):
    spec = spec_with(combined)
    [problem] = problems(project, spec, MODEL)
    assert problem.startswith(f"mechanism.yaml:{line_with(spec, combined)}: ")
    assert message in problem


def test_a_whole_function_is_no_part(project):
    [problem] = problems(project, SPEC + "  both:\n    combine: [cap-before-rate, free-period]\n")
    assert "`cap-before-rate` cannot be combined until its `broken:` is an edit" in problem
