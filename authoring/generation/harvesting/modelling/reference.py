"""A target, loaded by the runner that mining uses, and the trials of calls on it."""

import ast
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from authoring import limits
from authoring.generation.harvesting.modelling import surroundings
from authoring.generation.harvesting.modelling.recording import PYTHON_VALUES
from authoring.generation.harvesting.targets import Cause, Target, Unfit
from authoring.oracle.blocks import MarkedProgram
from authoring.oracle.instrument import FLAGS_PER_BLOCK
from authoring.oracle.outcome import Codec, Stop, freeze
from authoring.oracle.perturbing import OnAnotherDay, WithoutFloatNoise, WithSetsReversed
from authoring.oracle.runner import LOAD_ERRORS, Loaded, Runner
from authoring.oracle.state import MODULE_NAME
from authoring.oracle.units import compiled, units_of
from authoring.sandbox.watchdog import Watchdog
from authoring.values import brief, to_json
from authoring.values.convention import Convention

Result = TypeVar("Result")
Namespace = dict[str, Any]
Perturbation = type[WithSetsReversed | WithoutFloatNoise | OnAnotherDay]
ROUGHLY = Convention("python", tolerance=1e-9)
# What the miner allows a call, with room for a fault that takes longer.
_STEPS = limits.DEFAULT_STEPS // limits.MARGIN // 2
_CALENDARS = {"date.today", "datetime.today", "datetime.now", "datetime.utcnow"}
_ADDRESS = re.compile(r"\b0x[0-9a-f]{8,}>")


class Raise(NamedTuple):
    name: str
    is_deliberate: bool
    """A `raise` statement of the code's own made it."""


@dataclass(frozen=True)
class Trial:
    """One call, or a class's sequence of them, in wire form."""

    args: list[Any]
    result: Any
    after: Any = None
    """The arguments, if it changed them."""
    errors: Sequence[Raise] = ()
    blocks: int = 0
    """A bit for each block of the code that ran."""
    reads: str = ""
    """What it read from outside."""
    is_stopped: bool = False

    @property
    def is_costly(self) -> bool:
        return self.is_stopped or len(to_json([self.args, self.result])) > limits.CHECK_BYTES - 200

    @property
    def is_carriable(self) -> bool:
        """An object's address is another in each process."""
        return all(each.name != "Uncarriable" for each in self.errors) and not _ADDRESS.search(to_json(self.result))

    @property
    def has_returned(self) -> bool:
        """With a result that a check can hold."""
        return not (self.errors or self.is_costly or self.reads) and self.is_carriable


