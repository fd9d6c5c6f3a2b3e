"""Call programs in this process, quickly and under limits. Only a worker may use this."""

import ast
import marshal
import sys
import types
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from authoring import limits, runtime
from authoring.mining import instrument
from authoring.running.watchdog import BUSY, CALL, Interrupted, Watchdog

# A raw result is a marshalled value, which is quick to make and to compare, or `!` and a reserved result.
RUNAWAY = b"!did not return"
NON_JSON = b"!returned non-JSON"
TOO_DEEP = b"!raised RecursionError"
STOPPED = b"!stopped by a limit on time or memory"

# Version 2 has no back-references, so equal values have equal bytes and a copy shares no parts.
_MARSHAL_VERSION = 2
_OUR_FRAMES = 45
_CALL_SECONDS = 0.25
_MAX_STOPS = 12
_PROOF_TIME_FACTOR = 8
# A loop whose data keeps growing runs out of time or memory before ten times the limit. This much is proof
# enough for it: no Python counts steps so differently that a script's guard would not fire.
_GROWING_MARGIN = 3
_UNLIMITED = 1 << 60
SAFE_DEPTH = limits.RECURSION // limits.MARGIN
NO_ARGUMENTS = marshal.dumps([], _MARSHAL_VERSION)


def freeze(value: Any) -> bytes:
    return marshal.dumps(value, _MARSHAL_VERSION)


def decode(raw: bytes) -> Any:
    """A raw result as a script would print it."""
    if raw[0] == 33:
        return raw[1:].decode()
    value = marshal.loads(raw)
    if value is None or type(value) is bool or (type(value) is int and len(raw) < 99):
        return value
    try:
        return runtime.as_result(runtime.unpack(value))
    except (runtime.NotJSON, RecursionError):
        return "returned non-JSON"


class _Runaway(BaseException):
    pass


@dataclass(slots=True)
class Program:
    function: Callable[..., Any]
    caches: Sequence[Any] = ()
    stops: int = 0
    grows: bool = False

    @property
    def is_exhausted(self) -> bool:
        """Each stop costs real time, so a program gets only a few."""
        return self.stops >= _MAX_STOPS


class Lab:
    def __init__(self, steps: int) -> None:
        self.steps = steps
        self.safe_steps = steps // limits.MARGIN
        self.call_seconds = _CALL_SECONDS * max(1, steps / limits.DEFAULT_STEPS)
        self.watchdog = Watchdog(self.call_seconds)
        self.fuel = [0]
        self.steps_used = 0
        """By the last call. A stopped call counts none, since how far it got depends on the machine."""

    def execute(self, tree: ast.Module, filename: str, seconds: float, **extra: Any) -> dict[str, Any]:
        """Run a module's top level, which has had its steps counted."""
        module = sys.modules["model"] = types.ModuleType("model")  # dataclasses look their module up
        namespace = vars(module)
        namespace.update(extra, **{instrument.FUEL: self.fuel, instrument.RUNAWAY: _Runaway})
        namespace[instrument.BURN] = self._burn
        code = compile(tree, filename, "exec", dont_inherit=True)
        self.patiently(exec, seconds, code, namespace)
        return namespace

    def load(
        self, tree: ast.Module, entry: str = "solve", *, seconds: float = limits.IMPORT_SECONDS, **extra: Any
    ) -> Program:
        namespace = self.execute(tree, "<stage>", seconds, **extra)
        # A warm cache would hide steps and depth that a script, starting cold, has to pay for.
        caches = [value for value in namespace.values() if hasattr(type(value), "cache_clear")]
        return Program(namespace[entry], caches)

    def stage(self, code: str, entry: str = "solve") -> Program:
        tree = ast.parse(code)
        instrument.count_steps(tree, branches=True)
        instrument.count_comprehension_steps(tree)
        return self.load(tree, entry)

    def _burn(self) -> bool:
        self.fuel[0] -= 1
        if self.fuel[0] < 0:
            raise _Runaway
        return True

    def patiently(self, function: Callable[..., Any], seconds: float, *args: Any) -> Any:
        """Call with a time limit only. Exceptions pass through; a hang or a crash is `Interrupted`."""
        watchdog = self.watchdog
        watchdog.pulse[CALL] += 1
        if watchdog.pulse[CALL] in watchdog.fatal_calls:
            raise Interrupted
        self.fuel[0] = _UNLIMITED
        watchdog.allow(seconds)
        try:
            watchdog.pulse[BUSY] = 1
            return function(*args)
        finally:
            watchdog.pulse[BUSY] = 0
            watchdog.allow(self.call_seconds)

    def run(self, program: Program, frozen_args: bytes, steps: int, depth: int = SAFE_DEPTH) -> bytes:
        """One call's raw result. This is the miner's inner loop."""
        pulse, fuel = self.watchdog.pulse, self.fuel
        pulse[CALL] = call = pulse[CALL] + 1
        fuel[0] = steps
        if call in self.watchdog.fatal_calls:
            program.stops, self.steps_used = program.stops + 1, 0
            return STOPPED
        for cache in program.caches:
            cache.cache_clear()
        sys.setrecursionlimit(depth + _OUR_FRAMES)
        try:
            pulse[BUSY] = 1
            value = program.function(*marshal.loads(frozen_args))
            try:
                raw = marshal.dumps(value, _MARSHAL_VERSION)
            except ValueError:
                raw = self._freeze_slowly(value)
            pulse[BUSY] = 0
        except BaseException as error:
            pulse[BUSY] = 0
            raw = b"!raised " + type(error).__name__.encode()
            if isinstance(error, Interrupted | MemoryError):
                program.stops += 1
                raw = STOPPED
        sys.setrecursionlimit(limits.RECURSION)
        self.steps_used = 0 if raw is STOPPED else steps - fuel[0]
        return RUNAWAY if fuel[0] < 0 else raw

    def _freeze_slowly(self, value: Any) -> bytes:
        """For iterators and subclasses, which marshal refuses."""
        if hasattr(value, "__next__"):
            value = list(islice(value, self.fuel[0] + 1))
            self.fuel[0] -= len(value)
        try:
            result = runtime.as_result([runtime.unpack(value)]) if self.fuel[0] >= 0 else ""
        except runtime.NotJSON:
            return NON_JSON
        return freeze(result[0]) if isinstance(result, list) else NON_JSON

    def confirms_runaway(self, program: Program, frozen_args: bytes, raw: bytes) -> bool:
        """Whether a call that passed a tenth of a limit also passes ten times the limit."""
        self.watchdog.allow(self.call_seconds * _PROOF_TIME_FACTOR)
        try:
            if raw == RUNAWAY:
                return self._never_returns(program, frozen_args)
            # With these steps for ten times the depth, a script reaches its own depth before its guard fires.
            return self.run(program, frozen_args, self.steps * 5, limits.RECURSION * limits.MARGIN) == raw
        finally:
            self.watchdog.allow(self.call_seconds)

    def _never_returns(self, program: Program, frozen_args: bytes) -> bool:
        margin = _GROWING_MARGIN if program.grows else limits.MARGIN
        raw = self.run(program, frozen_args, self.steps * margin)
        if raw == STOPPED and self.steps * margin - self.fuel[0] > self.steps * _GROWING_MARGIN:
            program.grows, program.stops = True, program.stops - 1
            return True
        # A failed proof is slow, and the next would fail the same way.
        program.stops += _MAX_STOPS // 4 * (raw == STOPPED)
        return raw == RUNAWAY
