"""Tasks on an existing Dask cluster. They carry their inputs and results, so no disk is shared."""

import logging
import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager
from functools import partial
from typing import Any

from authoring.errors import AuthoringError, Problem, WorkerError, bad_input
from authoring.version import __version__

_CONNECT_SECONDS = 15

# Expressions for `eval`. A function of ours would have to be unpickled by the scheduler, which needs no
# fm-author, and by workers that may have another version or none.
_VERSION_THERE = "__import__('authoring.version').version.__version__"
_CALL_THERE = f"__import__('pickle').loads(call)() if {_VERSION_THERE} == wanted else {_VERSION_THERE}"


@contextmanager
def cluster_executor(address: str) -> Iterator[tuple[Executor, int]]:
    """An executor for the cluster, and how many tasks it runs at a time."""
    try:
        from distributed import Client, KilledWorker
        from distributed.client import ClosedClientError
    except ImportError:
        raise bad_input("--scheduler needs Dask; install fm-author with its `cluster` extra") from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise bad_input(f"no Dask scheduler answers at {address}: {error}") from None
    with _without_dasks_log(), client:
        threads = sum(client.nthreads().values())
        if not threads:
            raise bad_input(f"the scheduler at {address} has no workers")
        for worker, answer in client.run(eval, _VERSION_THERE, {}, on_error="return").items():
            # A worker that has just died does not answer, and the scheduler is about to drop it.
            if answer != __version__ and not isinstance(answer, OSError):
                raise _refusal(f"the worker at {worker}", answer)
        try:
            yield _OpaqueExecutor(client.get_executor(pure=False)), threads
        except (KilledWorker, CancelledError, ClosedClientError) as error:
            cause = "workers kept dying on one task" if isinstance(error, KilledWorker) else "its scheduler is gone"
            message = f"the cluster at {address} failed: {cause}; run the command again to finish"
            raise WorkerError(Problem(message, kind="failure")) from None


@contextmanager
def _without_dasks_log() -> Iterator[None]:
    """It has a traceback for each failed connection. What matters to the user arrives as an exception."""
    log = logging.getLogger("distributed.client")
    was_disabled, log.disabled = log.disabled, True
    try:
        yield
    finally:
        log.disabled = was_disabled


def _refusal(worker: str, version: object) -> AuthoringError:
    found = f"fm-author {version}" if isinstance(version, str) else "no fm-author"
    return bad_input(f"{worker} has {found}, but this is version {__version__}; install the same on every worker")


class _OpaqueExecutor(Executor):
    """Sends each call and result as bytes. Dask would look inside them for its own keys and tasks."""

    def __init__(self, inner: Executor) -> None:
        self.inner = inner

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        call = pickle.dumps(partial(_pickled_result, partial(fn, *args, **kwargs)))
        result: Future[Any] = Future()
        sent = self.inner.submit(eval, _CALL_THERE, {"call": call, "wanted": __version__})
        sent.add_done_callback(partial(_deliver, result))
        return result


def _pickled_result(call: Callable[[], Any]) -> bytes:
    return pickle.dumps(call())


def _deliver(result: Future[Any], sent: Future[bytes | str]) -> None:
    try:
        result.set_result(_received(sent))
    except BaseException as error:
        result.set_exception(error)


def _received(sent: Future[bytes | str]) -> Any:
    try:
        answer: bytes | str | None = sent.result()
    except ModuleNotFoundError as error:
        if error.name not in ("authoring", "authoring.version"):
            raise bad_input(f"a worker's fm-author lacks a package that it needs: {error}") from None
        answer = None
    if not isinstance(answer, bytes):
        raise _refusal("a worker that joined later", answer)
    return pickle.loads(answer)
