"""Start commands in the background, and find the workers that they leave."""

import signal
import subprocess
import time
from contextlib import contextmanager, suppress

import psutil
from support import COMMAND, environment

_GIVE_UP_SECONDS = 120


def wait_until(condition):
    """The condition's first true value. The deadline only keeps a failing test from hanging."""
    deadline = time.monotonic() + _GIVE_UP_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.01)
    return value


def scratch_of(project):
    """Workers run in the temporary folder, so a folder for each test tells its workers from all others."""
    folder = project.root.with_name("scratch")
    folder.mkdir(exist_ok=True)
    return folder


def workers_in(folder):
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.cwd().startswith(str(folder)):
                found.append(process)
    return found


def running_jobs(folder):
    """A server waits in the folder itself, and each of its runs has a folder below it."""
    return workers_in(folder / "fm-author-")


@contextmanager
def started(project, *args):
    with subprocess.Popen(
        [*COMMAND, *map(str, args)],
        cwd=project.root,
        env=environment(TMPDIR=str(scratch_of(project))),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # the tests' shell may ignore it
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def digests_of(project):
    return {record["id"]: record["sha256"] for record in project.records()}
