"""Tasks on an existing Dask cluster. They carry their inputs and results, so no disk is shared."""

import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager
from typing import Any

from authoring.errors import Problem, WorkerError, bad_input
from authoring.version import __version__

_CONNECT_SECONDS = 15
_VERSION_THERE = "__import__('authoring.version').version.__version__"


@contextmanager
def cluster_executor(address: str) -> Iterator[tuple[Executor, int]]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise bad_input("--scheduler needs Dask; install fm-author with its `cluster` extra") from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise bad_input(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        threads = sum(client.nthreads().values())
        if not threads:
            raise bad_input(f"the scheduler at {address} has no workers")
        # An expression, because a worker without fm-author could not unpickle a function of ours.
        for worker, version in client.run(eval, _VERSION_THERE, {}, on_error="return").items():
            _require_our_version(version if isinstance(version, str) else None, f"the worker at {worker}")
        try:
            yield _OpaqueExecutor(client.get_executor(pure=False)), threads
        except (KilledWorker, CancelledError) as error:
            message = f"the cluster lost a task ({type(error).__name__}); run the command again to finish"
            raise WorkerError(Problem(message, kind="failure")) from None


def _require_our_version(version: str | None, worker: str, wanted: str = __version__) -> None:
    if version != wanted:
        found = f"fm-author {version}" if version else "no fm-author"
        raise bad_input(f"{worker} has {found}, but this is version {wanted}; install the same on every worker")


class _OpaqueExecutor(Executor):
    """Sends each call as bytes. Dask would look inside arguments for its own keys and tasks."""

    def __init__(self, inner: Executor) -> None:
        self.inner = inner

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        return self.inner.submit(_run_call, __version__, pickle.dumps((fn, args, kwargs)))


def _run_call(wanted: str, call: bytes) -> Any:
    _require_our_version(__version__, "a worker that joined later", wanted)
    function, args, kwargs = pickle.loads(call)
    return function(*args, **kwargs)
