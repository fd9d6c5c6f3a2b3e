"""Load programs into this process and call them under limits."""

import decimal
import gc
import marshal
import random
import sys
import types
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

from authoring import limits
from authoring.oracle import instrument
from authoring.oracle.outcome import MARSHAL_VERSION, Codec, Frozen, Outcome, Raised, Stop, freeze
from authoring.oracle.packages import StagedPackage
from authoring.oracle.state import MODULE_NAME, restorer
from authoring.oracle.units import Unit, compiled_unit, units_of
from authoring.sandbox.watchdog import BUSY, CALL, Interrupted, Watchdog
from authoring.source.program import Program
from authoring.values.convention import Convention, Uncarriable

Namespace = dict[str, Any]

_OUR_FRAMES = 45
# Each stop costs real time, so a program gets only a few.
_MOST_STOPS = 12
_PROOF_TIME_FACTOR = 8
_UNLIMITED = 1 << 60
# Nothing that JSON cannot hold is equal to a result, so one such value stands for those that marshal refuses.
_NOT_JSON = freeze(b"")
LOAD_ERRORS = (Exception, SystemExit, Interrupted)
"""What comes of loading a program that doesn't compile, raises, exits, hangs or crashes."""


class _Runaway(BaseException):
    pass


@dataclass(slots=True)
class Loaded:
    """A program in this process, with what it takes to start each call afresh."""

    function: Callable[..., Any]
    restore: Callable[[], None] | None = None
    context: decimal.Context | None = None
    """The decimal context as loading left it."""
    package: StagedPackage | None = None
    stops: int = 0

    @property
    def is_exhausted(self) -> bool:
        return self.stops >= _MOST_STOPS


