"""The inputs that every search of a mechanism starts from. They depend on the reference alone."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from typing import Any

from authoring import tuning
from authoring.errors import AuthoringError
from authoring.mining.inputs import hypothesis_adapter as hypothesis
from authoring.mining.inputs.constants import Constants
from authoring.mining.inputs.drawing import Drawing
from authoring.mining.inputs.provider import Provider
from authoring.mining.inputs.shapes import Shape
from authoring.mining.inputs.space import Space
from authoring.oracle import refusals
from authoring.oracle.metamorphic import MetamorphicChecks
from authoring.oracle.model import blaming
from authoring.oracle.oracle import Oracle
from authoring.oracle.reach import Reach
from authoring.oracle.samples import Sample
from authoring.oracle.units import units_of
from authoring.spec.mechanism import Example

_PATTERNS, _TEXTS_PER_PATTERN = 6, 6
_DIGIT_RUN = re.compile(r"\d+")


@dataclass
class Pool:
    space: Space
    examples: list[Sample]
    draws: list[Sample]
    doubtful: list[Sample]
    """Draws whose results may not be the contract's."""
    recorded: list[Sample]
    """The calls in model.py's `recorded` whose results are trusted. Each is a hidden check, whatever `valid` says."""
    drawn: int
    rejected: int

    def __post_init__(self) -> None:
        texts = sorted((each.text for each in self.starts), key=len)
        usual = len(texts[len(texts) * 9 // 10])
        self._readable_length = min(
            max(tuning.READABLE_GROWTH * usual, tuning.READABLE[0]), max(usual, tuning.READABLE[1])
        )
        known = " ".join([*texts[: len(texts) * 9 // 10 + 1], *map(str, self.space.constants.numbers)])
        self._long_number = re.compile(rf"\d{{{max([4, *map(len, _DIGIT_RUN.findall(known))]) + 2}}}")

    @property
    def starts(self) -> list[Sample]:
        return self.draws or self.doubtful

    def is_readable(self, sample: Sample) -> bool:
        """Whether it is near enough to the draws in size to be a visible check."""
        text = sample.text
        return len(text) <= self._readable_length and sample.can_be_shown and not self._long_number.search(text)

    def learn_constants(self, code: str) -> None:
        """Those of another program, in the statements that the reference lacks."""
        oracle = self.space.oracle
        own = "\n".join(unit for unit in units_of(code) if unit not in oracle.units)
        _learn_constants(oracle, self.space.constants, own, self.space.random)


def draw_pool(oracle: Oracle, seed: int | str, examples: Sequence[Example], draws: int = tuning.DRAWS) -> Pool:
    """Run a loaded mechanism's examples, and draw from its strategy."""
    metamorphic = MetamorphicChecks(oracle)
    oracle.examine = metamorphic.examine
    random, constants = Random(seed), Constants()
    given, drawing = oracle.examples(examples), Drawing(oracle, constants, random)
    recorded = list(_recorded(oracle))
    code = oracle.mechanism.reference
    if oracle.mechanism.program.is_package:  # the literals of the rest would drown those that matter
        first = filter(None, (drawing.draw() for _ in range(tuning.FEWEST_DRAWS)))
        code = Reach(oracle.reference, [*given, *recorded, *first]).code
    _learn_constants(oracle, constants, code, random)
    usable: dict[Sample, Any] = {}
    drawn = accepted = 0
    allowance = oracle.budget.allow(tuning.DRAWING)
    while (drawn < draws or accepted < min(draws, tuning.ENOUGH_DRAWS)) and (
        allowance.lasts() or drawn < tuning.FEWEST_DRAWS
    ):
        drawn += 1
        if (sample := drawing.draw()) and not sample.can_be_shown:
            oracle.refused[refusals.LARGE] += 1
        elif sample:
            accepted += 1
            usable.setdefault(sample, _as_drawn(sample.args, drawing.last_value))
    if not usable:
        raise oracle.failure(f"none of {drawn:,} draws from `inputs` can be used: {oracle.refusals()}")
    space = Space(oracle, drawing, Shape([tuple(value) for value in usable.values()]), constants, random)
    if oracle.convention.values == "json" and any(list(value) != sample.args for sample, value in usable.items()):
        metamorphic.with_tuples = space.shape.with_tuples
    trusted = [sample for sample in usable if oracle.trusts(sample)]
    _require_a_fitting_call(oracle, list(usable))
    recorded = list(filter(oracle.trusts, recorded))
    for sample in (*given, *recorded):
        space.adopted(sample)
    trusted += [each for each in recorded if each not in usable and each.can_be_shown and not each.is_given]
    return Pool(space, given, trusted, [sample for sample in usable if sample.doubt], recorded, drawn, drawn - accepted)


def _recorded(oracle: Oracle) -> Iterator[Sample]:
    """A call that is too large or slow to have been mined gets the limits of an example."""

    def as_wire(call: Any) -> list[Any]:
        if oracle.convention.class_name:
            call = [None if call[0] is None else list(call[0]), list(map(list, call[1]))]
        return list(oracle.convention.encode(list(call)))

    calls = oracle.model.names.get("recorded", ())
    for args in blaming(oracle.mechanism, "reading `recorded`", lambda: list(map(as_wire, calls))):
        with suppress(AuthoringError):
            yield oracle.sample(args, is_valid=True) or oracle.given(args, None)


def _learn_constants(oracle: Oracle, constants: Constants, code: str, random: Random) -> None:
    known = len(constants.patterns)
    if oracle.budget.uses("constants"):
        constants.read(code)
    for pattern in constants.patterns[known:][:_PATTERNS]:
        for text in hypothesis.texts_matching(pattern, Provider(random, Constants()), _TEXTS_PER_PATTERN):
            constants.add(text)


def _require_a_fitting_call(oracle: Oracle, draws: list[Sample]) -> None:
    if all(sample.expected == "raised TypeError" for sample in draws):
        advice = f"`inputs` must draw one tuple for ({oracle.mechanism.signature})"
        example = oracle.convention.brief_input(draws[0].args)
        raise oracle.failure(f"the reference raises TypeError for every draw, such as {example}; {advice}")


def _as_drawn(wire: Any, drawn: Any) -> Any:
    """The wire form of a draw, with the tuples that JSON lost put back, since they tell records from lists."""
    if isinstance(wire, list) and isinstance(drawn, list | tuple):
        items = map(_as_drawn, wire, drawn)
        return tuple(items) if isinstance(drawn, tuple) else list(items)
    if isinstance(wire, dict) and isinstance(drawn, dict) and wire.keys() == drawn.keys():
        return {key: _as_drawn(item, drawn[key]) for key, item in wire.items()}
    if isinstance(wire, dict) and list(wire) == ["$tuple"] and isinstance(drawn, tuple):
        return {"$tuple": _as_drawn(wire["$tuple"], drawn)}
    return wire
