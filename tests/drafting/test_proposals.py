"""The one validation step, as any proposer meets it."""

import pytest
from support import Project

from authoring.generation.drafting.proposals import Proposal, Request, drafts_for
from authoring.spec.loading import load_mechanism
from authoring.spec.workspace import Workspace

MODEL = """
from hypothesis import strategies as st

inputs = st.tuples(st.lists(st.integers(-20, 20), max_size=6), st.integers(0, 30))

def reference(values: list[int], cap: int) -> int:
    '''The sum of the sizes, capped.'''
    total = 0
    for value in values:
        total += abs(value)  # either sign
    if cap == 0:
        return total
    return min(total, cap)
"""
FAULTS = {"no-cap": (("min(total, cap)", "total"), ("min(total, cap)", "min(total, 2 * cap)"))}


@pytest.fixture(scope="module")
def mechanism(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("proposals"))
    project.add("sizes", MODEL, FAULTS)
    return load_mechanism(Workspace(project.root), "sizes")


@pytest.fixture
def patch(mechanism):
    def patched(*pairs):
        code = mechanism.reference
        for old, new in zip(pairs[::2], pairs[1::2]):
            assert old in code
            code = code.replace(old, new)
        return code

    return patched


def validated(mechanism, *proposals):
    drafts, refusals = drafts_for(mechanism, Request(proposals))
    return drafts, [each.reason for each in refusals]


def test_a_patch_gets_an_attempt_prose_and_edits_of_the_authors_file(mechanism, patch):
    proposal = Proposal(patch("abs(value)", "value"), origin={"family": "signs"}, attempt_origin={"draft": True})
    [draft], _ = validated(mechanism, proposal)
    assert draft.fault["broken"] == {"replace": "abs(value)", "with": "value"}
    assert (draft.proposal, draft.has_own_attempt, draft.attempt_mends_witness) == (proposal, False, True)
    assert draft.fault["title"] == "A sign is not dropped in `total += value`"
    assert draft.fault["family"] == "signs" and "draft" not in draft.fault


def test_each_refusal_has_its_reason_and_costs_only_itself(mechanism, patch):
    codes = ["def solve(:", patch() + "1 / 0\n", patch("cap == 0", "not cap")]
    codes += [patch("min(total, cap)", "total + 0"), patch("abs(value)", "value"), patch("abs(value)", "+value")]
    drafts, reasons = validated(mechanism, *map(Proposal, codes))
    assert [each.proposal.patch for each in drafts] == [codes[4]]
    alike = "it behaves like another fault"
    assert reasons == ["it is not valid Python", "it does not load", "no input shows it", alike, alike]


def test_a_rewrite_is_cut_down_to_each_of_its_mistakes(mechanism, patch):
    rewrite = patch("total = 0", "total = int(0)", "abs(value)", "value", "cap == 0", "cap <= 1")
    drafts, _ = validated(mechanism, Proposal(rewrite, cut_down=True, is_known_bug=True))
    assert {each.broken for each in drafts} == {patch("abs(value)", "value"), patch("cap == 0", "cap <= 1")}


def test_a_real_attempt_is_kept_without_its_noise_and_one_that_holds_the_repair_is_not(mechanism, patch):
    broken, prose = patch("abs(value)", "value"), {"failed_approach": "Mine.", "title": "Use abs(value)"}
    real = patch("abs(value)", "value", "    if cap", "    total = abs(total)\n    if cap", "= 0\n", "= int(0)\n")
    [draft], _ = validated(
        mechanism, Proposal(broken, real, prose=prose, attempt_origin={"draft": True}, cut_down=True)
    )
    assert draft.has_own_attempt and draft.attempt == real.replace("int(0)", "0")
    assert draft.fault["draft"] and draft.fault["failed_approach"] == "Mine." and "abs" not in draft.fault["title"]

    [draft], _ = validated(mechanism, Proposal(broken, patch("cap == 0", "cap <= 1"), prose=prose))
    assert not draft.has_own_attempt and draft.fault["failed_approach"] != "Mine."


def test_attempts_at_an_existing_fault_count_each_behaviour_once(mechanism, patch):
    broken = mechanism.faults[0].broken
    tries = ["total if total < 25 else cap", "cap if total >= 25 else total", "min(total, cap * 2)", "total - 1"]
    proposals = [Proposal(broken, patch("min(total, cap)", each), "no-cap") for each in tries]
    drafts, reasons = validated(mechanism, *proposals)
    assert [(each.name, each.proposal) for each in drafts][0] == ("no-cap", proposals[0])
    assert proposals[1] not in [each.proposal for each in drafts] and len(reasons) >= 2


@pytest.mark.parametrize(
    "edit",
    [
        ("return min(total, cap)", "return None"),
        ("    if cap == 0", "    while total > 25:\n        pass\n    if cap == 0"),
        ("    total = 0", "    total = int(values == [17, -3, 17] and cap == 0)"),
        ("    total = 0", "    raise NotImplementedError\n    total = 0"),
    ],
    ids=["mostly wrong", "hangs", "one input", "always raises"],
)
def test_a_known_bug_is_never_lost(mechanism, patch, edit):
    [draft], _ = validated(
        mechanism, Proposal(patch(*edit), name="given", inputs=[[[17, -3, 17], 0]], is_known_bug=True)
    )
    assert draft.name == "given" and "machine_made" not in draft.fault
    assert draft.attempt_witness.actual != draft.attempt_witness.expected and draft.attempt != draft.broken


def test_only_a_known_bug_may_go_by_the_order_of_a_set(mechanism, patch):
    broken = patch("return min(total, cap)", "return min(total, cap) + list({1, 2})[0] * (cap > 20)")
    drafts, reasons = validated(mechanism, Proposal(broken), Proposal(broken, name="given", is_known_bug=True))
    assert [each.name for each in drafts] == ["given"] and "depends on chance" in reasons[0]
