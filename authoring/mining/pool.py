"""The inputs that all of a mechanism's faults start from. They depend on the reference alone."""

from dataclasses import dataclass
from random import Random

from authoring.mining import drawing
from authoring.mining.constants import Constants
from authoring.mining.exploring import Explorer
from authoring.mining.samples import Sample
from authoring.mining.shapes import Shape
from authoring.mining.spaces import DrawnSpace, ValueSpace
from authoring.mining.subject import Subject
from authoring.mining.tracing import Tracer
from authoring.values import brief

_DRAWS = 100
_MOST_DRAWS = 3000
_ENOUGH_USABLE = 30


@dataclass
class Pool:
    space: DrawnSpace
    shape: Shape
    examples: list[Sample]
    draws: list[Sample]
    drawn: int
    rejected: int

    @classmethod
    def draw(cls, subject: Subject, seed: int | str, examples: list[Sample] | None = None) -> "Pool":
        random, constants = Random(seed), Constants()
        constants.read(subject.code)
        examples = subject.examples(subject.mechanism.examples) if examples is None else examples
        space = DrawnSpace(subject, constants, random)
        usable: dict[Sample, object] = {}
        drawn = accepted = 0
        while drawn < _DRAWS or (accepted < _ENOUGH_USABLE and drawn < _MOST_DRAWS and subject.spent < 50_000):
            drawn += 1
            if (sample := space.draw()) and sample.is_small:
                accepted += 1
                usable.setdefault(sample, space.last_value)
        if not usable:
            raise subject.failure(f"none of {drawn} draws from `inputs` can be used: {_why_not(subject, space)}")
        subject.require_whole_reference(list(usable))
        if all(sample.expected == "raised TypeError" for sample in usable):
            raise subject.failure(
                f"the reference raises TypeError for every draw, such as {brief(next(iter(usable)).args)}; "
                f"`inputs` must draw one tuple for ({subject.mechanism.signature})"
            )
        shape = Shape([_as_drawn(sample.args, value) for sample, value in usable.items()])
        if subject.mechanism.has_valid:
            space = ValueSpace(subject, constants, random, shape)
        pool = cls(space, shape, examples, list(usable), drawn, drawn - accepted)
        pool.learn_patterns(constants.patterns)
        for example in examples:
            pool.adopt(example)
        return pool

    def adopt(self, given: Sample) -> None:
        """Let a given input be varied, if it is one that variation could have made."""
        given.can_vary = isinstance(self.space, ValueSpace) and self.shape.admits(given.args)

    def learn_patterns(self, patterns: list[str]) -> None:
        for pattern in patterns[:6]:
            for text in drawing.matches(pattern, self.space.random, 6):
                self.space.constants.add(text)

    def explorer(self, codes: list[str], starts: list[Sample]) -> Explorer:
        return Explorer(self.space, Tracer(self.space.subject, codes), starts)


def _as_drawn(plain: object, drawn: object) -> object:
    """The JSON form of a draw, with its tuples put back, since they tell records from lists."""
    if isinstance(plain, list) and isinstance(drawn, list | tuple):
        items = map(_as_drawn, plain, drawn)
        return tuple(items) if isinstance(drawn, tuple) else list(items)
    if isinstance(plain, dict) and isinstance(drawn, dict):
        return {key: _as_drawn(item, drawn[key]) for key, item in plain.items()}
    return plain


def _why_not(subject: Subject, space: DrawnSpace) -> str:
    reasons = ", ".join(f"{reason} {count}" for reason, count in subject.skipped.most_common())
    example = f"; the last was {ascii(space.last_value)[:200]}" if space.last_value is not None else ""
    return (reasons or "each check would pass 2 KB") + example
