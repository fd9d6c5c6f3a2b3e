"""Turn what the author's strategies draw into samples."""

import reprlib
from collections.abc import Sequence
from random import Random
from typing import Any

from authoring import tuning
from authoring.errors import AuthoringError, bad_input
from authoring.mining.inputs import hypothesis_adapter as hypothesis
from authoring.mining.inputs.constants import Constants
from authoring.mining.inputs.provider import Provider
from authoring.oracle import refusals
from authoring.oracle.model import blaming
from authoring.oracle.oracle import Oracle
from authoring.oracle.samples import Sample
from authoring.values.convention import Uncarriable

_MOST_CALLS = 40


def _mistake_in(name: object, cls: type) -> str | None:
    """An instance's attributes, and the operators that Python supplies, don't show on its class."""
    method = name.removeprefix("=") if isinstance(name, str) else ""
    if method.startswith((".", "__")) or callable(getattr(cls, method, None)):
        return None
    return f"which cannot be called; write '.{method}' to read it" if hasattr(cls, method) else "which the class lacks"


class Drawing:
    def __init__(self, oracle: Oracle, constants: Constants, random: Random) -> None:
        self.oracle = oracle
        self.provider = Provider(random, constants, finite=oracle.convention.values == "json")
        self.strategy = self._strategy()
        self.last_value: Any = None
        """As the strategy made it, tuples and all."""

    def _strategy(self) -> Any:
        model = self.oracle.model.names
        if not hypothesis.is_strategy(model.get("inputs")):
            raise self._refusal(
                "`inputs` must be a Hypothesis strategy, such as st.tuples(...); call it if it is a function"
            )
        if not self.oracle.convention.class_name:
            return model["inputs"]
        methods = model.get("methods")
        if not (isinstance(methods, dict) and methods and all(map(hypothesis.is_strategy, methods.values()))):
            raise self._refusal("`methods` must map each method's name to a strategy such as st.tuples(...)", "methods")
        for name in methods:
            if mistake := _mistake_in(name, model["reference"]):
                raise self._refusal(f"`methods` names {name!r}, {mistake}", "methods")
        return hypothesis.call_sequences(model["inputs"], methods, _MOST_CALLS)

    def _refusal(self, message: str, name: str = "inputs") -> AuthoringError:
        return bad_input(message, self.oracle.mechanism.model_path, self.oracle.mechanism.model_lines[name])

    def draw(self, prefix: Sequence[Any] = (), *, far: bool = False, simplest: bool = False) -> Sample | None:
        """The choices of `prefix` are followed where the strategy allows. Later ones are random, or the `simplest`."""
        oracle = self.oracle

        def attempt() -> tuple[hypothesis.Draw, list[Any] | None] | str:
            try:
                drawn = hypothesis.draw(self.strategy, self.provider.afresh(far=far), prefix, simplest=simplest)
                value = self.last_value = drawn.value
                return drawn, oracle.convention.encode(list(value)) if isinstance(value, tuple | list) else None
            except hypothesis.Rejected:
                return refusals.FILTERED
            except hypothesis.TooLong:
                return refusals.LARGE
            except Uncarriable as error:
                oracle.doubts.note_uncarriable_draw(what := refusals.uncarriable(error))
                return f"`inputs` draws {what}"

        made = blaming(oracle.mechanism, "drawing from `inputs`", lambda: oracle.runner.patiently(attempt), "inputs")
        if isinstance(made, str):
            oracle.refused[made] += 1
            oracle.budget.spend(tuning.DRAWING / tuning.FEWEST_DRAWS if made == refusals.LARGE and not far else 2)
            return None
        drawn, args = made
        if args is None:
            value = reprlib.repr(drawn.value)
            raise self._refusal(f"`inputs` drew {value}, which is not a tuple of arguments; use st.tuples(...)")
        oracle.budget.spend(1 + len(drawn.choices) / tuning.CHOICES_PER_TRY)
        if (sample := oracle.sample(args)) and sample.items is None:
            sample.choices, sample.items = drawn.choices, drawn.items
        return sample
