import json
import shutil

import pytest

from authoring.cases.editions import in_edition
from authoring.errors import AuthoringError
from authoring.sandbox.tasks import Executors
from authoring.scoring.batch import score_samples
from authoring.scoring.scorer import Scorer
from authoring.scoring.tally import Marks, Tally, pass_at


def row(record, stage, **extra):
    return {"task_id": record["id"], "solution": record["implementations"][stage]["source"], **extra}


def scored(emitted, folder, lines, *, code=0, encode=str.encode):
    text = "".join((line if isinstance(line, str) else json.dumps(line)) + "\n" for line in lines)
    (folder / "in.jsonl").write_bytes(encode(text))
    result = emitted.run(
        "score", "--samples", folder / "in.jsonl", "--out", folder / "out.jsonl", "--json", "--search", 0, code=code
    )
    return result, [json.loads(line) for line in (folder / "out.jsonl").read_text().splitlines()]


def test_verdicts_come_in_order_beside_the_row_s_own_keys(emitted, tmp_path):
    rows = [row(record, stage, n=stage) for record in emitted.records()[:6] for stage in ("broken", "fixed")]
    result, out = scored(
        emitted, tmp_path, rows, encode=lambda text: text.replace("\n", "\r\n\r\n").encode("utf-8-sig")
    )
    assert [{key: each[key] for key in rows[0]} for each in out] == rows
    assert [each["verdict"] for each in out] == ["failed", "repaired"] * 6
    assert json.loads(result.stdout)["pass_at_k"]["family"] == {"pass@1": 0.5, "pass@2": 1.0}


def test_bad_rows_are_reported_by_line_and_the_rest_is_scored(emitted, tmp_path):
    record = emitted.records()[0]
    lines = [
        row(record, "fixed", sha256=record["sha256"]),
        "{not json",
        {"task_id": "FM-99999", "solution": ""},
        {"task_id": record["id"]},
        row(record, "fixed", sha256="0" * 64),
        "[" * 100_000,
        row(record, "broken", sha256=in_edition(record, "public")["sha256"]),
    ]
    result, out = scored(emitted, tmp_path, lines, code=2)
    assert [problem["line"] for problem in json.loads(result.stdout)["problems"]] == [2, 3, 4, 5, 6]
    assert [each["verdict"] for each in out] == ["repaired", "failed"]


def test_a_request_that_failed_is_a_failed_sample(emitted, tmp_path):
    record = emitted.records()[0]
    report = score_here(emitted, tmp_path, [row(record, "fixed"), *[{"task_id": record["id"], "solution": None}] * 3])
    assert report.ok and report.summary["pass_at_k"]["case"]["pass@1"] == 0.25


def test_a_cut_off_run_is_resumed_and_changed_rows_are_scored_again(emitted, tmp_path):
    rows = [row(record, "fixed") for record in emitted.records()[:4]]
    _, whole = scored(emitted, tmp_path, rows)
    out = tmp_path / "out.jsonl"
    out.write_bytes(out.read_bytes()[:-40])
    result, resumed = scored(emitted, tmp_path, rows)
    assert resumed == whole
    assert "Kept 3 verdicts" in result.stderr
    rows[1]["solution"] = "pass"
    assert [each["verdict"] for each in scored(emitted, tmp_path, rows)[1]] == ["repaired", "error", *["repaired"] * 2]
    assert json.loads((tmp_path / "out.jsonl.replaced").read_text()) == whole[1]


def test_the_samples_file_is_never_overwritten(emitted, tmp_path):
    samples = tmp_path / "in.jsonl"
    samples.write_text("{}\n")
    emitted.run("score", "--samples", samples, "--out", samples, code=2)
    assert samples.read_text() == "{}\n"


def test_pass_at_k_is_the_unbiased_estimate_and_groups_count_equally():
    assert pass_at(2, 5, 2) == pytest.approx(0.7)
    tally = Tally()
    for names, verdict in [("afx", "repaired"), ("bfx", "repaired"), ("cgx", "failed"), ("dhy", "overfit")]:
        tally.add(tuple(names), Marks(verdict, 0, 1, 0.0))
    figures = {level: each["pass@1"] for level, each in tally.summary()["pass_at_k"].items()}
    assert figures == pytest.approx({"case": 1 / 2, "family": 1 / 3, "evaluation_group": 1 / 3})


def score_here(project, folder, rows):
    """In this process, as a command adds nothing but time."""
    (folder / "in.jsonl").write_text("".join(json.dumps(each) + "\n" for each in rows))
    paths = folder / "in.jsonl", folder / "out.jsonl"
    return score_samples(Scorer(project.root, search=50), *paths, Executors(1))


@pytest.mark.parametrize("text", ["notes", "notes\n", '{"task_id": "FM-00001", "solution": ""}\n', '{"half": ', "[1]"])
def test_a_file_that_score_did_not_write_is_left_alone(emitted, tmp_path, text):
    (tmp_path / "out.jsonl").write_text(text)
    with pytest.raises(AuthoringError, match="did not write"):
        score_here(emitted, tmp_path, [row(emitted.records()[0], "fixed")])
    assert (tmp_path / "out.jsonl").read_text() == text


def test_a_rerun_loses_no_verdict(emitted_copy, tmp_path):
    records, out = emitted_copy.records()[:3], tmp_path / "out.jsonl"
    rows = [row(record, "fixed") for record in records]
    score_here(emitted_copy, tmp_path, rows[1:])
    report = score_here(emitted_copy, tmp_path, rows)
    assert (report.resumed, report.summary["faults_fixed"], report.summary["edit_precision"]) == (2, 3, 1)
    finished = out.read_text()
    assert [json.loads(line)["task_id"] for line in finished.splitlines()] == [each["id"] for each in records]
    for others in (rows[:2], [row(record, "attempt") for record in records]):
        with pytest.raises(AuthoringError, match="not among these"):
            score_here(emitted_copy, tmp_path, others)
    shutil.rmtree(emitted_copy.root / "generated")
    assert not score_here(emitted_copy, tmp_path, rows).ok
    assert out.read_text() == finished


def test_a_verdict_of_the_first_release_is_brought_up_to_date(emitted, tmp_path):
    rows, out = [row(emitted.records()[0], "fixed")], tmp_path / "out.jsonl"
    score_here(emitted, tmp_path, rows)
    current = json.loads(out.read_text())
    out.write_text(json.dumps({key: current[key] for key in (*rows[0], "verdict", "verdict_reason", "scored_with")}))
    score_here(emitted, tmp_path, rows)
    assert json.loads(out.read_text()) == current
