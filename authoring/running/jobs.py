"""Call one of our own functions in a worker, where it may run an author's code."""

import os
import pickle
import traceback
from collections.abc import Callable
from importlib import import_module
from typing import Any

from authoring import limits
from authoring.errors import AuthoringError, Problem, WorkerError
from authoring.running.programs import ending
from authoring.running.workers import Limits, Profile, close_workers, run_forked, start_servers

# A last resort. A job sets far tighter limits around each call of an author's code.
_LIMITS = Limits(cpu_seconds=3600, memory_bytes=4096 * limits.MB, output_bytes=1024 * limits.MB)


def run_job(function: str, *args: Any) -> Any:
    """`function` is `module:name`, so that the caller needn't import what only the worker needs."""
    run = run_forked(_profile(function), pickle.dumps((function, args)), _LIMITS)
    if run.exit_code or not run.stdout:
        raise WorkerError(Problem(f"its worker {ending(run)}", kind="failure"))
    return unpacked(bytes(run.stdout))


def expect_jobs(function: str, count: int) -> None:
    """Start the workers for `count` jobs at a time, ahead of the first."""
    start_servers(_profile(function), count)


def _profile(function: str) -> Profile:
    return Profile(handler=__name__, preload=(function.partition(":")[0],))


def packed(work: Callable[[], Any]) -> bytes:
    """The result of some work, or its failure, in a form that can leave the process."""
    try:
        return pickle.dumps(work())
    except AuthoringError as error:
        return pickle.dumps(error)
    except Exception:
        message = f"fm-author itself failed; please report this:\n{traceback.format_exc()}"
        return pickle.dumps(WorkerError(Problem(message, kind="failure")))
    finally:
        close_workers()


def unpacked(data: bytes) -> Any:
    result = pickle.loads(data)
    if isinstance(result, AuthoringError):
        raise result
    return result


def handle(request: bytes) -> int:
    function, args = pickle.loads(request)
    module, _, name = function.partition(":")
    # Left open, because the caller takes its end for the end of this process.
    with open(os.dup(1), "wb", closefd=False) as channel:
        null = os.open(os.devnull, os.O_WRONLY)
        os.dup2(null, 1)
        os.dup2(null, 2)
        channel.write(packed(lambda: getattr(import_module(module), name)(*args)))
    return 0
