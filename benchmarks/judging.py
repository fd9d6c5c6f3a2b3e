"""Run a program on checks. This shares only the definition of a result with the miner that it judges."""

import marshal
import signal
import time
import warnings
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from authoring.spec.mechanism import Mechanism
from authoring.values.convention import Convention

# A call is taken for endless once it has had this long, and this many times as long as the reference.
_CALL_SECONDS = 0.01
_SLOWDOWN = 100
_LOADING_SECONDS = 1


class OutOfTime(BaseException):
    pass


def _interrupt(signal_number: int, frame: object) -> None:
    raise OutOfTime


def _within(seconds: float, function: Any, *args: Any) -> Any:
    """The timer repeats, because the code may catch the first interruption."""
    signal.setitimer(signal.ITIMER_PROF, seconds, seconds)
    try:
        return function(*args)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


@dataclass(eq=False)
class Check:
    args: list[Any]
    expected: Any
    seconds: float
    """What the reference took."""

    def __post_init__(self) -> None:
        self.packed, self.spelled = marshal.dumps(self.args), repr(self.expected)


class Program:
    """Raises if the code does not compile or fails at its top level. Use it only in a job."""

    def __init__(self, code: str, convention: Convention, entry: str | None = None) -> None:
        signal.signal(signal.SIGPROF, _interrupt)
        self.convention, self.is_plain = convention, convention.has_short_script
        self.namespace: dict[str, Any] = {"__name__": "builtins"}
        with warnings.catch_warnings(action="ignore"):
            _within(_LOADING_SECONDS, exec, code, self.namespace)
        self.function = self.namespace[entry or convention.entry]

    def result(self, args: list[Any], seconds: float = _LOADING_SECONDS) -> Any:
        try:
            return _within(seconds, self.convention.outcome, self.function, args, self.namespace)
        except OutOfTime:
            return f"raised {OutOfTime.__name__}"

    def spells_expected(self, check: Check, seconds: float) -> bool:
        """A quick way to see most passes."""
        try:
            return (
                self.is_plain and repr(_within(seconds, self.function, *marshal.loads(check.packed))) == check.spelled
            )
        except BaseException:
            return False


class Judge:
    def __init__(self, mechanism: Mechanism) -> None:
        self._convention = mechanism.convention
        self._reference = Program(mechanism.reference, self._convention)
        self._accept = Program(mechanism.accept, self._convention, "accept") if mechanism.accept else None

    def check(self, args: list[Any]) -> Check:
        began = time.perf_counter()
        return Check(args, self._reference.result(args), time.perf_counter() - began)

    def loaded(self, code: str) -> Program | None:
        with suppress(Exception, OutOfTime):
            return Program(code, self._convention)
        return None

    def failure(self, program: Program, check: Check) -> list[Any]:
        """The program's result in a list if it is wrong, else an empty list."""
        seconds, convention = _CALL_SECONDS + _SLOWDOWN * min(check.seconds, _CALL_SECONDS), self._convention
        if program.spells_expected(check, seconds):
            return []
        actual = program.result(check.args, seconds)
        if convention.equal(actual, check.expected):
            return []
        if self._accept and not (convention.is_reserved(actual) or convention.is_reserved(check.expected)):
            with suppress(Exception):
                if convention.accepted(self._accept.function, check.args, actual, check.expected, program.namespace):
                    return []
        return [actual]
