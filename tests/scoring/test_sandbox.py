"""Everything that a candidate reaches for here was made by the test."""

import os
import socket
import sys

import pytest

import authoring
from authoring.sandbox.choosing import SANDBOX_VARIABLE, available_sandbox
from authoring.sandbox.programs import call_each

CASE = "generated/stableford-points/floor-stage/case-01"
DENIED = ("raised PermissionError", "raised FileNotFoundError", "raised OSError")


@pytest.fixture(params=["landlock", "bubblewrap"])
def sandbox(request, monkeypatch):
    monkeypatch.setenv(SANDBOX_VARIABLE, request.param)
    if available_sandbox() != request.param:
        pytest.skip(f"{request.param} does not work on this machine")
    return request.param


def outcome(expression, sandbox):
    imports = "import os, socket, subprocess, sys, resource, threading, hashlib, decimal, pathlib"
    results = call_each(f"{imports}\ndef solve():\n    return {expression}", ["[]"], sandbox=sandbox)
    return results.values[0]


@pytest.mark.skipif(sys.platform != "linux" or not os.environ.get("CI"), reason="only CI must have a sandbox")
def test_ci_has_a_sandbox():
    assert available_sandbox() != "none"


def test_files_cannot_be_read_listed_written_or_changed(sandbox, tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("answer")
    mode = secret.stat().st_mode
    assert outcome(f"open({str(secret)!r}).read()", "none") == "answer"
    for action in ("open({!r}).read()", "open({!r}, 'w').close()", "os.chmod({!r}, 0)", "os.truncate({!r}, 0)"):
        assert outcome(action.format(str(secret)), sandbox) in DENIED
    assert outcome(f"os.listdir({str(tmp_path)!r})", sandbox) in DENIED
    assert outcome("open('left-behind', 'w').close()", sandbox) in DENIED
    assert (secret.read_text(), secret.stat().st_mode) == ("answer", mode)


def test_a_loopback_listener_cannot_be_reached(sandbox):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        connect = f"socket.socket().connect({listener.getsockname()!r})"
        assert outcome(connect, sandbox) in DENIED
        assert outcome(connect, "none") is None


def test_no_process_can_be_started_and_no_limit_raised(sandbox):
    assert outcome("os.fork()", sandbox) in DENIED
    assert outcome("resource.setrlimit(resource.RLIMIT_CPU, (99, 99))", sandbox) in (*DENIED, "raised ValueError")


def test_the_caller_s_environment_and_packages_are_absent(sandbox):
    assert outcome("dict(os.environ)", sandbox) == {}
    assert outcome("__import__('authoring').__name__", sandbox) == "raised ModuleNotFoundError"
    assert outcome(f"open({pytest.__file__!r}).read()", sandbox) in DENIED


def test_the_standard_library_and_threads_work(sandbox):
    assert outcome("hashlib.sha256(b'').hexdigest()[:4] + str(decimal.Decimal('1.50'))", sandbox) == "e3b01.50"
    assert outcome("[(t := threading.Thread(target=int)).start(), t.join()]", sandbox) == [None, None]


def test_one_candidate_leaves_nothing_in_memory_for_the_next(sandbox):
    assert outcome("setattr(sys, 'note', 1) or sys.note", sandbox) == 1
    assert outcome("sys.note", sandbox) == "raised AttributeError"


def test_loading_the_repair_from_disk_works_only_without_the_sandbox(emitted, sandbox):
    source = f"exec(open({str(emitted.root / CASE / 'fixed.py')!r}).read().split('cases = ')[0])"
    assert authoring.score(emitted.root / CASE, source).verdict == "error"
    assert authoring.score(emitted.root / CASE, source, search=0, sandbox=False).repaired


def test_without_a_sandbox_scoring_needs_the_flag(emitted):
    result = emitted.run("score", CASE, f"{CASE}/fixed.py", code=2, env={SANDBOX_VARIABLE: "none"})
    assert "--no-sandbox" in result.stderr
    emitted.run("score", CASE, f"{CASE}/fixed.py", "--no-sandbox", "--search", 20, env={SANDBOX_VARIABLE: "none"})
