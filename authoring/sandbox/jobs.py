"""Call one of our own functions in a worker, where it may run an author's code or, confined, anybody's."""

import os
import pickle
import tempfile
import traceback
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from importlib import import_module
from typing import Any

from authoring import limits
from authoring.errors import AuthoringError, Problem, WorkerError
from authoring.sandbox import replies
from authoring.sandbox.choosing import chosen_sandbox
from authoring.sandbox.runs import Limits, ending
from authoring.sandbox.servers import Profile, Sandbox
from authoring.sandbox.workers import adopt_helpers, close_workers, run_forked, start_servers

FORKS = True  # the server reads this, to let the sandbox allow it
# Last resorts. A job sets far tighter limits around each call of an author's code.
_CPU_SECONDS = 3600
_MEMORY_BYTES = 4096 * limits.MB
_REPLY_BYTES = 1024 * limits.MB


class JobEnded(WorkerError):
    """A job crashed, exited or passed a limit, which the code that it ran may have caused."""


def run_job(
    function: str,
    *args: Any,
    confined: bool = False,
    readable: Iterable[str | os.PathLike[str]] = (),
    scratch: bool = False,
    requirements: Sequence[str] = (),
    cpu_seconds: float = _CPU_SECONDS,
    memory_bytes: int = _MEMORY_BYTES,
) -> Any:
    """`function` is `module:name`, so that the caller needn't import what only the worker needs.

    A `confined` job runs in the sandbox, and so do the programs that it runs. It can read installed packages and the
    `readable` paths, each set of which takes a server of its own. With `scratch`, it can write in its working folder.
    The limits hold for each of a job's processes.

    It can import `requirements`, which are by default those of an argument, such as a mechanism or a program.
    """
    pins = requirements or next((each.requirements for each in args if hasattr(each, "requirements")), ())
    profile = replace(_profile(function, confined, readable, scratch), requirements=tuple(pins))
    run = run_forked(profile, pickle.dumps((function, args)), Limits(cpu_seconds, memory_bytes, _REPLY_BYTES))
    if run.exit_code or run.stopped_by or not run.stdout:
        raise JobEnded(Problem(f"its worker {ending(run)}", kind="failure"))
    try:
        reply = replies.decoded(run.stdout)
    except ValueError as error:
        raise WorkerError(Problem(f"its worker's reply was refused: {error}", kind="failure")) from None
    return _unless_error(reply)


def expect_jobs(function: str, count: int, *, confined: bool = False) -> None:
    """Start the workers for `count` jobs at a time, ahead of the first."""
    if count:
        start_servers(_profile(function, confined), count)


def _profile(
    function: str, confined: bool, readable: Iterable[str | os.PathLike[str]] = (), scratch: bool = False
) -> Profile:
    preload, sandbox = (function.partition(":")[0],), chosen_sandbox(confined)
    if sandbox == "none":
        return Profile(__name__, preload)
    paths = {spelling(path) for path in readable for spelling in (os.path.abspath, os.path.realpath)}
    return Profile(__name__, preload, sandbox, readable=tuple(sorted(paths)), scratch=scratch)


def packed(work: Callable[[], Any], encode: Callable[[Any], bytes] = pickle.dumps) -> bytes:
    """The result of some work, or its failure, in a form that can leave the process."""
    try:
        return encode(work())
    except AuthoringError as error:
        return encode(error)
    except MemoryError:
        return encode(JobEnded(Problem("its worker ran out of memory", kind="failure")))
    except Exception:
        message = f"fm-author itself failed; please report this:\n{traceback.format_exc()}"
        return encode(WorkerError(Problem(message, kind="failure")))
    finally:
        close_workers()


def unpacked(data: bytes) -> Any:
    """What a fork packed. Only for use inside a job, which has no rights that its forks lack."""
    return _unless_error(pickle.loads(data))


def _unless_error(result: Any) -> Any:
    if isinstance(result, AuthoringError):
        raise result
    return result


def prepare(modules: Sequence[str], sandbox: Sandbox, helpers: Sequence[int]) -> None:
    """The server calls this once. A module's `before_forks` does work that every job would otherwise repeat."""
    adopt_helpers(sandbox, helpers)
    for module in modules:
        if before_forks := getattr(import_module(module), "before_forks", None):
            before_forks()


def handle(request: bytes) -> int:
    function, args = pickle.loads(request)
    module, _, name = function.partition(":")
    tempfile.tempdir = os.environ["TMPDIR"] = os.getcwd()  # the server removes it
    with open(os.dup(1), "wb") as channel:
        null = os.open(os.devnull, os.O_WRONLY)
        os.dup2(null, 1)
        os.dup2(null, 2)
        channel.write(packed(lambda: getattr(import_module(module), name)(*args), replies.encoded))
    return 0
