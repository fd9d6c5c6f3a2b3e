import json

import pytest

from authoring.cases.editions import in_edition
from authoring.scoring.tally import Marks, Tally, pass_at


def row(record, stage, **extra):
    return {"task_id": record["id"], "solution": record["implementations"][stage]["source"], **extra}


def scored(emitted, folder, lines, *, code=0, encode=str.encode):
    text = "".join((line if isinstance(line, str) else json.dumps(line)) + "\n" for line in lines)
    (folder / "in.jsonl").write_bytes(encode(text))
    result = emitted.run("score", "--samples", folder / "in.jsonl", "--out", folder / "out.jsonl", "--json", code=code)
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
