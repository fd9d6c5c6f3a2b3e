"""Which faults and attempts are kept."""

import pytest
from packaged import add_package
from support import Project

from authoring.generation.drafting.fairness import _definitions
from authoring.generation.drafting.proposals import Proposal, Request, drafts_for
from authoring.spec.loading import load_mechanism
from authoring.spec.workspace import Workspace

FREIGHT = """
from hypothesis import strategies as st

inputs = st.tuples(st.integers(-5, 40), st.sampled_from(["box", "bag", " bag", "bag "]))

def reference(kilos, kind):
    if kilos <= 0:
        return 0
    kind = kind.strip()
    charge = 31 * kilos
    if kilos > 17:
        charge += 890
    if kind == "bag" or kilos == 1:
        charge = charge // 2
    if kilos > 30:
        return -777
    return charge
"""


@pytest.fixture(scope="module")
def freight(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("choices"))
    project.add("freight", FREIGHT, {})
    spec = project.read("mechanisms/freight/mechanism.yaml")
    project.write("mechanisms/freight/mechanism.yaml", spec.replace("Apply the rule.", "Parcels over 30 are refused."))
    return load_mechanism(Workspace(project.root), "freight")


EDITS = {
    "unstated-limit": ("kilos > 17", "kilos > 18"),
    "lost-amount": ("    if kilos > 17:\n        charge += 890\n", ""),
    "shown-amount": ("    if kilos > 30:\n        return -777\n", ""),
    "no-guard": ("    if kilos <= 0:\n        return 0\n", ""),
    "no-trimming": ("    kind = kind.strip()\n", ""),
}


@pytest.fixture(scope="module")
def drafted(freight):
    proposals = [Proposal(freight.reference.replace(*edit), name=name) for name, edit in EDITS.items()]
    drafts, refusals = drafts_for(freight, Request(proposals))
    return {each.name: each for each in drafts} | {each.proposal.name: each.reason for each in refusals}


def test_a_fault_that_loses_a_figure_which_nothing_shows_is_refused(drafted):
    assert drafted["lost-amount"] == "neither the contract nor a check could tell a solver what is right"


def test_a_fault_that_only_a_check_decides_is_marked(drafted):
    assert drafted["unstated-limit"].fault["needs_checks"] and drafted["shown-amount"].fault["needs_checks"]
    assert "needs_checks" not in drafted["no-trimming"].fault


def test_an_attempt_writes_a_part_of_what_is_missing(drafted):
    assert ".lstrip()" in drafted["no-trimming"].attempt or ".rstrip()" in drafted["no-trimming"].attempt


def test_no_attempt_hard_codes_an_input(drafted):
    assert not any(" and kind == " in each.attempt for each in drafted.values() if not isinstance(each, str))


def test_ten_lines_give_three_faults_whose_attempts_fix_the_reported_input(freight):
    drafts = drafts_for(freight, Request(count=3, is_unattended=True)).drafts
    assert len({each.broken for each in drafts}) == 3
    assert all(each.attempt_mends_witness and each.failing_share < 1 for each in drafts)


def faults_of(project, body, strategy):
    model = f"from hypothesis import strategies as st\ninputs = st.tuples({strategy})\ndef reference(a):\n{body}"
    project.add("small", model, {})
    mechanism = load_mechanism(Workspace(project.root), "small")
    return drafts_for(mechanism, Request(count=4, is_unattended=True)).drafts


def test_three_statements_give_three_faults(project):
    body = "    hours = a // 60\n    minutes = a % 60\n    return f'{hours}:{minutes:02}'\n"
    assert len(faults_of(project, body, "st.integers(0, 2000)")) >= 3


def test_where_no_one_mistake_has_a_good_attempt_the_attempt_fixes_one_of_two(project):
    draft, _ = faults_of(project, "    return len(set(a.lower()))\n", "st.text('abAB', max_size=4)")
    assert "return len(a)\n" in draft.broken and ("set(a)" in draft.attempt) != ("a.lower()" in draft.attempt)
    assert draft.fault["root_cause"].startswith("There are two mistakes.")


def test_a_fault_of_a_package_may_lie_in_another_module_and_needs_the_checks(project):
    add_package(project, "less")
    [draft] = drafts_for(load_mechanism(Workspace(project.root), "less"), Request(count=1)).drafts
    assert "`share`" in draft.fault["title"] and draft.fault["root_cause"].startswith("In `share`, ")
    assert draft.fault["needs_checks"]


def test_a_solver_can_t_know_of_a_name_imported_from_another_package():
    code = "import numpy\nfrom math import floor\nfrom codecs_plus import codec_name\nTABLE = {}\n"
    assert _definitions(code) == {"codec_name", "TABLE"}
