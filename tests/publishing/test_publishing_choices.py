"""Which cases are published, and what a publisher is told about them."""

import json
import shutil

import pytest
from publishing_support import emit, export, rows_in
from support import FEE_FAULTS, REPOSITORY, Project

import authoring
from authoring.cases.case import Case
from authoring.cases.splits import Splits
from authoring.errors import AuthoringError


def exported(project, *options):
    said = export(project, "out", *options)
    return said, {row["id"]: row for row in rows_in(project.root / "out")}


def verdicts(project, name, rows):
    lines = [json.dumps({"task_id": case_id, "verdict": verdict}) for case_id, verdict in rows]
    return project.write(name, "\ufeff" + "\r\n".join(lines) + "\r\n\r\n")


def test_the_published_fault_stays_the_same_when_a_sibling_is_added(project):
    project.add()
    emit(project)
    said, before = exported(project)
    assert "left out" not in said
    project.add(faults={"a-cap": (("500,", "700,"), ("500,", "600,")), **FEE_FAULTS})
    emit(project)
    said, after = exported(project)
    assert "left out 5 cases that would give away a held repair, such as those of fee/a-cap" in said
    assert list(after) == list(before) and "leaves out 5 cases" in project.read("out/README.md")
    assert len(exported(project, "--all-faults")[1]) == 10
    assert list(exported(project, "--all-faults", "--one-per-mechanism")[1]) == list(before)
    project.run("site", "--out", "site")
    assert sorted(path.stem for path in project.root.glob("site/cases/*.json")) == list(before)
    assert not any(b"a-cap" in path.read_bytes() for path in project.root.glob("site/**/*.*"))


def test_what_a_spec_has_removed_is_left_out_and_what_it_has_changed_is_refused(project):
    faults = {"a-cap": (("500,", "700,"), ("500,", "600,")), **FEE_FAULTS}
    project.add(faults=faults, extra="repair_access: open")
    emit(project)
    project.add(extra="repair_access: 'open'  # still")
    said, rows = exported(project)
    assert "5 cases whose fault was removed" in said and {row["family"] for row in rows.values()} == {"fee-free-period"}
    for key, line in {"repair_access": "", "license": "license: MIT", "group": "group: fees"}.items():
        project.add(faults=faults, extra=line and f"repair_access: open\n{line}")
        with pytest.raises(AuthoringError, match=f"its `{key}` is not that of its cases; run `fm-author emit fee`"):
            exported(project)
    shutil.rmtree(project.root / "mechanisms/fee")
    with pytest.raises(AuthoringError, match="no case is left"):
        exported(project)


def test_missing_cases_are_reported_unless_their_fault_is_gone(emitted_copy):
    first, second, *_ = sorted(emitted_copy.root.glob("generated/batch-crafting/[!_]*"))
    shutil.rmtree(first / "case-03")
    shutil.rmtree(second)
    said = emitted_copy.run("site", "--out", "site").stderr
    assert f"{first.name}: has 4 of its 5 cases" in said and f"{second.name}: has 0 of its 5 cases" in said
    shutil.rmtree(emitted_copy.root / "mechanisms/batch-crafting")
    assert "of its 5 cases" not in exported(emitted_copy)[0]


def test_verdicts_give_solve_rates_and_a_band_keeps_some(emitted_copy):
    first = [("FM-00001", "repaired"), ("FM-00002", "repaired"), ("FM-00003", "overfit"), ("FM-99999", "failed")]
    second = [("FM-00002", "timeout"), ("FM-00002", "error"), ("FM-00002", "failed")]
    files = [f"--verdicts={verdicts(emitted_copy, f'{n}.jsonl', rows)}" for n, rows in enumerate((first, second))]
    files.append("--all-faults")
    said, rows = exported(emitted_copy, *files)
    assert [rows[f"FM-0000{number}"]["solve_rate"] for number in (1, 2, 3, 4)] == [1, 0.25, 0, None]
    assert f"{len(rows) - 3} of the cases have no verdict" in said
    assert list(exported(emitted_copy, *files, "--min-solve-rate=0.25", "--max-solve-rate=0.9")[1]) == ["FM-00002"]
    assert list(exported(emitted_copy, *files, "--max-solve-rate=0")[1]) == ["FM-00003"]


def test_a_verdict_counts_for_the_code_and_checks_that_were_scored(project):
    project.add()
    emit(project)
    case = Case(project.records()[0])
    samples = [("a", case.fixed), ("a", case.broken), ("a", case.attempt), ("b", case.fixed)]
    lines = [json.dumps({"task_id": case.id, "solution": stage.code, "model": model}) for model, stage in samples]
    project.run("score", "--samples", project.write("s.jsonl", "\n".join(lines)), "--out=v.jsonl", "--search=20")
    spec, option = "mechanisms/fee/mechanism.yaml", f"--verdicts={project.root / 'v.jsonl'}"
    project.write(spec, project.read(spec).replace("Rules matter.", "Other words."))
    emit(project)
    row = exported(project, option)[1][case.id]
    assert (row["solve_rate"], json.loads(row["solve_rate_by_model"])) == (0.5, {"a": 1 / 3, "b": 1})
    assert "measured with a, b" in project.read("out/README.md")
    project.write(spec, project.read(spec).replace("days - 13", "days - 12"))
    emit(project)
    with pytest.raises(AuthoringError, match="ignored 4 verdicts on code or checks that have changed"):
        exported(project, option)


@pytest.mark.parametrize("sample", ["format-1", "format-2/judged"])
def test_a_released_verdict_file_matches_before_and_after_its_cases_are_emitted_again(tmp_path, sample):
    project = Project(shutil.copytree(REPOSITORY / "tests/cases" / sample, tmp_path / "old"))
    option = f"--verdicts={project.root / 'verdicts.jsonl'}"
    assert exported(project, option)[1]["FM-00001"]["solve_rate"] == 0.5
    emit(project)
    assert exported(project, option)[1]["FM-00001"]["solve_rate"] == 0.5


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
    _, rows = exported(emitted_copy, "--split", split, "--hints", "attempt", "--all-faults")
    tasks = authoring.tasks(emitted_copy.root, split=split, hints="attempt")
    assert {task["id"]: task["prompt"] for task in tasks} == {key: row["prompt"] for key, row in rows.items()}
