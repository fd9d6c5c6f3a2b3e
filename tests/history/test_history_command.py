"""`harvest --history`, on one repository that has each kind of commit."""

import json
import shutil

import pytest
from repositories import ADDRESS, AUTHOR, Clone
from ruamel.yaml import YAML
from support import Project

import authoring

FIRST = '''
def leap(y):
    """Whether a year of the Gregorian calendar has 366 days.

    >>> leap(2024), leap(2023), leap(1900), leap(2000), leap(1)
    (True, False, False, True, False)
    """
    return y % 4 == 0


def fee(days, rate):
    """Charge `rate` for each day after the first 14, and at most 500.

    >>> fee(20, 3), fee(2, 7), fee(14, 5), fee(300, 9)
    (18, 0, 0, 500)
    """
    late = days - 14
    total = late * rate
    return total


def clock(minutes):
    """Write minutes as hours and minutes.

    >>> clock(135), clock(20), clock(1500)
    ('2:15', '0:20', '25:00')
    """
    if minutes < 0:
        raise ValueError("negative")
    hours = minutes // 60
    return f"{hours}:{minutes % 60:02}"
'''
COMMITS = {
    "Fix century years": [("y % 4 == 0", "y % 4 == 0 and y % 100 != 0")],
    "more calendar work": [("y % 100 != 0", "(y % 100 != 0 or y % 400 == 0)")],
    "Fix early returns": [("days - 14", "max(0, days - 14)")],
    "Start on the cap": [("return total", "return min(CAP, total)")],
    "Fix the cap": [("CAP", "500")],
    "Fix the wording": [('"negative"', '"minutes must not be negative"')],
    "A clock starts again each day": [("minutes // 60", "minutes // 60 % 24"), ("'25:00'", "'1:00'")],
    "Fix: a clock has 12 hours": [("% 24", "% 12"), ("as hours and minutes", "as time on a dial")],
    "clock: separator": [("clock(minutes)", 'clock(minutes, mark=":")'), ("{hours}:", "{hours}{mark}")],
    "Tidy names": [("leap(y)", "leap(year)"), (" y %", " year %"), ("(y %", "(year %"), ("late", "overdue")],
}


def harvested(project, *options, code=0):
    result = project.run("harvest", "clone/rules.py", "--history", "--faults", 0, "--json", *options, code=code)
    found = json.loads(result.stdout)
    return {each["origin"].partition("::")[2]: each for each in found["harvested"]}, found


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("history") / "cases")
    clone, text, shas = Clone(project.root / "clone"), FIRST, {}
    clone.commit("Python 2", {"rules.py": FIRST + '\nprint "loaded"\n'})
    for message, edits in COMMITS.items():
        for old, new in edits:
            text = text.replace(old, new)
        shas[message] = clone.commit(message, {"rules.py": text})
    return project, clone, shas, harvested(project, "--license", "MIT")


def faults_of(project, entry):
    return YAML(typ="safe").load(project.read(f"mechanisms/{entry['name']}/mechanism.yaml"))["faults"]


def test_a_first_fix_that_failed_is_the_attempt_in_todays_code(built):
    project, _, shas, (found, _) = built
    faults = faults_of(project, found["leap"])
    assert found["leap"]["commits"] == dict.fromkeys(faults, shas["more calendar work"])
    [name] = [name for name, each in faults.items() if "attempt" in each.get("real_stages", ())]
    project.run("emit", found["leap"]["name"])
    record = project.records(f"*/{name}")[0]
    codes = [record["implementations"][stage]["code"].strip().split("return ")[1] for stage in ("broken", "attempt")]
    assert codes == ["year % 4 == 0", "year % 4 == 0 and year % 100 != 0"]
    assert record["provenance"]["repair_date"] == "2020-01-03"
    assert record["provenance"]["real_stages"] == ["broken", "attempt", "fixed"]
    assert authoring.score(record, project.root / "clone", search=0).verdict == "repaired"
    assert [each for each in (AUTHOR, ADDRESS, *COMMITS) if each in json.dumps(record)] == []


def test_two_unrelated_fixes_in_a_row_are_two_faults_and_no_real_attempt(built):
    project, _, shas, (found, _) = built
    assert sorted(found["fee"]["commits"].values()) == sorted([shas["Fix early returns"], shas["Fix the cap"]])
    assert [each for each in faults_of(project, found["fee"]).values() if "real_stages" in each] == []


def test_rewording_a_deliberate_change_and_a_new_parameter_are_no_bugs(built):
    *_, (_, result) = built
    assert [(each["origin"], each["reason"]) for each in result["skipped"]] == [
        ("clone/rules.py::clock", "has no bug in its history")
    ]


def test_a_second_run_takes_only_what_new_commits_bring(built, tmp_path):
    source, _, shas, (first, _) = built
    project = Project(shutil.copytree(source.root, tmp_path / "cases"))
    clone, text = Clone(project.root / "clone"), project.read("clone/rules.py")
    clone.commit("Speed up", {"rules.py": text.replace("% 60:02", "% 60")})
    fix = clone.commit("Fix padding", {"rules.py": text})
    found, result = harvested(project)
    assert [found[name] for name in first] == list(first.values()) and result["refreshed"] == []
    assert list(found["clock"]["commits"].values()) == [fix]


def test_a_shallow_clone_and_a_dataset_are_named(built, project):
    built[1].git("clone", "-q", "--depth", "1", f"file://{built[1].root}", project.root / "clone")
    project.write("tasks.jsonl", "")
    said = project.run("harvest", "clone", "tasks.jsonl", "--history", "--faults", 0, code=2).stderr
    assert "is in a shallow clone" in said and "tasks.jsonl: has no history" in said
