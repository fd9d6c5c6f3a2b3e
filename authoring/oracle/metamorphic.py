"""Metamorphic checks: programs that must agree with the reference before its result becomes a required answer."""

import ast
import marshal
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from functools import cache, partial
from types import CodeType
from typing import Any

from authoring import limits
from authoring.oracle import doubts
from authoring.oracle.oracle import Oracle
from authoring.oracle.outcome import UNCARRIABLE, Codec, Outcome, Stop, freeze
from authoring.oracle.perturbing import (
    SETTINGS,
    OnAnotherDay,
    WithFewerBits,
    WithoutFloatNoise,
    WithSetsReversed,
    in_setting,
    is_inexact_decimal,
)
from authoring.oracle.runner import LOAD_ERRORS, Loaded
from authoring.oracle.samples import Sample
from authoring.oracle.units import Unit, compiled, units_of
from authoring.values import calls, leaves
from authoring.values.convention import Convention

# These only save the cost of a copy that could not differ.
_MAY_HAVE_FLOATS = re.compile(
    r"(?<!/)/(?!/)|\d\.\d|\de-?\d|float|math|numpy|statistics|\*\*|pow|total_seconds|timestamp"
)
_MAY_HAVE_SETS = re.compile(r"set|\{[^{}:]+\}|\{.* for |keys\(\)|items\(\)")
_MAY_HAVE_CHANCE = re.compile(r"random|(\b(today|now|utcnow)|time|timestamp|astimezone)\(|\btime\.(tzname|\w+zone)")
_CHANGES: dict[str, tuple[type[WithSetsReversed | WithoutFloatNoise | OnAnotherDay], re.Pattern[str]]] = {
    doubts.SET_ORDER: (WithSetsReversed, _MAY_HAVE_SETS),
    doubts.FLOAT_NOISE: (WithoutFloatNoise, _MAY_HAVE_FLOATS),
    f"{doubts.FLOAT_NOISE}: fewer bits": (WithFewerBits, _MAY_HAVE_FLOATS),
    doubts.CHANCE: (OnAnotherDay, _MAY_HAVE_CHANCE),
}


@cache
def _changed(key: str, unit: Unit) -> CodeType:
    return compiled(_CHANGES[key][0]().visit(ast.parse(unit)))


def copies(oracle: Oracle, code: str) -> dict[str, Loaded]:
    """Copies of a program that mean the same by any contract. Up to any colon, a key is the doubt that it tests."""
    units, found = units_of(code), {}
    for key, (change, may_matter) in _CHANGES.items():
        if may_matter.search(code) or (key != doubts.CHANCE and may_matter.search(oracle.mechanism.model)):
            with suppress(*LOAD_ERRORS):  # a copy that cannot load casts no doubt
                codes = [_changed(key, unit) for unit in units]
                found[key] = oracle.runner.load(units, codes, helpers=change.HELPERS)
    if copy := found.pop(doubts.CHANCE, None):
        for each in SETTINGS:
            found[f"{doubts.CHANCE}: {each}"] = replace(copy, function=partial(in_setting, each, copy.function))
    return found


class MetamorphicChecks:
    def __init__(self, oracle: Oracle) -> None:
        self.oracle, self.doubts, self.convention = oracle, oracle.doubts, oracle.convention
        mechanism = oracle.mechanism
        self.with_tuples: Callable[[list[Any]], Any] | None = None
        """Puts back the tuples that `inputs` draws, if under `values: json` they become lists."""
        self._right = {solution.name: oracle.solution(solution) for solution in mechanism.right}
        self._copies = copies(oracle, mechanism.reference)
        self._roughly = Convention(oracle.convention.values, rounding=True)

    def examine(self, sample: Sample) -> None:
        """Raises if the reference is not what model.py says. Otherwise any doubt is noted on the sample."""
        self._require_as_written(sample)
        for key, copy in self._copies.items():
            topic = key.partition(":")[0]
            if not sample.doubt and (other := self._copys_result(copy, sample, topic)) is not None:
                self.doubts.add(sample, topic, other)
        if self.with_tuples and sample.doubt in (None, doubts.ACCIDENT):
            self._require_alike_with_tuples(sample, self.with_tuples(sample.args))
        if sample.doubt:
            return
        if self.convention.values == "python" and not self.oracle.mechanism.accept and _has_noisy_decimal(sample):
            self.doubts.add(sample, doubts.DECIMAL_NOISE)
        for name, program in self._right.items():
            self._ask_solution(name, program, sample)

    def _require_as_written(self, sample: Sample) -> None:
        """Lifting reads the text, so it can miss what is named only in a string or set up elsewhere."""
        oracle = self.oracle
        written = oracle.call_on(oracle.model.as_written, sample)
        if isinstance(written, Stop) or not oracle.is_wrong(sample, written):
            return
        if oracle.call_on(oracle.model.as_written, sample) == written:  # or else it is unstable, as a later check says
            call, result = self.convention.brief_input(sample.args), self.convention.brief(sample.expected)
            raise oracle.failure(
                f"for {call} the reference gives {self._shown(written)} in model.py, but {result} once cut out of it. "
                "Use each helper by its name, not through a string, and build what it uses in statements that name it"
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
        return self.convention.brief(result)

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

    def _require_alike_with_tuples(self, sample: Sample, drawn: Any) -> None:
        """Only the author knows which of the two results was meant."""
        oracle, as_written = self.oracle, self.oracle.model.as_written
        reference, convention = oracle.model.names["reference"], replace(self.convention, observe=())

        def with_tuples(*args: Any) -> Any:
            values = marshal.loads(freeze(list(drawn)))
            if convention.class_name:
                return calls.call_methods(reference, values[0], values[1], convention)
            return calls.called(reference, values, convention)

        outcome = oracle.call_on(replace(as_written, function=with_tuples), sample)
        if outcome == sample.outcome or isinstance(outcome, Stop):
            return
        result = Codec(convention).result(outcome) if convention.class_name else Codec(Convention()).result(outcome)
        if not oracle.judge.accepts(sample.args, result, self.convention.unobserved(sample.expected)):
            call, expected = convention.brief_input(sample.args), self.convention.brief(sample.expected)
            raise oracle.failure(
                f"`inputs` draws tuples, which reach a stage as lists, and that matters: for {call} the reference "
                f"gives {expected}, but {convention.brief(result)} with the tuples. Add `values: python` to keep them, "
                "or draw lists",
                "inputs",
            )

    def _shown(self, outcome: Outcome) -> str:
        return self.convention.brief(self.oracle.codec.result(outcome))


def _has_noisy_decimal(sample: Sample) -> bool:
    return any(
        path[-1:] == ("$Decimal",) and is_inexact_decimal(Decimal(text)) for path, text in leaves(sample.expected)
    )
