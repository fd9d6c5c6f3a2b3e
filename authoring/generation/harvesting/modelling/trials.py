"""Load a target, and try calls of it within limits."""

import copy
import dis
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

from authoring import limits
from authoring.generation.harvesting.targets import Cause, Target, Unfit
from authoring.runtime import OutOfSteps
from authoring.values import to_json
from authoring.values.calls import within_steps
from authoring.values.convention import Convention

Namespace = dict[str, Any]
# What the miner allows a call, with room for a fault that takes longer.
_STEPS = limits.DEFAULT_STEPS // limits.MARGIN // 2
_SECONDS = 1


def loaded(target: Target, helpers: Namespace | None = None) -> Namespace:
    module = sys.modules["harvested"] = ModuleType("harvested")  # dataclasses look for their module
    vars(module).update(helpers or {})
    try:
        exec(compile(target.code, "<harvested>", "exec", dont_inherit=True), vars(module))
    except BaseException as error:
        raise Unfit(Cause.NOT_ALONE, f"loading it raises {type(error).__name__}: {error}") from None
    for statement in target.setup:
        with suppress(BaseException):  # the test that needs it then fails to find it
            exec(compile(statement, "<harvested>", "exec", dont_inherit=True), vars(module))
    return vars(module)


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    def interrupt(*_: object) -> None:
        raise OutOfSteps

    signal.signal(signal.SIGPROF, interrupt)
    signal.setitimer(signal.ITIMER_PROF, seconds, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


@dataclass(frozen=True)
class Trial:
    """One call, or a class's sequence of them, in wire form."""

    args: list[Any]
    result: Any
    after: Any
    """The arguments, if it changed them."""
    errors: list[tuple[str, bool]] = field(default_factory=list)
    """Each exception's name, and whether a `raise` statement of the code's own raised it."""

    @property
    def is_costly(self) -> bool:
        if self.result == "did not return" or any(name in _EXHAUSTION for name, _ in self.errors):
            return True
        return len(to_json([self.args, self.result])) > limits.CHECK_BYTES - 200

    @property
    def is_carriable(self) -> bool:
        return all(name != "Uncarriable" for name, _ in self.errors)


_EXHAUSTION = ("OutOfSteps", "MemoryError", "RecursionError")


def tried(function: Callable[..., Any], args: Sequence[Any], namespace: Namespace, convention: Convention) -> Trial:
    errors: list[tuple[str, bool]] = []

    def note(error: BaseException) -> None:
        errors.append((type(error).__name__, _is_deliberate(error, namespace)))

    outcome = "did not return"
    with suppress(OutOfSteps), time_limit(_SECONDS):
        outcome = within_steps(_STEPS, namespace, lambda: convention.outcome(function, args, namespace, note))
    return Trial(copy.deepcopy(list(args)), *convention.split(outcome), errors)


def _is_deliberate(error: BaseException, namespace: Namespace) -> bool:
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    if not trace or trace.tb_frame.f_globals is not namespace:
        return False
    return dis.opname[trace.tb_frame.f_code.co_code[trace.tb_lasti]] == "RAISE_VARARGS"
