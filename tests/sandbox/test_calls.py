"""Calling a program on many inputs: its results, its time, and what the sandbox leaves it."""

import os
import subprocess
import sys
import threading
from contextlib import ExitStack

import pytest

from authoring.errors import AuthoringError
from authoring.sandbox.choosing import SANDBOX_VARIABLE, chosen_sandbox
from authoring.sandbox.programs import call_each, run_script
from authoring.sandbox.tasks import Executors
from authoring.sandbox.workers import close_workers
from authoring.values.convention import Convention

ON_LINUX = pytest.mark.skipif(sys.platform != "linux", reason="only Linux shows a process's exact time and state")
BURN = """import time
def solve(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end: pass
"""


@pytest.fixture
def busy_core():
    """Workers that start during the test share one core with six endless loops."""
    cores = os.sched_getaffinity(0)
    with ExitStack() as stack:
        close_workers()
        os.sched_setaffinity(0, {max(cores)})
        stack.callback(close_workers)
        stack.callback(os.sched_setaffinity, 0, cores)
        for _ in range(6):
            loop = stack.enter_context(subprocess.Popen(["sh", "-c", "while :; do :; done"], start_new_session=True))
            stack.callback(loop.kill)
        yield


@ON_LINUX
def test_waiting_for_a_core_costs_no_time(busy_core):
    assert call_each(BURN, ["[0.06]"], cpu_seconds=0.08, call_seconds=0.08).values == [None]
    assert call_each(BURN, ["[1e9]"], cpu_seconds=0.03).timed_out


@ON_LINUX
def test_the_limit_on_a_call_starts_again_with_each():
    results = call_each(BURN, ["[0.02]"] * 8 + ["[0.5]"], call_seconds=0.1)
    assert (results.values, results.timed_out) == ([None] * 8, True)


@pytest.mark.parametrize("body", ["time.sleep(999)", "while True: time.sleep(0.001)", "while True: pass"])
@pytest.mark.parametrize("place", ["{}", "def solve():\n    {}"], ids=["loading", "a call"])
def test_code_that_never_ends_times_out(body, place):
    assert call_each("import time\n" + place.format(body), ["[]"], call_seconds=0.05).timed_out


@ON_LINUX
def test_waiting_for_the_caller_to_read_costs_no_time():
    def slow_reader(index, value):
        return index == 0 and threading.Event().wait(0.4)

    results = call_each("solve = lambda: 'x' * 50_000", ["[]"] * 9, call_seconds=0.2, until=slow_reader)
    assert len(results.values) == 9


@ON_LINUX
def test_code_cannot_pretend_to_wait_for_its_request():
    source = "import time\nheld = open('/proc/self/fd/0', 'w')\ntime.sleep(999)"
    assert call_each(source, ["[]"], call_seconds=0.05).timed_out


def test_the_caller_can_stop_before_a_call_that_would_hang():
    results = call_each(BURN, ["[0]", "[0]", "[1e9]"], until=lambda index, value: index == 1)
    assert (results.values, results.stopped_early, results.problem) == ([None, None], True, "")


@pytest.mark.parametrize("line", [b"1\n", b"x\n", b"NaN\n", b"\xff\n"])
def test_lines_that_are_no_results_are_refused(line):
    source = f"import os\ndef solve(): os.write(3, {line})"
    assert call_each(source, ["[]"]).problem == "it wrote something other than results"


@pytest.mark.parametrize("convention", [Convention(), Convention("python")], ids=["json", "python"])
def test_a_call_can_use_standard_output_as_a_real_one(convention):
    body = "print(1, flush=True), sys.stdout.buffer.write(b'a'), sys.stderr.reconfigure(), sys.stdout.close()"
    assert call_each(f"import sys\ndef solve(): {body}", ["[]"] * 2, convention=convention).values == [None, None]


@pytest.mark.parametrize(
    "statement",
    [
        "import mimetypes; mimetypes.guess_type('a.json')",
        "import resource as r; r.setrlimit(r.RLIMIT_STACK, r.getrlimit(r.RLIMIT_STACK))",
        "import asyncio; asyncio.run(asyncio.to_thread(int))",
        "import zoneinfo; [zoneinfo.ZoneInfo(name) for name in sorted(zoneinfo.available_timezones())[:1]]",
        "import os; print(1, file=open(os.devnull, 'w'))",
        "import threading as t; b = t.Barrier(33); [t.Thread(target=b.wait).start() for _ in range(32)]; b.wait()",
    ],
)
def test_the_sandbox_allows_what_is_harmless(sandbox, statement):
    assert call_each(f"def solve(): {statement}", ["[]"], sandbox=sandbox).values == [None]


@pytest.mark.parametrize("source", ["open('new', 'w')", "def solve(): open('new', 'w')"])
def test_the_sandbox_is_named_when_it_refuses(sandbox, source):
    assert "sandbox" in call_each(source, ["[]"], sandbox=sandbox).denied
    assert call_each(source, ["[]"]).denied == ""


@ON_LINUX
def test_a_sandbox_that_cannot_start_gives_the_cause(tmp_path):
    (bwrap := tmp_path / "bwrap").write_text("#!/bin/sh\necho 'bwrap: no user namespaces' >&2\nexit 1")
    bwrap.chmod(0o755)
    code = "from authoring.sandbox.choosing import chosen_sandbox; chosen_sandbox(True)"
    environment = os.environ | {"PATH": str(tmp_path), SANDBOX_VARIABLE: "bubblewrap"}
    run = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)
    assert "bwrap: no user namespaces" in run.stderr.splitlines()[-1]


def test_a_misspelt_sandbox_is_refused(monkeypatch):
    monkeypatch.setenv(SANDBOX_VARIABLE, "landlok")
    with pytest.raises(AuthoringError, match="must be landlock"):
        chosen_sandbox(True)


def test_giving_up_on_one_operation_leaves_another_threads_run_alone():
    def give_up(index, value):
        results = Executors(1).map(run_script, ["pass", "import time; time.sleep(999)"])
        next(results)
        results.close()

    source = "import time\ndef solve(seconds): time.sleep(seconds)"
    assert call_each(source, ["[0]", "[0.4]"], until=give_up).values == [None, None]
