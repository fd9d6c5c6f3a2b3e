"""Batch files, kept replies and the reading of what a reply states."""

import json
import shutil

import pytest
from model_support import MODEL, completion, result_row, rows_of, write_rows

from authoring.errors import AuthoringError
from authoring.generation.models.stated import StatedFault, each_valid, json_object, python_block
from authoring.models.asking import Asker
from authoring.models.intervals import wilson
from authoring.models.messages import Reply, Request, Sampling
from authoring.models.prompts import fenced
from authoring.sandbox.tasks import Progress

REQUESTS = [Request(MODEL, "one"), Request(MODEL, "one", 2), Request(MODEL, "two")]
KEYS = [each.key for each in REQUESTS]


def asked(folder, requests=REQUESTS, **options):
    with Asker(folder / "replies", Progress(), batch=folder / "batch", **options) as asker:
        return asker.replies(requests), asker


def test_requests_are_written_in_the_batch_format(tmp_path):
    asked(tmp_path, [Request("openai-api/local/org/name", "one", sampling=Sampling(0.5, 9))])
    [row] = rows_of(tmp_path / "batch/requests.jsonl")
    assert (row["method"], row["url"]) == ("POST", "/v1/chat/completions")
    messages = [{"role": "user", "content": "one"}]
    assert row["body"] == {"model": "org/name", "messages": messages, "temperature": 0.5, "max_completion_tokens": 9}


def test_a_reply_is_kept_under_its_request_and_sample_and_never_replaced(tmp_path):
    write_rows(tmp_path / "batch/results.jsonl", [result_row(key, f"reply {key}") for key in reversed(KEYS)])
    first, _ = asked(tmp_path)
    assert [first[key].text for key in KEYS] == [f"reply {key}" for key in KEYS]
    write_rows(tmp_path / "batch/results.jsonl", [result_row(key, "another") for key in KEYS])
    assert asked(tmp_path)[0] == first
    shutil.rmtree(tmp_path / "batch")
    again, asker = asked(tmp_path)
    assert (again, asker.reused, asker.written) == (first, 3, 0)
    assert not asked(tmp_path, [Request("vllm/other", "one")])[0]


@pytest.mark.parametrize(
    ("row", "reply"),
    [
        ({"response": {"status_code": 200, "body": completion("def f(", "length")}}, ("def f(", "cut_off")),
        ({"response": {"body": {"choices": [{"message": {"content": None, "refusal": "No."}}]}}}, ("No.", "refused")),
        ({"response": {"body": {"error": {"code": "content_filter", "message": "No."}}}}, ("No.", "refused")),
        ({"response": {"body": completion([{"type": "text", "text": "a"}])}}, ("a", "finished")),
        ({"response": {"body": completion("half \ud83d")}}, ("half ?", "finished")),
        ({"response": {"status_code": 429, "body": {"error": {"message": "slow down"}}}}, None),
        ({"response": {"status_code": 500, "body": None}}, None),
        ({"response": None, "error": {"code": "batch_expired", "message": "expired"}}, None),
        ({"response": {"status_code": 200, "body": {"choices": []}}}, None),
    ],
)
def test_refusals_and_cut_off_replies_stand_and_failures_are_asked_again(tmp_path, row, reply):
    write_rows(tmp_path / "batch/results.jsonl", [{"custom_id": KEYS[0], **row}])
    found, asker = asked(tmp_path, REQUESTS[:1])
    assert [each[:2] for each in found.values()] == ([reply] if reply else [])
    assert asker.written == (0 if reply else 1)


def test_a_bad_row_costs_only_itself_and_names_its_line(tmp_path):
    rows = [json.dumps(result_row("../../escape", "x")), "{cut", json.dumps(result_row(KEYS[0], "fine"))]
    (tmp_path / "batch").mkdir()
    (tmp_path / "batch/results.jsonl").write_text("\ufeff" + "\r\n".join(rows))
    found, asker = asked(tmp_path)
    assert [each.text for each in found.values()] == ["fine"]
    assert [each.line for each in asker.problems if each.kind == "warning"] == [1, 2]
    assert [path.stem for path in tmp_path.rglob("*.json")] == KEYS[:1]


def test_max_requests_bounds_a_batch(tmp_path):
    asked(tmp_path, max_requests=2)
    assert [row["custom_id"] for row in rows_of(tmp_path / "batch/requests.jsonl")] == KEYS[:2]


def test_a_damaged_reply_is_reported(tmp_path):
    write_rows(tmp_path / "batch/results.jsonl", [result_row(KEYS[0], "fine")])
    asked(tmp_path)
    next((tmp_path / "replies").rglob("*.json")).write_text('{"format": 1}')
    with pytest.raises(AuthoringError, match="delete it to ask again"):
        asked(tmp_path)


def test_a_dialogue_goes_on_from_kept_replies(tmp_path):
    def dialogue():
        [first] = yield [Request(MODEL, "one")]
        [second] = yield [Request(MODEL, first.text)]
        return second

    results = []
    for text in ("two", "three", None):
        with Asker(tmp_path / "replies", Progress(), batch=tmp_path) as asker:
            results.append(asker.result(dialogue()))
        [row] = rows_of(tmp_path / "requests.jsonl")
        write_rows(tmp_path / "results.jsonl", [result_row(row["custom_id"], text)])
    assert results == [None, None, Reply("three", "finished", 100, 10)]


def test_quoted_source_cannot_end_its_quotation():
    assert fenced("a\n```\nb") == "````\na\n```\nb\n````"


def test_the_final_blocks_of_a_reply_are_read():
    reply = '<think>```json\n{"a": 0}\n```</think>\n```python\nx = 1\n```\nOr:\n```py\nx = 2\n```\n```\n{"a": 1}\n```'
    assert (python_block(reply), json_object(reply)) == ("x = 2\n", {"a": 1})
    assert json_object('Here it is: {"a": 2} and more') == {"a": 2}
    assert json_object('```json\n{"a": [1,') == {}


def test_a_reply_names_no_path_and_sets_no_other_key():
    items = [{"name": "../../etc/Pass wd", "family": "x", "title": "a\nb"}, "no fault", {"broken": 3}]
    [fault] = each_valid(StatedFault, items)
    proposal = fault.proposal(MODEL, "x = 1\n")
    assert (proposal.name, proposal.prose) == ("etc-pass-wd", {"title": "a b"})


def test_an_interval_has_width_even_where_every_group_agrees():
    assert (round(wilson(0.5, 100).low, 4), round(wilson(0.5, 100).high, 4)) == (0.4038, 0.5962)
    assert (round(wilson(1, 10).low, 4), wilson(1, 10).high) == (0.7225, 1)
