"""`suggest --from`."""

import json
import shutil

import pytest
from model_support import MODEL, fenced, write_rows
from packaged import add_package
from support import Project

from authoring.commands.learning import learn_from
from authoring.commands.suggesting import attempt_digest, fault_specs
from authoring.errors import AuthoringError
from authoring.sandbox.tasks import Executors
from authoring.scoring.cases import find_case
from authoring.spec.loading import load_mechanism
from authoring.spec.workspace import Workspace

SPEC = "mechanisms/label/mechanism.yaml"
LABEL = """
from hypothesis import strategies as st

inputs = st.tuples(st.text(" ab", max_size=8), st.integers(0, 9))

def valid(name, count):
    return len(name) <= 8 and 0 <= count <= 9

def reference(name, count):
    name = name.strip()
    shown = min(count, 5)
    return [name, shown]
"""


def reply(cleaned, shown="min(count, 5)"):
    return fenced(f"def solve(name, count):\n    name = {cleaned}\n    shown = {shown}\n    return [name, shown]")


PARTIAL, SAME = reply("name.lstrip()"), reply("name[len(name) - len(name.lstrip()):]")
NEW_BUG = reply("name.strip()", "min(count, 6)")


@pytest.fixture(scope="module")
def labels(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("labels"))
    project.add("label", LABEL, {"untrimmed": (("name.strip()", "name"), ("name.strip()", "name.rstrip()"))})
    project.write(SPEC, project.read(SPEC) + "    draft: true  # mine\n")
    project.run("emit", "--drafts")
    return project


@pytest.fixture
def project(labels, tmp_path):
    return Project(shutil.copytree(labels.root, tmp_path / "copy"))


def verdicts(project, *replies):
    rows = [{"task_id": "FM-00001", "solution": each, "verdict": "failed", "model": MODEL} for each in replies]
    write_rows(project.root / "verdicts.jsonl", rows)
    return project.root / "verdicts.jsonl"


def learned(project, *replies):
    workspace = Workspace(project.root)
    result = learn_from(workspace, "label", verdicts(project, *replies), Executors(1), most=None, write=True)
    return result, load_mechanism(workspace, "label")


def mark_as_machine_made(project):
    workspace = Workspace(project.root)
    digest = attempt_digest(fault_specs(workspace, load_mechanism(workspace, "label"))["untrimmed"])
    project.write(SPEC, project.read(SPEC) + f"    machine_made: true\n    attempt_digest: '{digest}'\n")


def test_wrong_replies_become_failed_fixes_and_faults_once_each(project):
    before = project.read(SPEC)
    noisy = NEW_BUG.replace("[name, shown]", "list((name, shown))")
    verdicts(project, PARTIAL, SAME, noisy, NEW_BUG, reply("name"), reply("name.rstrip()"), "No.", None)
    command = "suggest", "label", "--from", "verdicts.jsonl", "--json"
    found = json.loads(project.run(*command).stdout)
    assert project.read(SPEC) == before and not (project.root / "mechanisms/label/wrong").exists()
    assert json.loads(project.run(*command, "--write").stdout) == found

    assert project.read(SPEC).startswith(before), "an author's own attempt stays"
    mechanism = load_mechanism(Workspace(project.root), "label")
    [wrong], [_, new] = mechanism.wrong, mechanism.faults
    assert "name.lstrip()" in wrong.code and wrong.written_by == MODEL
    assert new.broken == mechanism.reference.replace("count, 5", "count, 6")
    assert new.draft and new.attempt and new.broken_by == MODEL and mechanism.is_foreign
    project.run("emit", "--drafts")
    again = json.loads(project.run(*command, "--write").stdout)
    assert not again["suggestions"] and not again["wrong"]


def test_one_reply_replaces_a_machine_made_attempt_and_gives_a_new_fault(project):
    mark_as_machine_made(project)
    _, mechanism = learned(project, reply("name.lstrip()", "min(count, 6)"))
    old, new = mechanism.faults
    assert "name.lstrip()" in old.attempt and (old.attempt_by, old.attempt_digest) == (MODEL, "")
    assert old.failed_approach != "The failed_approach of untrimmed." and old.title == "The title of untrimmed."
    assert "name.strip()" in new.broken and "count, 6" in new.broken
    assert not mechanism.wrong and "# mine" in project.read(SPEC)


@pytest.mark.parametrize(("old", "new"), [("The failed_approach", "My account"), ("draft: true", "draft: false")])
def test_a_draft_that_was_edited_or_accepted_is_left_alone(project, old, new):
    mark_as_machine_made(project)
    project.write(SPEC, before := project.read(SPEC).replace(old, new))
    _, mechanism = learned(project, PARTIAL)
    assert project.read(SPEC) == before and len(mechanism.wrong) == 1


def test_a_draft_without_a_digest_is_copied_before_it_changes(project):
    project.write(SPEC, before := project.read(SPEC) + "    machine_made: true\n")
    _, mechanism = learned(project, PARTIAL)
    assert "name.lstrip()" in mechanism.faults[0].attempt
    assert [path.read_text() for path in project.root.glob("replies/replaced/*")] == [before]


def test_a_reply_that_ends_its_process_costs_only_itself(project):
    result, mechanism = learned(project, reply("__import__('os')._exit(1)"), PARTIAL)
    assert len(mechanism.wrong) == 1 and result.unused.total() == 1


def test_a_file_of_other_rows_is_refused_with_its_line(project):
    path = project.write("verdicts.jsonl", '\n{"task_id": "FM-00001"}\n')
    with pytest.raises(AuthoringError, match="verdicts.jsonl:2: the row lacks"):
        learn_from(Workspace(project.root), "label", path, Executors(1), most=None, write=False)


def test_a_repair_of_a_short_script_is_carried_back_to_its_package(tmp_path):
    add_package(project := Project(tmp_path), "less")
    project.run("emit")
    workspace = Workspace(project.root)
    case = find_case("FM-00001", project.root)
    assert not case.broken.program.is_package
    wrong = case.stages["fixed"].code.replace("net - share(net, rate)", "net - share(net, min(rate, 50))")
    result = learn_from(workspace, "less", verdicts(project, fenced(wrong)), Executors(1), most=None, write=False)
    [found] = result.suggestions
    assert "+    return net - rates.share(net, min(rate, 50))" in found["broken_diff"]