class Runner:
    """Use it inside `runner.watchdog.isolated(work)`, so that a crash costs only the call that caused it."""

    def __init__(
        self, steps: int, convention: Convention, watchdog: Watchdog | None = None, reference: Program | None = None
    ) -> None:
        """A process has one watchdog, so a second runner needs that of the first.

        If `reference` is a package, what is loaded is laid over it.
        """
        self.reference = reference
        self.steps = steps
        self.safe_steps = steps // limits.MARGIN
        self.codec = Codec(convention)
        self.call_seconds = limits.CALL_SECONDS * max(1, steps / limits.DEFAULT_STEPS)
        self.watchdog = watchdog or Watchdog(self.call_seconds)
        self.steps_used = 0
        """By the last call. A stopped call counts none, since how far it got depends on the machine."""
        self.errors: list[BaseException] = []
        """The exceptions that became the last call's result, or a part of it."""
        self.declared: list[BaseException] = []
        """Those that a `raise` statement made during the last call."""
        self._fuel = [0]
        self._rebinds = self._uses_decimal = self._uses_random = False

    def expect(self, code: str) -> None:
        """Resetting state before each call has a cost, so only that which some program's code names is reset."""
        self._rebinds |= "global " in code
        self._uses_decimal |= "decimal" in code.lower()
        self._uses_random |= "random" in code

    def load(
        self,
        patch: str | Sequence[Unit],
        codes: Sequence[types.CodeType] | None = None,
        *,
        helpers: Namespace | None = None,
        seconds: float = limits.IMPORT_SECONDS,
        entry: str | None = None,
        is_candidate: bool = False,
    ) -> Loaded:
        """Every stage, mutant, solution and instrumented copy is loaded here. Raises one of `LOAD_ERRORS`.

        `codes` has an instrumented form of each unit, and `helpers` are what those call. In a candidate, a statement
        that raises once the entry is defined is passed over, as in `score`.
        """
        units = units_of(patch) if isinstance(patch, str) else patch
        entry = entry or self.codec.convention.entry
        self.expect("\n".join(units))
        codes = codes or list(map(compiled_unit, units))
        if self.reference and self.reference.is_package:
            package = StagedPackage(self.reference, units, codes, self._fresh_start(helpers))
            return self.stage(self.patiently(package.load_entry, seconds), entry, package)
        return self.stage(self.execute(codes, seconds, helpers, entry if is_candidate else None), entry)

    def _fresh_start(self, helpers: Namespace | None) -> Namespace:
        """Reset what loading may depend on. Returns all the names that instrumented code calls."""
        decimal.setcontext(decimal.Context())
        if self._uses_random:
            random.seed(0)
        counters = {instrument.FUEL: self._fuel, instrument.RUNAWAY: _Runaway, instrument.BURN: self._burn}
        return {**(helpers or {}), **counters, instrument.DECLARE: self._declare}

    def execute(
        self,
        codes: Iterable[types.CodeType],
        seconds: float = limits.IMPORT_SECONDS,
        helpers: Namespace | None = None,
        lenient_after: str | None = None,
    ) -> Namespace:
        """Run a new module's top level."""
        module = sys.modules[MODULE_NAME] = types.ModuleType(MODULE_NAME)  # dataclasses look their module up
        namespace = vars(module)
        namespace.update(self._fresh_start(helpers))

        def top_level(codes: list[types.CodeType]) -> None:
            for code in codes:
                try:
                    exec(code, namespace)
                except (Exception, SystemExit):
                    if lenient_after not in namespace:
                        raise

        self.patiently(partial(top_level, list(codes)), seconds)
        return namespace

    def stage(self, namespace: Namespace, entry: str | None = None, package: StagedPackage | None = None) -> Loaded:
        """The function or class of a module that has just loaded, called as the convention says."""
        convention, note = self.codec.convention, self.errors.append
        function = namespace[entry or convention.entry]
        if self.codec.skips_encoding and "numpy" in sys.modules:  # marshal would take its floats for bytes
            return self.program(lambda *args: marshal.loads(self._frozen_slowly(function(*args))), namespace, package)
        if self.codec.skips_encoding:
            return self.program(function, namespace, package)
        return self.program(lambda *args: convention.outcome(function, list(args), namespace, note), namespace, package)

    def program(
        self, function: Callable[..., Any], namespace: Namespace, package: StagedPackage | None = None
    ) -> Loaded:
        context = decimal.getcontext().copy() if self._uses_decimal else None
        namespaces = package.excerpt_namespaces if package else [namespace]
        return Loaded(function, restorer(namespaces, rebinds=self._rebinds), context, package)

    def _burn(self) -> bool:
        self._fuel[0] -= 1
        if self._fuel[0] < 0:
            raise _Runaway
        return True

    def _declare(self, *raised: Any) -> Any:
        error = raised[0] if raised else sys.exception() or RuntimeError("No active exception to reraise")
        self.declared.append(error() if isinstance(error, type) else error)
        return self.declared[-1]

    def patiently(self, work: Callable[[], Any], seconds: float = limits.IMPORT_SECONDS) -> Any:
        """Call with a time limit only. Exceptions pass through; a hang or a crash is `Interrupted`."""
        watchdog = self.watchdog
        watchdog.pulse[CALL] += 1
        if watchdog.pulse[CALL] in watchdog.fatal_calls:
            raise Interrupted
        self._fuel[0] = _UNLIMITED
        watchdog.allow(seconds)
        try:
            watchdog.pulse[BUSY] = 1
            return work()
        finally:
            watchdog.pulse[BUSY] = 0
            watchdog.allow(self.call_seconds)

    def run(self, program: Loaded, args: Frozen, steps: int, depth: int = limits.MINED_DEPTH) -> Outcome:
        """One call. This is the search's inner loop."""
        pulse, fuel, errors = self.watchdog.pulse, self._fuel, self.errors
        pulse[CALL] = call = pulse[CALL] + 1
        errors.clear()
        self.declared.clear()
        if call in self.watchdog.fatal_calls:
            return self._stopped(program)
        fuel[0] = steps
        if program.context:
            decimal.setcontext(program.context.copy())
        if self._uses_random:
            random.seed(0)
        sys.setrecursionlimit(depth + _OUR_FRAMES)
        outcome: Outcome
        try:
            pulse[BUSY] = 1
            if program.package:
                program.package.activate()
            if program.restore:
                program.restore()
            value = program.function(*marshal.loads(args))
            try:
                outcome = marshal.dumps(value, MARSHAL_VERSION)
            except ValueError:
                outcome = self._frozen_slowly(value)
            pulse[BUSY] = 0
        except BaseException as error:
            pulse[BUSY] = 0
            errors.append(error)
            outcome = Raised(type(error).__name__)
        sys.setrecursionlimit(limits.RECURSION)
        self.steps_used = steps - fuel[0]
        if not errors and fuel[0] >= 0:
            return outcome
        for raised in errors:
            BaseException.with_traceback(raised, None)  # its frames would keep all that the call made
        if fuel[0] < 0:
            return Stop.RUNAWAY
        for raised in errors:
            if isinstance(raised, (Interrupted, MemoryError)):
                return self._stopped(program)
            if type(raised) is RecursionError:
                return Stop.TOO_DEEP
        return outcome

    def _stopped(self, program: Loaded) -> Stop:
        self.errors.clear()
        gc.collect()  # what filled the memory may be in a cycle
        program.stops, self.steps_used = program.stops + 1, 0
        return Stop.LIMIT

    def _frozen_slowly(self, value: Any) -> Frozen:
        """For iterators and subclasses, which marshal refuses."""
        if hasattr(value, "__next__"):
            value = list(islice(value, self._fuel[0] + 1))
            self._fuel[0] -= len(value)
        try:
            return freeze(self.codec.convention.encode(value))
        except Uncarriable as error:
            self.errors.append(error)
            return _NOT_JSON

    def was_raised_on_purpose(self, error: BaseException) -> bool:
        """Whether a `raise` statement of the program made one of the last call's `errors`."""
        return any(error is each for each in self.declared)

    def proves(self, program: Loaded, args: Frozen, stop: Stop) -> bool:
        """Whether a call goes so far past a limit that it does so on any Python, however that counts."""
        self.watchdog.allow(self.call_seconds * _PROOF_TIME_FACTOR)
        if stop is Stop.RUNAWAY:
            outcome = self.run(program, args, self.steps * limits.PROOF_MARGIN)
        else:
            # Within these steps, a script reaches its own depth before its guard fires.
            outcome = self.run(program, args, self.steps, limits.OVERFLOW_DEPTH)
        self.watchdog.allow(self.call_seconds)
        # A failed proof is slow, and the next would fail the same way.
        if outcome is Stop.LIMIT:
            program.stops += _MOST_STOPS // 4
        return outcome is stop