class Reference:
    """Use it inside `watchdog.isolated`."""

    def __init__(self, target: Target, watchdog: Watchdog) -> None:
        self.target = target
        by_name = Convention("python", class_name=target.entry)
        self._runner = Runner(limits.DEFAULT_STEPS, by_name, watchdog, target.program)
        try:
            self._marked = MarkedProgram(self._runner, target.code)
        except LOAD_ERRORS as error:
            raise Unfit(Cause.NOT_ALONE, f"loading it raises {type(error).__name__}: {error}") from None
        self._program = self._marked.program
        self.namespace = self._namespace_of(self._program)
        """The entry, and the classes that values may have."""
        package = self._program.package
        self.names = self.namespace | (vars(package.modules[target.program.module]) if package else {})
        """All that its annotations may name."""
        self.function = self.namespace[target.entry]
        if not callable(self.function):
            raise Unfit(Cause.NOT_ALONE, "importing its module does not define it as a function or a class")
        self.reached = 0
        """The blocks that any trial has run."""
        self.call_as(PYTHON_VALUES)

    def _namespace_of(self, program: Loaded) -> Namespace:
        if program.package:
            return program.package.namespace
        namespace = vars(sys.modules[MODULE_NAME])
        for statement in self.target.setup:
            with suppress(*LOAD_ERRORS):  # the call that needs it is then left out
                self.patiently(lambda code=statement: exec(code, namespace))  # type: ignore[misc]
        return namespace

    def call_as(self, convention: Convention) -> None:
        self.convention, self._runner.codec = convention, Codec(replace(convention, values="python"))
        # A script doesn't undo what a call leaves in its module, so here that must show.
        staged = self._runner.stage(self.namespace, self.target.entry, self._program.package)
        self._program = replace(staged, restore=None)
        self.patiently(lambda: None)

    def patiently(self, work: Callable[[], Result]) -> Result:
        """For what runs some of its code on the side, such as a constructor."""
        self._runner.call_seconds = limits.IMPORT_SECONDS  # our own work between calls has no tighter limit
        if self._program.package:
            self._program.package.activate()
        result: Result = self._runner.patiently(work)
        return result

    def tried(self, args: Sequence[Any], program: Loaded | None = None) -> Trial:
        runner = self._runner
        self._marked.take_flags()
        runner.watchdog.allow(2 * limits.CALL_SECONDS)
        with nullcontext(list[str]()) if program else surroundings.watching() as read:
            outcome = runner.run(program or self._program, freeze(list(args)), _STEPS)
        errors = [Raise(type(each).__name__, runner.was_raised_on_purpose(each)) for each in runner.errors]
        self.patiently(lambda: None)
        blocks = int.from_bytes(self._marked.take_flags()[::FLAGS_PER_BLOCK], "little")
        self.reached |= blocks
        result, after = self.convention.split(runner.codec.result(outcome))
        trial = Trial(list(args), result, after, errors, blocks, is_stopped=isinstance(outcome, Stop))
        later = self._on_another_day if _CALENDARS.intersection(read) else None
        if later and PYTHON_VALUES.equal(self.tried(args, later).result, result):
            read = [each for each in read if each not in _CALENDARS]
        return replace(trial, reads=read[0]) if read else trial

    @cached_property
    def _on_another_day(self) -> Loaded | None:
        """Code may read the clock only to cancel it out. Mining asks this of each input too."""
        return self.version(self.target.code, OnAnotherDay)

    def version(self, code: str, perturbation: Perturbation | None = None) -> Loaded | None:
        """Other code in its place, for `tried`. None if that doesn't load."""
        units, is_solution = units_of(code), self.target.program.is_package and "\ndef solve(" in code
        codes = [compiled(perturbation().visit(ast.parse(unit))) for unit in units] if perturbation else None
        entry, helpers = "solve" if is_solution else self.target.entry, perturbation.HELPERS if perturbation else None
        try:
            program = self._runner.load(units, codes, helpers=helpers, entry=entry)
        except LOAD_ERRORS:
            return None
        self._namespace_of(program)
        return program

    def beyond_doubt(self, trials: Iterable[Trial]) -> list[Trial]:
        """Those whose results hang neither on rounding nor on the order of a set, and so can be examples."""
        kept = list(trials)
        for perturbation in (WithSetsReversed, WithoutFloatNoise):
            if copy := self.version(self.target.code, perturbation):
                others = (self.tried(each.args, copy).result for each in kept)
                kept = [each for each, other in zip(kept, others) if ROUGHLY.equal(other, each.result)]
        return kept

    def require_self_contained(self, trials: Sequence[Trial]) -> None:
        """Each result must follow from the arguments alone."""
        if reads := next((each.reads for each in trials if each.reads), ""):
            raise Unfit(Cause.IMPURE, f"it uses `{reads}`")
        trials = [each for each in trials if each.is_carriable and not each.is_stopped]
        if change := self._change(trials[::-1]):
            raise Unfit(Cause.STATEFUL, f"it gives {change[0]} and then {change[1]}")
        if re.search("(?i)time|date", self.target.code):
            with surroundings.in_another_time_zone():
                change = self._change(trials)
            if change:
                raise Unfit(Cause.IMPURE, f"it gives {change[0]} here, and {change[1]} in another time zone")

    def _change(self, trials: Sequence[Trial]) -> tuple[str, str] | None:
        for trial in trials:
            again = self.tried(trial.args, self._program)
            if not again.is_stopped and not PYTHON_VALUES.equal(again.result, trial.result):
                return brief(trial.result, 60), brief(again.result, 60)
        return None

    def unreached(self) -> list[str]:
        """The first line of each block of the entry that no trial has run."""
        first: dict[int, str] = {}
        for unit, block_of_line in zip(self._marked.units, self._marked.block_of_line):
            if re.search(rf"(?m)^(def|class) {re.escape(self.target.entry)}\b", unit):
                for line, block in sorted(block_of_line.items()):
                    first.setdefault(block, unit.split("\n")[line - 1].strip())
        return [text for block, text in first.items() if not self.reached >> 8 * block & 1]
