from dataclasses import replace

import pytest
from support import FEE_MODEL

from authoring.commands.check.prose import proofread
from authoring.generation.drafting.absurdities import new_absurdities
from authoring.generation.drafting.proposals import Proposal, Request, drafts_for
from authoring.spec.loading import load_mechanism
from authoring.spec.package_model import model_of
from authoring.spec.workspace import Workspace
from authoring.spec.yaml_writing import add_to_spec

SPAN_MODEL = """
from hypothesis import strategies as st

inputs = st.tuples(st.lists(st.integers(-9, 9), min_size=1, max_size=6).map(tuple))

def reference(values):
    low = high = values[0]
    for value in values[1:]:
        low, high = min(low, value), max(high, value)
    return low, high - low

def given(values):
    low = high = 0
    for value in values:
        low, high = min(low, value), max(high, value)
    return low, high - low
"""
MEAN_MODEL = """
from hypothesis import strategies as st

inputs = st.tuples(st.integers(1, 99), st.integers(1, 99), st.integers(1, 99))

def reference(a, b, c):
    return a * b / c
"""
TALLY_MODEL = """
from hypothesis import strategies as st

class Tally:
    def __init__(self, limit):
        self.limit, self.total = limit, 0

    def add(self, amount):
        if self.total + amount <= self.limit:
            self.total += amount
        return max(0, self.limit - self.total - 1)

reference = Tally
inputs = st.tuples(st.integers(1, 9))
methods = {"add": st.tuples(st.integers(0, 5))}
"""


def drafted(project, model, extra="", count=3, given=None, combine=0):
    project.add("rule", model, {}, extra)
    workspace = Workspace(project.root)
    mechanism = load_mechanism(workspace, "rule")
    known = [Proposal(model_of(mechanism).function_stage(given), name=given, is_known_bug=True)] if given else []
    request = Request(known, count, combine, 1, is_unattended=True)
    faults = {draft.name: draft.fault for draft in drafts_for(mechanism, request).drafts}
    add_to_spec(workspace, "rule", ["faults"], faults)
    return load_mechanism(workspace, "rule")


def function(code):
    namespace = {}
    exec(code, namespace)
    return namespace["solve"]


def test_each_attempt_mends_some_failing_inputs_but_not_all_and_nothing_leaks(project):
    mechanism = drafted(project, FEE_MODEL, count=4)
    assert mechanism.faults
    grid = [(days, rate) for days in range(401) for rate in (1, 2, 3, 7, 50, 100)]
    right = function(mechanism.reference)
    for fault in mechanism.faults:
        broken, attempt = function(fault.broken), function(fault.attempt)
        failing = [args for args in grid if broken(*args) != right(*args)]
        assert 0 < sum(attempt(*args) == right(*args) for args in failing) < len(failing) < len(grid)
        assert fault.machine_made and "`solve(" in fault.abstract
    assert list(proofread(mechanism)) == []


def test_a_known_bug_and_combinations_with_python_values_emit(project):
    mechanism = drafted(project, SPAN_MODEL, "values: python", given="given", combine=2)
    assert mechanism.faults[0].name == "given"
    assert "values[0]" not in mechanism.faults[0].attempt
    assert "`solve((" in mechanism.faults[0].abstract
    assert len(mechanism.faults[-1].parts) == 2
    project.run("emit")
    assert len(project.records()) == 5 * len(mechanism.faults)


def test_a_class_gets_the_same_drafts_each_time_and_they_name_the_call(project):
    mechanism = drafted(project, TALLY_MODEL)
    assert mechanism.faults and all("`tally.add(" in fault.abstract for fault in mechanism.faults)
    assert drafted(project, TALLY_MODEL).faults == mechanism.faults


def test_float_noise_is_no_fault(project):
    mechanism = drafted(project, MEAN_MODEL, count=8)
    assert mechanism.faults
    for fault in mechanism.faults:
        assert function(fault.broken)(7, 11, 13) != pytest.approx(7 * 11 / 13)


@pytest.mark.parametrize(
    "line",
    ["if True: a = 1", "a = b[-0]", "a = b + 1 - 1", "a = b - b", "a = b < b", "a = len(b) < 0", "return; a = 1"],
)
def test_absurd_code_is_noticed(line):
    before = "def solve(a, b):\n    a = b.pop() - b.pop() + 1\n"
    assert new_absurdities(before, f"{before}    {line}\n")
    assert not new_absurdities("", before)


@pytest.mark.parametrize(
    ("change", "finding"),
    [
        (lambda fault, right: {"root_cause": "It should subtract as in days-14."}, "quotes the repaired code"),
        (lambda fault, right: {"attempt": right.replace("500", "499")}, "holds the whole repair"),
        (lambda fault, right: {"repair": "Use `days - 13` in place of `days - 13`."}, "says nothing"),
        (lambda fault, right: {"attempt": fault.broken.replace("13", "13 + 0")}, "not one that a person would make"),
    ],
)
def test_check_finds_what_an_editor_would(project, change, finding):
    project.add()
    mechanism = load_mechanism(Workspace(project.root), "fee")
    [fault] = mechanism.faults
    assert list(proofread(mechanism)) == []
    changed = replace(mechanism, faults=(replace(fault, **change(fault, mechanism.reference)),))
    assert [finding in each.message for each in proofread(changed)] == [True]
