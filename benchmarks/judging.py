"""Run a program on checks. This shares only the definition of a result with the miner that it judges."""

import resource
import signal
import warnings
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple

from authoring import runtime

Row = tuple[list[Any], Any]
"""Arguments and the expected result."""

# Thousands of times what any reference here needs.
_CALL_SECONDS = 0.25
_MEMORY_BYTES = 2**31


class Failure(NamedTuple):
    args: list[Any]
    actual: Any


class OutOfTime(BaseException):
    pass


def _interrupt(signal_number: int, frame: object) -> None:
    raise OutOfTime


def limit_memory() -> None:
    """Call this in a process that is about to run mutants."""
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_BYTES, resource.getrlimit(resource.RLIMIT_AS)[1]))


class Program:
    """Raises if the code does not compile or fails at its top level."""

    def __init__(self, code: str) -> None:
        namespace: dict[str, Any] = {"__name__": "program"}
        with warnings.catch_warnings(action="ignore"):
            exec(code, namespace)
        self._solve = namespace["solve"]
        signal.signal(signal.SIGVTALRM, _interrupt)

    def result(self, args: list[Any]) -> Any:
        return runtime.outcome(self._timed, args)

    def _timed(self, *args: Any) -> Any:
        signal.setitimer(signal.ITIMER_VIRTUAL, _CALL_SECONDS)
        try:
            return runtime.unpack(self._solve(*args))
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)

    def first_failure(self, rows: Iterable[Row]) -> Failure | None:
        for args, expected in rows:
            if not runtime.equal(actual := self.result(args), expected):
                return Failure(args, actual)
        return None


def loaded(code: str) -> Program | None:
    try:
        return Program(code)
    except Exception:
        return None
