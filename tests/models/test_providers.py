"""The path through Inspect AI, against a loopback server that speaks OpenAI's protocol."""

from collections import Counter

import pytest
from model_support import completion, serving

from authoring.errors import AuthoringError
from authoring.models.asking import Asker
from authoring.models.messages import Request
from authoring.sandbox.tasks import Progress

pytest.importorskip("inspect_ai")
pytest.importorskip("openai")

MODEL, KEY = "openai-api/local/tester", "sk-not-a-real-key-0123456789"


def error(status, message):
    return status, {"error": {"message": message, "type": "error", "code": None}}


@pytest.fixture
def ask(tmp_path, monkeypatch):
    def ask(respond, prompts, **options):
        with serving(respond) as url:
            monkeypatch.setenv("LOCAL_BASE_URL", url)
            monkeypatch.setenv("LOCAL_API_KEY", KEY)
            with Asker(tmp_path, Progress(), **options) as asker:
                found = asker.replies(Request(MODEL, each) for each in prompts)
        return {each: found.get(Request(MODEL, each).key) for each in prompts}, asker

    return ask


def test_each_kind_of_response(ask, tmp_path, capfd):
    seen = Counter()

    def respond(prompt, headers):
        seen[prompt] += 1
        if prompt == "limited" and seen[prompt] == 1:
            return error(429, "slow down")
        if prompt == "denied":
            return error(401, f"wrong key: {headers['Authorization']}")
        return 200, completion(prompt, {"long": "length", "rude": "content_filter"}.get(prompt, "stop"))

    prompts = ["fine", "long", "rude", "limited", "denied"]
    found, asker = ask(respond, prompts)
    assert [each and each.ending for each in found.values()] == ["finished", "cut_off", "refused", "finished", None]
    assert found["fine"] == ("fine", "finished", 100, 10)
    assert "wrong key: Bearer $LOCAL_API_KEY" in asker.problems[0].message
    assert asker.problems[-1].is_error
    stored = [path.read_text() for path in tmp_path.rglob("*.json")]
    assert len(stored) == 4 and KEY not in str([stored, asker.problems, capfd.readouterr()])

    seen.clear()
    assert ask(respond, prompts)[0] == found
    assert set(seen) == {"denied"}


def test_it_stops_at_max_requests_and_goes_on_in_the_next_run(ask):
    seen = []

    def respond(prompt, headers):
        seen.append(prompt)
        return 200, completion(prompt)

    _, asker = ask(respond, "abc", max_requests=2)
    assert sorted(seen) == ["a", "b"] and "stopped at --max-requests 2" in asker.problems[-1].message
    _, asker = ask(respond, "abc", max_requests=2)
    assert sorted(seen) == ["a", "b", "c"] and not asker.problems


def test_a_wrong_key_is_not_tried_on_every_request_but_bad_prompts_hold_up_no_others(ask, monkeypatch):
    monkeypatch.setattr("authoring.models.providers._AT_ONCE", 2)
    seen = []

    def deny(prompt, headers):
        seen.append(prompt)
        return error(401, "wrong key")

    ask(deny, "abcdef")
    assert sorted(seen) == ["a", "b"]
    found, _ = ask(lambda prompt, _: (200, completion("")) if prompt == "f" else error(400, "bad prompt"), "abcdef")
    assert [name for name, reply in found.items() if reply] == ["f"]


def test_an_unknown_provider_is_bad_input(tmp_path):
    with pytest.raises(AuthoringError, match="cannot use the model `nowhere/x`"), Asker(tmp_path, Progress()) as asker:
        asker.replies([Request("nowhere/x", "hello")])
