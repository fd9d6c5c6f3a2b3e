"""`harvest` and `new --function`, as a user runs them."""

import json
import re
import shutil

import pytest
from support import REPOSITORY, Project

import authoring

FEES = re.search(r"```python\n(.*?)```", (REPOSITORY / "docs/harvest.md").read_text("utf-8"), re.DOTALL)[1]
CLOCK = '''
def minutes(clock):
    """The minutes since midnight of a time."""
    hours, rest = clock.split(":")
    return int(hours) * 60 + int(rest)

def halve(n):
    """Half of n."""
    return n // 3

def escape(n):
    """Leaves a mark.

    >>> escape(1)
    1
    """
    return getattr(__import__("builtins"), "open")(MARK, "w").write(str(n))
'''
SUITE = """
from shop.clock import halve, minutes

def test_minutes():
    assert (minutes("09:30"), minutes("17:05")) == (570, 1025)

def test_crash():
    __import__("os")._exit(3)

def test_halve():
    assert halve(minutes("00:08")) == 4
"""
TASK = {
    "task_id": "Demo/1",
    "prompt": 'def count_above(xs, limit):\n    """How many of xs are greater than limit."""\n',
    "declaration": "def count_above(xs, limit):\n",
    "canonical_solution": "    return sum(1 for x in xs if x > limit)\n",
    "buggy_solution": "    return sum(1 for x in xs if x >= limit)\n",
    "test": "def check(f):\n    assert f([1, 5, 3], 3) == 1\n    assert f([4, 4], 2) == 2\n",
    "entry_point": "count_above",
}
ARGUMENTS = ("harvest", "shop", "tasks.jsonl", "--tests", "tests", "--faults", 2, "--jobs", 1)


@pytest.fixture(scope="module")
def harvested(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("harvested") / "my cases")
    project.write("shop/__init__.py", "from .fees import late_fee\n")
    project.write("shop/fees.py", FEES)
    project.write("shop/clock.py", f"MARK = {str(project.root / 'mark')!r}\n{CLOCK}")
    project.write("shop/unfinished.py", "\ndef f(:\n")
    project.write("tests/test_clock.py", SUITE)
    project.write("tasks.jsonl", json.dumps(TASK) + "\n{\n")
    result = project.run(*ARGUMENTS, "--json")
    project.run("emit", "--seed", 1, "--frozen", "--jobs", 1)
    return project, json.loads(result.stdout), result.stderr


def test_each_definition_and_row_is_harvested_or_skipped_with_a_reason(harvested):
    project, report, messages = harvested
    faults = {each["origin"]: each["faults"] for each in report["harvested"]}
    assert list(faults) == ["shop/clock.py::minutes", "shop/fees.py::late_fee", "Demo/1"]
    assert faults["shop/fees.py::late_fee"] and "given" in faults["Demo/1"]
    reasons = {each["origin"]: each["reason"] for each in report["skipped"]}
    assert list(reasons) == ["shop/clock.py::halve", "shop/clock.py::escape", "shop/unfinished.py:2", "tasks.jsonl:2"]
    assert "test_clock.py::test_halve" in reasons["shop/clock.py::halve"]
    assert "tasks.jsonl:2: the row is not valid JSON" in messages and "test_crash was left out" in messages
    assert not (project.root / "mark").exists()


def test_records_say_where_they_come_from(harvested):
    records = harvested[0].records()
    assert len(records) == 5 * sum(len(each["faults"]) for each in harvested[1]["harvested"])
    assert {each["provenance"]["license"] for each in records} == {"unknown"}
    made = {each["provenance"].get("machine_made", False) for each in harvested[0].records("shop-*/*")}
    assert made == {True}


def test_an_independent_solution_repairs_the_known_bug_and_the_bug_does_not(harvested):
    record = harvested[0].records("tasks-demo-1/given")[0]
    solution = "def solve(xs, limit):\n    return len([x for x in xs if limit < x])"
    assert record["provenance"]["origin"] == "Demo/1"
    assert authoring.score(record, solution).verdict == "repaired"
    assert authoring.score(record, solution.replace("<", "<=")).verdict != "repaired"


def test_a_second_run_keeps_edits_and_makes_again_only_what_is_missing(harvested, tmp_path):
    project = Project(shutil.copytree(harvested[0].root, tmp_path / "copy"))
    project.write("mechanisms/shop-fees-late-fee/model.py", "# mine now\n")
    project.write("shop/fees.py", FEES.replace("A loan", "Any loan"))
    shutil.rmtree(project.root / "mechanisms/shop-clock-minutes")
    summary = project.run(*ARGUMENTS).stdout
    assert re.search(r"Harvested 1 mechanism with .*; 2 already there", summary)
    assert re.search(r"2 +is malformed", summary)
    assert project.read("mechanisms/shop-fees-late-fee/model.py") == "# mine now\n"
    for file in ("mechanism.yaml", "model.py", "fixtures.json"):
        path = f"mechanisms/shop-clock-minutes/{file}"
        assert project.read(path) == harvested[0].read(path)


@pytest.mark.parametrize(
    ("source", "code", "message"),
    [("gone.py", 2, "does not exist"), ("notes.txt", 2, "is not a folder"), ("empty.py", 1, "nothing was harvested")],
)
def test_a_source_with_nothing_in_it(project, source, code, message):
    project.write("notes.txt", "")
    project.write("empty.py", "")
    assert message in project.run("harvest", source, code=code).stderr


def test_new_starts_from_a_function(project):
    project.write("fees.py", FEES)
    assert "did you mean `late_fee`" in project.run("new", "fee", "--function", "fees.py::latefee", code=2).stderr
    assert "suggest fee" in project.run("new", "fee", "--function", "fees.py::late_fee").stdout
    mechanism = authoring.load("fee", root=project.root)
    assert (mechanism.name, mechanism.faults, mechanism.examples[0].args) == ("fee", (), [20, 25])
