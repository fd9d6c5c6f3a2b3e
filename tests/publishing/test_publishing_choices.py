"""Which cases are published, and what a publisher is told about them."""

import json
import shutil

import pytest
from publishing_support import export, rows_in
from support import FEE_FAULTS

import authoring
from authoring.cases.splits import Splits
from authoring.errors import AuthoringError


def exported(project, *options):
    said = export(project, "out", *options)
    return said, {row["id"]: row for row in rows_in(project.root / "out")}


def verdicts(project, name, rows):
    lines = [json.dumps({"task_id": case_id, "verdict": verdict}) for case_id, verdict in rows]
    return project.write(name, "\ufeff" + "\r\n".join(lines) + "\r\n\r\n")


def test_one_fault_for_a_mechanism_stays_the_same_when_another_is_added(project):
    project.add()
    project.run("emit")
    said, before = exported(project)
    assert "siblings" not in said
    project.add(faults={"a-cap": (("500,", "700,"), ("500,", "600,")), **FEE_FAULTS})
    project.run("emit")
    assert "2 of the 2 held repairs have siblings" in exported(project)[0]
    said, after = exported(project, "--one-per-mechanism")
    assert "siblings" not in said and list(after) == list(before)
    project.run("site", "--one-per-mechanism", "--out", "site")
    assert sorted(path.stem for path in project.root.glob("site/cases/*.json")) == list(before)
    assert not any(b"a-cap" in path.read_bytes() for path in project.root.glob("site/**/*.*"))


def test_missing_cases_are_reported_unless_their_fault_is_gone(emitted_copy):
    first, second, *_ = sorted(emitted_copy.root.glob("generated/batch-crafting/*"))
    shutil.rmtree(first / "case-03")
    shutil.rmtree(second)
    said = emitted_copy.run("site", "--out", "site").stderr
    assert f"{first.name}: has 4 of its 5 cases" in said and f"{second.name}: has 0 of its 5 cases" in said
    shutil.rmtree(emitted_copy.root / "mechanisms/batch-crafting")
    said, _ = exported(emitted_copy)
    assert first.name in said and second.name not in said


def test_verdicts_give_solve_rates_and_a_band_keeps_some(emitted_copy):
    first = [("FM-00001", "repaired"), ("FM-00002", "repaired"), ("FM-00003", "overfit"), ("FM-99999", "failed")]
    second = [("FM-00002", "timeout"), ("FM-00002", "error"), ("FM-00002", "failed")]
    files = [f"--verdicts={verdicts(emitted_copy, f'{n}.jsonl', rows)}" for n, rows in enumerate((first, second))]
    said, rows = exported(emitted_copy, *files)
    assert [rows[f"FM-0000{number}"]["solve_rate"] for number in (1, 2, 3, 4)] == [1, 0.25, 0, None]
    assert f"{len(rows) - 3} of the cases have no verdict" in said
    assert list(exported(emitted_copy, *files, "--min-solve-rate=0.25", "--max-solve-rate=0.9")[1]) == ["FM-00002"]
    assert list(exported(emitted_copy, *files, "--max-solve-rate=0")[1]) == ["FM-00003"]


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([("FM-00001", "failed"), ("FM-00001", None)], [], "v.jsonl:2: the row has no verdict"),
        ([("XY-00001", "failed")], [], "v.jsonl: has no verdict on any case"),
        ([("FM-00001", "failed")], ["--min-solve-rate=50"], "must be from 0 to 1"),
    ],
)
def test_verdicts_that_cannot_serve_are_refused(emitted_copy, rows, options, message):
    with pytest.raises(AuthoringError, match=message):
        exported(emitted_copy, "--verdicts", verdicts(emitted_copy, "v.jsonl", rows), *options)
    assert not (emitted_copy.root / "out").exists()


def test_one_split_can_be_written_with_the_prompts_of_the_api(emitted_copy):
    split = Splits().of("batch-crafting")
    _, rows = exported(emitted_copy, "--split", split, "--hints", "attempt")
    tasks = authoring.tasks(emitted_copy.root, split=split, hints="attempt")
    assert {task["id"]: task["prompt"] for task in tasks} == {key: row["prompt"] for key, row in rows.items()}
