"""Stand-ins for a model: a function from a prompt to a reply, behind batch files or a loopback server."""

import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from authoring.models.asking import Asker
from authoring.models.messages import Reply
from authoring.sandbox.tasks import Progress

MODEL = "vllm/tester"


def fenced(code):
    return f"```python\n{code.strip()}\n```"


def fenced_json(value):
    return f"```json\n{json.dumps(value)}\n```"


def completion(text, finish_reason="stop"):
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": finish_reason}
    usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
    return {"id": "1", "object": "chat.completion", "created": 0, "model": "m", "choices": [choice], "usage": usage}


def result_row(key, text, finish_reason="stop"):
    return {"custom_id": key, "response": {"status_code": 200, "body": completion(text, finish_reason)}, "error": None}


def rows_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def write_rows(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


def prompt_of(request):
    return request["body"]["messages"][0]["content"]


def converse(project, reply_to, *args, code=0):
    """Run a command with --batch until it has its replies. Returns its last result and every prompt."""
    folder, prompts = project.root / "batch", []
    while (result := project.run(*args, "--model", MODEL, "--batch", folder, code=None)).returncode == 3:
        requests = rows_of(folder / "requests.jsonl")
        prompts += map(prompt_of, requests)
        assert len(prompts) < 100
        rows = [result_row(each["custom_id"], reply_to(prompt_of(each))) for each in reversed(requests)]
        write_rows(folder / "results.jsonl", rows)
    assert result.returncode == code, result.stdout + result.stderr
    return result, prompts


class InstantAsker(Asker):
    """For tests that need no command line, and would otherwise pay for one in each round."""

    def __init__(self, reply_to):
        super().__init__(Path(), Progress())
        self._reply_to = reply_to

    def replies(self, requests):
        return {each.key: Reply(self._reply_to(each.prompt)) for each in requests}


@contextmanager
def serving(respond):
    """Yields a base URL. `respond` takes a prompt and the request's headers, and gives a status and a body."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            status, body = respond(request["messages"][-1]["content"], self.headers)
            data = json.dumps(body).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1"
        server.shutdown()
