"""Real commands that are killed, interrupted, run side by side, or given a mechanism that misbehaves."""

import json
import os
import re
import signal
import subprocess
import sys
from contextlib import ExitStack

import pytest
from live_processes import digests_of, running_jobs, scratch_of, started, wait_until, workers_in
from support import COMMAND, FEE_MODEL, environment

from authoring.cases.emitting import Request, emit_workspace
from authoring.sandbox.tasks import Executors
from authoring.spec.workspace import Workspace

SIGNALS = pytest.mark.parametrize("sent", [signal.SIGKILL, signal.SIGINT], ids=["kill -9", "Ctrl-C"])
MOMENTS = {
    "as workers start": lambda project: workers_in(scratch_of(project)),
    "while scripts run": lambda project: running_jobs(scratch_of(project))[1:],
    "at the first case": lambda project: (project.root / "generated").exists(),
}


def stop(project, process, sent):
    os.killpg(process.pid, sent)  # as a terminal does
    _, said = process.communicate(timeout=120)
    wait_until(lambda: not workers_in(scratch_of(project)))
    assert "Traceback" not in said
    assert list(scratch_of(project).iterdir()) == []


def finish(project):
    assert emit_workspace(Workspace.at(project.root), (), Request(), Executors(2)).ok


@SIGNALS
@pytest.mark.parametrize("moment", MOMENTS)
def test_a_stopped_emit_leaves_no_worker_and_the_next_run_gives_the_same_digests(undisturbed, unemitted, moment, sent):
    with started(unemitted, "emit", "--jobs", 1) as process:
        wait_until(lambda: MOMENTS[moment](unemitted) or process.poll() is not None)
        if process.returncode is None:
            stop(unemitted, process, sent)
    assert digests_of(unemitted).items() <= digests_of(undisturbed).items()
    finish(unemitted)
    assert digests_of(unemitted) == digests_of(undisturbed)


@SIGNALS
def test_stopping_a_search_ends_an_authors_endless_loop_at_once(project, tmp_path, sent):
    looping = tmp_path / "looping"
    # It switches the watchdog off, so only the command's end can stop it.
    loop = "import signal\nfor timer in range(3): signal.setitimer(timer, 0)\n"
    project.add(model=f"{loop}open({str(looping)!r}, 'w').close()\nsignal.pause()\n{FEE_MODEL}")
    with started(project, "mine-fixtures") as process:
        wait_until(looping.exists)
        stop(project, process, sent)
    assert process.returncode == {signal.SIGKILL: -9, signal.SIGINT: 130}[sent]
    assert not (project.root / "mechanisms/fee/fixtures.json").exists()


def test_two_commands_wait_their_turn_and_hand_out_no_id_twice(unemitted):
    with ExitStack() as stack:
        with Workspace.at(unemitted.root).locked():
            commands = [stack.enter_context(started(unemitted, "emit", name)) for name in ("fee", "toll")]
            assert all(each.stderr.readline().startswith("Waiting for another") for each in commands)
            assert not (unemitted.root / "mechanisms/ids.json").exists()
        assert [each.wait(120) for each in commands] == [0, 0]
    assert sorted(digests_of(unemitted)) == [f"FM-{number:05}" for number in range(1, 11)]
    assert json.loads(unemitted.read("mechanisms/ids.json"))["families"].keys() == {
        "fee/free-period",
        "toll/free-period",
    }


def test_mechanisms_that_hang_exit_or_crash_on_import_each_fail_alone_by_name(undisturbed, unemitted):
    openings = {
        "hangs": "import time; time.sleep(9999)",
        "exits": "raise SystemExit(0)",
        "vanishes": "import os; os._exit(0)",
        "crashes": "import ctypes; ctypes.string_at(0)",
        "asks": "input()",
    }
    for name, opening in openings.items():
        unemitted.add(name, opening + FEE_MODEL)
    with started(unemitted, "emit", "--jobs", 3) as process:
        _, said = process.communicate(timeout=300)
    assert process.returncode == 2
    assert re.findall(r"(?m)^error: mechanisms/(\w+)/model.py", said) == sorted(openings)
    assert digests_of(unemitted) == digests_of(undisturbed)
    assert wait_until(lambda: not workers_in(scratch_of(unemitted)))


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_full_disk_under_standard_output_is_one_line_of_error(project, unbuffered):
    with open("/dev/full", "w") as full:
        run = subprocess.run(
            [*COMMAND, "--version"], env=environment(PYTHONUNBUFFERED=unbuffered), stdout=full, stderr=subprocess.PIPE
        )
    assert run.returncode == 2
    assert re.fullmatch(rb"error: .*No space left on device\n", run.stderr)
