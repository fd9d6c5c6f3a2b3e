"""All that relies on Hypothesis's internals, and the reason for its exact pin.

Hypothesis's strategies turn a sequence of primitive choices into a value. Here the choices come from our provider or
from a given prefix, and the bookkeeping that only Hypothesis's own engine reads is skipped, which triples the speed.
"""

import string
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

from hypothesis import strategies
from hypothesis.control import BuildContext
from hypothesis.errors import StopTest, UnsatisfiedAssumption
from hypothesis.internal import charmap
from hypothesis.internal.conjecture.choice import choice_from_index, choice_permitted
from hypothesis.internal.conjecture.data import MAX_DEPTH, ConjectureData
from hypothesis.internal.intervalsets import IntervalSet
from hypothesis.strategies._internal.lazy import unwrap_strategies

from authoring.mining.inputs.provider import Provider

_MOST_CHOICES = 5000
_TYPES = {"boolean": bool, "integer": int, "float": float, "string": str, "bytes": bytes}
_ENCODABLE = {"ascii": [(0, 0x7F)], "utf-8": [(0, 0xD7FF), (0xE000, 0x10FFFF)]}
_NO_LABELS: Any = nullcontext({})
_intervals_from_codec = charmap.intervals_from_codec


@dataclass(frozen=True)
class Draw:
    value: Any
    choices: list[Any]
    items: list[tuple[int, int, int]]
    """Each item of a collection: its strategy's label, and where its choices start and end."""


class Rejected(Exception):
    """The strategy's filters refused the choices."""


class TooLong(Exception):
    """The strategy asked for more choices than any check could hold."""


class _Choices(ConjectureData):
    def __init__(self, provider: Provider, prefix: Sequence[Any], simplest: bool) -> None:
        super().__init__(random=None)
        self.source, self.given, self.simplest = provider, prefix, simplest
        self.made: list[Any] = []
        self.items: list[tuple[int, int, int]] = []

    def _draw(self, choice_type: Any, constraints: Any, *, observe: bool, forced: Any) -> Any:
        at = len(self.made)
        if at > _MOST_CHOICES:
            raise TooLong
        if forced is not None:
            value = forced
        else:
            is_given = at < len(self.given)
            value = self.given[at] if is_given else None
            if not is_given and not self.simplest:
                value = getattr(self.source, "draw_" + choice_type)(**constraints)
            is_of_kind = type(value) is _TYPES[choice_type]
            if not is_of_kind or not choice_permitted(value, constraints):
                value = choice_from_index(0, choice_type, constraints)
        self.made.append(value)
        return value

    def _pooled_constraints(self, choice_type: Any, constraints: Any) -> Any:
        return constraints

    def draw(self, strategy: Any, observe_as: str | None = None) -> Any:
        strategy.validate()
        if strategy.is_empty or self.depth >= MAX_DEPTH:
            raise Rejected
        strategy, start = unwrap_strategies(strategy), len(self.made)  # type: ignore[no-untyped-call]
        self.depth += 1
        try:
            value = strategy.do_draw(self)
        finally:
            self.depth -= 1
        # A collection puts a True before each item.
        if start and self.made[start - 1] is True:
            self.items.append((strategy.label, start - 1, len(self.made)))
        return value

    def start_span(self, label: int) -> None:
        self.depth += 1

    def stop_span(self, *, discard: bool = False) -> None:
        self.depth -= 1

    def track_arg_label(self, label: str) -> Any:
        return _NO_LABELS

    def mark_invalid(self, *args: Any, **options: Any) -> Any:
        raise Rejected


def draw(strategy: Any, provider: Provider, prefix: Sequence[Any] = (), *, simplest: bool = False) -> Draw:
    """The choices of `prefix` are followed where the strategy allows. Later ones are random, or the `simplest`."""
    data = _Choices(provider, prefix, simplest)
    try:
        with BuildContext(data, wrapped_test=draw):
            return Draw(data.draw(strategy), data.made, data.items)
    except (StopTest, UnsatisfiedAssumption):
        raise Rejected from None


def is_strategy(value: object) -> bool:
    return isinstance(value, strategies.SearchStrategy)


def call_sequences(constructor: Any, methods: dict[str, Any], longest: int) -> Any:
    """A strategy for a class's two arguments: those of its constructor, and a list of calls."""
    calls = [arguments.map(lambda values, name=name: [name, *values]) for name, arguments in methods.items()]
    return strategies.tuples(
        constructor.map(lambda values: None if values is None else list(values)),
        strategies.lists(strategies.one_of(calls), min_size=1, max_size=longest),
    )


def texts_matching(pattern: str, provider: Provider, count: int) -> list[str]:
    """Texts that a regular expression matches, or none if it isn't one."""
    try:
        strategy = strategies.from_regex(pattern, fullmatch=True, alphabet=string.printable[:95])
        return [draw(strategy, provider.afresh()).value for _ in range(count)]
    except Exception:  # a text that only looks like a pattern can fail in many ways
        return []


def prepare() -> None:
    """Hypothesis finds the characters of an encoding by trying each, which takes 2.5 s and 200 MB on first use."""

    def known_intervals(codec: str) -> Any:
        return (IntervalSet(_ENCODABLE[codec]), IntervalSet()) if codec in _ENCODABLE else _intervals_from_codec(codec)

    charmap.intervals_from_codec = known_intervals  # type: ignore[assignment]
    charmap.charmap()
