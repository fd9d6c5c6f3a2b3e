"""Second metamorphic: programs that must agree with the reference before its result becomes a required answer."""

import ast
import marshal
import random
import re
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from typing import Any

from authoring import limits
from authoring.oracle import doubts
from authoring.oracle.oracle import Oracle
from authoring.oracle.outcome import UNCARRIABLE, Codec, Outcome, Stop, freeze
from authoring.oracle.perturbing import (
    OnAnotherDay,
    WithoutFloatNoise,
    WithSetsReversed,
    is_inexact_decimal,
    snapped,
)
from authoring.oracle.runner import Loaded
from authoring.oracle.samples import Sample
from authoring.oracle.units import compiled
from authoring.sandbox.watchdog import Interrupted
from authoring.values import calls, leaves
from authoring.values.convention import Convention

# These only save the cost of a copy that could not differ.
_MAY_HAVE_FLOATS = re.compile(r"(?<!/)/(?!/)|\d\.\d|\de-?\d|float|math|statistics|\*\*|pow|total_seconds|timestamp")
_MAY_HAVE_SETS = re.compile(r"set|\{[^{}:]+\}|\{.* for |keys\(\)|items\(\)")
_MAY_HAVE_CHANCE = re.compile(r"random|\b(today|now|utcnow|time)\(")
_FLOAT_NOISE_TOLERANCE = 1e-9


class MetamorphicChecks:
    def __init__(self, oracle: Oracle) -> None:
        self.oracle, self.doubts = oracle, oracle.doubts
        mechanism = oracle.mechanism
        self._right = {solution.name: oracle.solution(solution) for solution in mechanism.right}
        has_floats, has_sets = (each.search(mechanism.model) for each in (_MAY_HAVE_FLOATS, _MAY_HAVE_SETS))
        self._noiseless = self._copy(WithoutFloatNoise()) if has_floats else None
        self._reversed = self._copy(WithSetsReversed()) if has_sets else None
        self._another_day = self._on_another_day() if _MAY_HAVE_CHANCE.search(mechanism.reference) else None
        self._roughly = Convention(oracle.convention.values, tolerance=_FLOAT_NOISE_TOLERANCE)

    def _copy(self, change: WithoutFloatNoise | WithSetsReversed | OnAnotherDay) -> Loaded | None:
        runner, code = self.oracle.runner, compiled(change.visit(ast.parse(self.oracle.mechanism.reference)))
        with suppress(Exception, Interrupted):  # a copy that cannot load has no opinion
            return runner.stage(runner.execute([code], helpers=change.HELPERS))
        return None

    def _on_another_day(self) -> Loaded | None:
        """Each call starts from seed 0, but a right repair may use its random numbers in another way."""
        if not (copy := self._copy(OnAnotherDay())):
            return None

        def reseeded(*args: Any) -> Any:
            random.seed(repr(args))
            return copy.function(*args)

        return replace(copy, function=reseeded)

    def examine(self, sample: Sample) -> None:
        """Raises if the reference is not what model.py says. Otherwise any doubt is noted on the sample."""
        self._require_as_written(sample)
        if sample.doubt:
            return
        for topic, copy in (
            (doubts.SET_ORDER, self._reversed),
            (doubts.FLOAT_NOISE, self._noiseless),
            (doubts.CHANCE, self._another_day),
        ):
            if copy and (other := self._copys_result(copy, sample, topic)) is not None:
                return self.doubts.add(sample, topic, other)
        for name, program in self._right.items():
            self._ask_solution(name, program, sample)
        if self._noiseless and not self.oracle.mechanism.accept:
            self._note_noisy_result(sample)

    def _require_as_written(self, sample: Sample) -> None:
        """Lifting reads the text, so it can miss what is named only in a string or set up elsewhere."""
        oracle = self.oracle
        written = oracle.call_on(oracle.as_written, sample)
        if isinstance(written, Stop) or not oracle.is_wrong(sample, written):
            return
        if oracle.call_on(oracle.reference, sample) == sample.outcome:  # or else it is unstable, as a later check says
            raise oracle.failure(
                f"for {self.doubts.shown(sample)} the reference gives {self._shown(written)} in model.py, but "
                f"{self.doubts.result(sample.expected)} once cut out of it. Use each helper by its name, not through a "
                "string, and build what it uses in statements that name it"
            )

    def _copys_result(self, copy: Loaded, sample: Sample, topic: str) -> str | None:
        oracle = self.oracle
        outcome = oracle.call_on(copy, sample)
        if isinstance(outcome, Stop) or not oracle.is_wrong(sample, outcome):
            return None
        result = oracle.codec.result(outcome)
        is_broken_by_us = result in ("raised TypeError", "raised InvalidOperation", UNCARRIABLE)
        if is_broken_by_us or (topic == doubts.FLOAT_NOISE and self._roughly.equal(result, sample.expected)):
            return None
        return self.doubts.result(result)

    def _ask_solution(self, name: str, program: Loaded, sample: Sample) -> None:
        """A right solution may be much slower than the reference. Where it is too slow, so may a right repair be."""
        oracle, runner = self.oracle, self.oracle.runner
        outcome = (
            Stop.LIMIT if program.is_exhausted else runner.run(program, sample.frozen, runner.steps, limits.GIVEN_DEPTH)
        )
        oracle.budget.spend(0, runner.steps_used)
        if not isinstance(outcome, Stop):
            if oracle.is_wrong(sample, outcome):
                self.doubts.add(sample, name, self._shown(outcome))
        elif not sample.is_given:
            self.doubts.add(sample, doubts.TOO_SLOW, name)

    def _note_noisy_result(self, sample: Sample) -> None:
        convention, found = self.oracle.convention, leaves(sample.expected)
        if not convention.tolerance and any(type(value) is float and snapped(value) != value for _, value in found):
            self.doubts.note(sample, doubts.FLOAT_RESULT, "")
        decimals = (text for path, text in found if convention.values == "python" and path[-1:] == ("$Decimal",))
        if any(is_inexact_decimal(Decimal(text)) for text in decimals):
            self.doubts.note(sample, doubts.DECIMAL_RESULT, "")

    def compare_with_tuples(self, sample: Sample, drawn: Any) -> None:
        """Under `values: json` a drawn tuple becomes a list. Only the author knows whether that was meant."""
        oracle = self.oracle
        reference, convention = oracle.model["reference"], oracle.convention

        def with_tuples(*args: Any) -> Any:
            values = marshal.loads(freeze(list(drawn)))
            if convention.class_name:
                return calls.call_methods(reference, values[0], values[1], replace(convention, observe=()))
            return calls.called(reference, values, convention)

        outcome = oracle.call(replace(oracle.as_written, function=with_tuples), sample.frozen)
        result = Codec(Convention()).result(outcome) if not convention.class_name else oracle.codec.result(outcome)
        if not isinstance(outcome, Stop) and not oracle.accepts(sample, result, convention.unobserved(sample.expected)):
            self.doubts.note(sample, doubts.TUPLES, self.doubts.result(result))

    def _shown(self, outcome: Outcome) -> str:
        return self.doubts.result(self.oracle.codec.result(outcome))
