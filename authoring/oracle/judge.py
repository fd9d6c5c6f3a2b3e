"""Decide whether a result is right: by the mechanism's `accept` if it has one, and otherwise by equality."""

import marshal
from collections.abc import Callable
from functools import partial
from typing import Any

from authoring.oracle.outcome import Frozen, Outcome, Raised, freeze
from authoring.oracle.runner import Loaded, Runner
from authoring.oracle.samples import Sample
from authoring.oracle.units import compiled_unit, units_of

_TRUE = freeze(True)


class Judge:
    def __init__(self, runner: Runner, accept: str | None = None) -> None:
        """`accept` is code that defines that function. Loading it may raise one of `LOAD_ERRORS`."""
        self.runner, self.codec, self.convention = runner, runner.codec, runner.codec.convention
        self.on_error: Callable[[list[Any], Any, str], None] = lambda args, actual, name: None
        """Hears of each exception in `accept`. The result then counts as wrong."""
        self._accept: Loaded | None = None
        if accept:
            namespace = runner.execute(map(compiled_unit, units_of(accept)))
            decide = partial(self.convention.accepted, namespace["accept"], namespace=namespace)
            self._accept = runner.program(decide, namespace)

    def accepts(self, args: list[Any], actual: Any, expected: Any) -> bool:
        if self._accept is None:
            return self.convention.equal(actual, expected)
        if self._accept.is_exhausted:
            return False
        answer = self.runner.run(self._accept, freeze([args, actual, expected]), self.runner.steps * 10)
        if isinstance(answer, Raised):
            self.on_error(args, actual, answer.name)
        return answer == _TRUE

    def is_wrong(self, sample: Sample, outcome: Outcome) -> bool:
        if outcome == sample.outcome:
            return False
        if type(outcome) is not Frozen or type(sample.outcome) is not Frozen:
            return True
        if self._accept is None:
            actual, expected = marshal.loads(outcome), sample.returned
            if type(actual) is type(expected) and type(actual) in (int, str, bool):
                return bool(actual != expected)  # the commonest case, and the search's inner loop
            return not self.convention.equal(actual, expected)
        return not self.accepts(sample.args, self.codec.result(outcome), sample.expected)
