import json
import re

import pytest
from model_support import MODEL, InstantAsker, converse, fenced, fenced_json
from support import FEE_MODEL, Project

from authoring.commands.inventing.repeats import Repeats
from authoring.commands.inventing.run import invent
from authoring.sandbox.tasks import Executors
from authoring.spec.loading import load_mechanism
from authoring.spec.workspace import Workspace

CODE = """
from hypothesis import strategies as st

inputs = st.tuples(st.integers(0, 80), st.integers(1, 50))

def valid(hours, rate):
    return 0 <= hours <= 80 and 1 <= rate <= 50

def reference(hours, rate):
    extra = max(0, hours - 40)
    return (hours + min(extra, 20)) * rate
"""
RIGHT = "def solve(hours, rate):\n    return rate * (hours + sorted([0, hours - 40, 20])[1])"
VAGUE = "Hours past 40 are paid twice. Return the pay."
CONTRACT = "Each of up to 80 hours earns rate. The first 20 hours past 40 earn it twice. Return the pay."


def fault(name, old, broken, attempt):
    prose = {key: f"The {key} of {name}." for key in ("title", "abstract", "root_cause", "failed_approach")}
    edits = {"broken": [{"replace": old, "with": broken}], "attempt": [{"replace": broken, "with": attempt}]}
    return {"name": name, **edits, **prose, "repair": "Follow the rule to the letter."}


DESCRIPTION = {
    "title": "Overtime",
    "category": "Payroll",
    "contract": VAGUE,
    "relevance": "Wages must be right.",
    "requires": ["anything==1"],
    "examples": [{"label": "one extra hour", "args": [41, 10], "expected": 420}],
    "faults": [
        fault("no-cap", "min(extra, 20)", "extra + 0", "min(extra, 20 if hours > 70 else 30)"),
        fault("../../short week", "max(0, hours - 40)", "hours - 40", "(hours - 40 if hours else 0)"),
        fault("harmless", "* rate", "* rate * 1", "* rate * 2"),
        fault("misquoted", "no such text", "x", "y"),
    ],
}


def reply_to(prompt):
    if prompt.startswith("You are choosing"):
        return fenced_json({"ideas": [{"name": "../Overtime pay", "rule": "Pay."}, {"name": "again", "rule": "Pay."}]})
    if prompt.startswith("You are writing"):
        return f"{fenced(CODE)}\n{fenced_json(DESCRIPTION)}"
    if prompt.startswith("You are correcting"):
        return fenced_json({"contract": CONTRACT})
    return fenced(
        RIGHT if CONTRACT in prompt else "def solve(hours, rate):\n    return (hours + max(0, hours - 40)) * rate"
    )


@pytest.fixture(scope="module")
def invented(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("invented"))
    return project, *converse(project, reply_to, "invent", "payroll", "--json")


def test_a_disagreement_mends_the_contract_and_the_result_needs_no_edit(invented):
    project, result, prompts = invented
    [found] = json.loads(result.stdout)["invented"]
    assert found == {"name": "overtime-pay", "faults": ["no-cap", "short-week"], "requests": 4}
    assert [prompt.split()[2] for prompt in prompts] == ["choosing", "writing", "in", "correcting", "in"]
    assert "extra" not in prompts[2] + prompts[4], "the second solution sees the contract alone"
    assert re.search(r"\[\d+, \d+\].*the second solution gives", prompts[3])
    project.run("check", "--strict")
    project.run("emit", "--frozen")
    record = project.records()[0]
    assert record["contract"] == CONTRACT
    assert {record["provenance"]["written_by"][part] for part in ("contract", "reference", "broken")} == {MODEL}


def test_its_code_stays_in_the_sandbox_and_a_reply_sets_only_its_own_keys(invented):
    mechanism = load_mechanism(Workspace(invented[0].root), "overtime-pay")
    assert mechanism.is_foreign and not mechanism.requirements
    assert all(each.machine_made and not each.needs_checks for each in mechanism.faults)


def test_a_rerun_asks_nothing_and_a_higher_count_repeats_nothing(invented):
    project = invented[0]
    assert converse(project, reply_to, "invent", "payroll")[1] == []
    report = invent(Workspace(project.root), "payroll", MODEL, 2, InstantAsker(reply_to), Executors(1))
    assert report.dropped == [("again", "it repeats `overtime-pay`", 1)] and not report.ok
    assert Workspace(project.root).names() == ["overtime-pay"]


def test_the_same_rule_in_other_code_and_words_is_a_repeat(invented, project):
    other = CODE[: CODE.index("def reference")] + RIGHT.replace("solve", "reference")
    project.add("other", other, faults={})
    project.add("fee", FEE_MODEL, faults={})
    ours, theirs = Workspace(invented[0].root), Workspace(project.root)
    repeats = Repeats(ours, [load_mechanism(ours, "overtime-pay")])
    assert [repeats.twin_of(load_mechanism(theirs, name)) for name in ("other", "fee")] == ["overtime-pay", None]


def test_code_that_writes_a_file_is_stopped_and_dropped(project):
    target = project.root / "written.txt"

    def hostile(prompt):
        return reply_to(prompt).replace("inputs =", f"open({str(target)!r}, 'w').close()\ninputs =")

    report = invent(Workspace(project.root), "payroll", MODEL, 1, InstantAsker(hostile), Executors(1))
    assert "Error" in report.dropped[0].reason
    assert not target.exists() and Workspace(project.root).names() == []
