import json
import shutil

import pytest
from model_support import MODEL, completion, converse, fenced, result_row, rows_of, serving, write_rows
from support import FEE_FAULTS, Project

from authoring.commands.evaluating.rates import rates

RIGHT = fenced("def solve(days, rate):\n    return min(max(days - 14, 0) * rate, 500)")
UNCAPPED = fenced("def solve(days, rate):\n    return max(days - 14, 0) * rate")
EVALUATE = ("evaluate", "--out", "out.jsonl", "--variants", "1", "--search", "50")


@pytest.fixture(scope="module")
def fees(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("fees"))
    project.add(faults=FEE_FAULTS | {"low-cap": (("min(500", "min(400"), ("min(500", "min(450"))})
    project.run("emit")
    return project


@pytest.fixture
def project(fees, tmp_path):
    return Project(shutil.copytree(fees.root, tmp_path / "copy"))


def test_from_prompts_to_a_band_of_difficulty(project):
    def reply_to(prompt):
        return UNCAPPED if "min(400" in prompt else RIGHT

    result, prompts = converse(project, reply_to, *EVALUATE, "--epochs", "2", "--json")
    assert len(prompts) == 4 and not any("min(500, max(0, days - 14)" in each for each in prompts)
    rows, summary = rows_of(project.root / "out.jsonl"), json.loads(result.stdout)
    assert [(row["model"], row["solution"]) for row in rows] == [(MODEL, RIGHT)] * 2 + [(MODEL, UNCAPPED)] * 2
    assert [row["verdict"] for row in rows] == ["repaired", "repaired", "failed", "failed"]
    assert summary["models"][0]["pass_at_k"]["pass@1"]["mean"] == 0.5
    [found] = summary["agreements"]
    assert (found["family"], found["agreeing"], found["expected"]) == ("fee-low-cap", 2, 500)

    before = project.read("out.jsonl")
    shutil.rmtree(project.root / "batch")
    (project.root / "out.jsonl").unlink()
    result, prompts = converse(project, reply_to, *EVALUATE, "--epochs", "2")
    assert not prompts and project.read("out.jsonl") == before
    assert "pass@2   0.500" in result.stdout and "may be unfair" in result.stdout

    options = "--verdicts", "out.jsonl", "--max-solve-rate", "0.4", "--edition", "member"
    project.run("export", "--out", "hard", *options)
    exported = "".join(path.read_text() for path in (project.root / "hard").rglob("*.jsonl"))
    assert rows[2]["task_id"] in exported and rows[0]["task_id"] not in exported


def test_a_case_with_an_unanswered_request_has_no_rate(project):
    command = (*EVALUATE, "--epochs", "2", "--model", MODEL, "--batch", "batch", "--json")
    project.run(*command, code=3)
    keys = [row["custom_id"] for row in rows_of(project.root / "batch/requests.jsonl")]
    failed = {"custom_id": keys[3], "response": {"status_code": 429, "body": {"error": {"message": "slow down"}}}}
    replies = [result_row(keys[0], "I won't.", "content_filter"), result_row(keys[1], RIGHT[:55], "length")]
    write_rows(project.root / "batch/results.jsonl", [*replies, result_row(keys[2], RIGHT), failed])
    summary = json.loads(project.run(*command, code=3).stdout)
    assert [row["verdict"] for row in rows_of(project.root / "out.jsonl")] == ["error", "error"]
    assert [*summary["models"][0]["solve_rates"].values()] == [0] and len(summary["unrated"][MODEL]) == 1
    assert [row["custom_id"] for row in rows_of(project.root / "batch/requests.jsonl")] == keys[3:]


def test_through_a_provider(project):
    pytest.importorskip("inspect_ai")

    def respond(prompt, headers):
        return (403, {"error": {"message": "no"}}) if "min(400" in prompt else (200, completion(RIGHT))

    with serving(respond) as url:
        env = {"OPENAI_BASE_URL": url, "OPENAI_API_KEY": "none"}
        result = project.run(*EVALUATE, "--model", "openai/tester", env=env, code=1)
    assert "1 new, with 100 tokens in and 10 out" in result.stderr and "no rate yet for 1 case" in result.stdout
    assert [row["verdict"] for row in rows_of(project.root / "out.jsonl")] == ["repaired"]


def test_another_file_is_not_overwritten_and_nothing_is_asked(project):
    project.write("out.jsonl", '{"mine": 1}\n')
    assert "no verdict" in project.run(*EVALUATE, "--model", MODEL, "--batch", "batch", code=2).stderr
    assert project.read("out.jsonl") == '{"mine": 1}\n' and not (project.root / "batch").exists()


def test_each_group_weighs_the_same():
    verdicts = {"a1": "rr", "a2": "rr", "a3": "rr", "b1": "rf"}
    names = {"r": "repaired", "f": "failed"}
    rows = [{"model": "m", "task_id": case, "verdict": names[each]} for case in verdicts for each in verdicts[case]]
    found = rates("m", rows, {case: case[0] for case in verdicts})
    assert (found.groups, found.pass_at_k["pass@1"].mean, found.pass_at_k["pass@2"].mean) == (2, 0.75, 1)
