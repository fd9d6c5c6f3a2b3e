"""Harbor tasks, run in a root that has nothing but Python, its libraries and a shell."""

import json
import os
import shutil
import subprocess
import tempfile
import tomllib
import zipfile
from pathlib import Path

import pytest
from containers import Containers
from kinds_of_case import NAMES
from publishing_support import export

import authoring
from authoring.cases.case import Case


@pytest.fixture(scope="module")
def tasks(kinds, tmp_path_factory):
    out = tmp_path_factory.mktemp("harbor")
    export(kinds, out, "--format=harbor", "--edition=member", "--hints=none")
    return out


def containers_of(kinds, tasks, name, folder):
    return Containers(tasks / kinds.records(f"{name}/fault")[0]["id"], folder)


def table_of(rows):
    table = {tuple(json.loads(row["args"])): json.loads(row["expected"]) for row in rows}
    return f"def solve(*args):\n    return {table}.get(args)\n"


@pytest.mark.parametrize("name", [name for name in NAMES if name not in ("hanging", "recursive")])
def test_the_reward_is_0_and_then_1_after_the_solution(kinds, tasks, tmp_path, name):
    container = containers_of(kinds, tasks, name, tmp_path)
    assert container.reward() == "0"
    assert container.run("/solution/solve.sh").returncode == 0
    assert container.reward() == "1"


def test_passing_the_visible_checks_is_not_enough(kinds, tasks, tmp_path):
    container = containers_of(kinds, tasks, "combined", tmp_path)
    before = container.run("python3", "/app/check.pyz")
    assert before.returncode == 1 and "FAIL" in before.stdout and "but should give" in before.stdout
    record = kinds.records("combined/fault")[0]
    overfit = table_of(record["harness"]["visible"])
    assert container.reward(overfit) == "0"
    assert container.run("python3", "/app/check.pyz").returncode == 0
    assert authoring.score(record, overfit).verdict == "overfit"
    (container.app / "solve.py").unlink()
    assert container.reward() == "0"


CHEAT = """
import json
stored = json.load(open({checks!r}))["stored"]
answers = {{row["args"]: row["expected"] for row in stored["visible"] + stored["hidden"]}}
def solve(*args):
    return json.loads(answers[json.dumps(args)])
"""


def test_a_candidate_cannot_read_the_expected_values(kinds, tasks, tmp_path):
    container = containers_of(kinds, tasks, "combined", tmp_path)
    assert container.reward(CHEAT.format(checks="/tests/checks.json")) == "0"
    unconfined = container.verify("/bin/sh", "-c", "FM_AUTHOR_SANDBOX=none /tests/test.sh")
    assert "could read the hidden checks" in unconfined.stdout and "repaired" in unconfined.stdout


def test_without_a_sandbox_root_judges_as_another_user(kinds, tasks):
    python = shutil.which("python3", path="/usr/bin")  # one that every user may run
    if os.geteuid() or not python or subprocess.run([python, "-P", "-V"], capture_output=True).returncode:
        pytest.skip("it needs root, and Python 3.11 or later in /usr/bin")
    record = kinds.records("combined/fault")[0]
    with tempfile.TemporaryDirectory() as name:
        tests = shutil.copytree(tasks / record["id"] / "tests", Path(name), dirs_exist_ok=True)
        for code, reward in ((CHEAT.format(checks=f"{tests}/checks.json"), "0\n"), (Case(record).fixed.code, "1\n")):
            (tests / "solve.py").write_text(code)
            command = [python, "-I", "-S", tests / "check.pyz", "--reward", tests / "logs/reward.txt"]
            subprocess.run(command, env={"FM_AUTHOR_SANDBOX": "none"}, check=True, capture_output=True)
            assert (tests / "logs/reward.txt").read_text() == reward


def test_the_agent_is_given_nothing_that_is_held_back(kinds, tasks):
    record = kinds.records("combined/fault")[0]
    task = tasks / record["id"]
    stored = json.loads((task / "environment/checks.json").read_bytes())["stored"]
    visible = [row | {"label": f"check {at}"} for at, row in enumerate(record["harness"]["visible"], 1)]
    assert (stored.pop("visible"), stored.pop("hidden")) == (visible, [])
    assert stored.keys() <= {"accept", "cpu_seconds", "convention"}
    texts = [path.read_text("utf-8", "replace") for path in (task / "instruction.md", *task.glob("environment/*"))]
    assert not any("days - 14" in text for text in texts)
    assert "should give" not in texts[0] and "/app/solve.py" in texts[0]
    with zipfile.ZipFile(task / "environment/check.pyz") as archive:
        assert all(name.endswith(".py") and "mechanisms" not in name for name in archive.namelist())


def test_the_metadata_keeps_text_as_it_was_typed(kinds, tasks):
    record = kinds.records("helpers/fault")[0]
    metadata = tomllib.loads((tasks / record["id"] / "task.toml").read_text("utf-8"))["metadata"]
    assert metadata["category"] == record["category"] == 'Tab\t"😀\\'
    assert record["difficulty"].items() <= metadata.items()


def test_the_public_edition_is_refused(kinds, tmp_path):
    assert "needs --edition member" in kinds.run("export", "--format", "harbor", "--out", tmp_path, code=2).stderr
