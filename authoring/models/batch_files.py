"""Requests and replies as files, in the batch format of OpenAI, which `vllm run-batch` shares."""

import json
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from authoring.errors import Problem, bad_input
from authoring.files import read_jsonl, replacing, shown
from authoring.models.messages import KEY, Ending, Failure, Reply, Request

REQUESTS_FILE, RESULTS_FILE = "requests.jsonl", "results.jsonl"

_ENDINGS: dict[str, Ending] = {"length": "cut_off", "content_filter": "refused"}
# A service may refuse a prompt with an error, and would do so every time.
_REFUSALS = ("content_filter", "content_policy_violation", "invalid_prompt")


def read_results(folder: Path) -> tuple[dict[str, Reply | Failure], list[Problem]]:
    """By the request's key. A row that can't be read costs only itself."""
    if folder.exists() and not folder.is_dir():
        raise bad_input("is a file; --batch takes the folder for requests.jsonl and results.jsonl", shown(folder))
    results: dict[str, Reply | Failure] = {}
    problems, path = [], folder / RESULTS_FILE
    for line, row in read_jsonl(path) if path.exists() else ():
        if isinstance(row, Problem):
            problems.append(replace(row, kind="warning"))
        elif not KEY.fullmatch(key := str(row.get("custom_id"))):
            problems.append(Problem(f"the `custom_id` is not one from {REQUESTS_FILE}", shown(path), line, "warning"))
        elif not (result := _result(row)):
            message = "the row has neither `response.body.choices[0].message` nor an `error`"
            problems.append(Problem(message, shown(path), line, "warning"))
        elif not isinstance(results.get(key), Reply):
            results[key] = result
    return results, problems


def _result(row: dict[str, Any]) -> Reply | Failure | None:
    body, status = _at(row, "response", "body"), _at(row, "response", "status_code")
    if error := row.get("error") or _at(body, "error"):
        reason = str(_at(error, "message") or _at(error, "error", "message") or error)
        return Reply(reason, "refused") if _at(error, "code") in _REFUSALS else Failure(reason)
    if status not in (None, 200, "200"):
        return Failure(f"status {status}")
    match _at(body, "choices"):
        case [{"message": dict(message)} as choice, *_]:
            counts = (_at(body, "usage", name) for name in ("prompt_tokens", "completion_tokens"))
            tokens = [count if type(count) is int else 0 for count in counts]
            if not (text := _text(message.get("content"))) and message.get("refusal"):
                return Reply(str(message["refusal"]), "refused", *tokens)
            return Reply(text, _ENDINGS.get(str(choice.get("finish_reason")), "finished"), *tokens)
    return None


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "".join(str(_at(part, "text") or "") for part in content)
    return str(content or "")


def _at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def write_requests(folder: Path, requests: Iterable[Request]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with replacing(folder / REQUESTS_FILE) as file:
        for request in requests:
            messages = [{"role": "user", "content": request.prompt}]
            body: dict[str, Any] = {"model": _served_name(request.model), "messages": messages}
            for name, value in request.sampling.given().items():
                body["max_completion_tokens" if name == "max_tokens" else name] = value
            row = {"custom_id": request.key, "method": "POST", "url": "/v1/chat/completions", "body": body}
            file.write(json.dumps(row).encode() + b"\n")


def _served_name(model: str) -> str:
    """A service knows a model by its own name, without Inspect's `PROVIDER/` or `openai-api/SERVICE/`."""
    return model.split("/", 2 if model.startswith("openai-api/") else 1)[-1]
