"""Draw, replay and shrink with Hypothesis. This relies on internals, hence the exact pin."""

import string
from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from hypothesis import HealthCheck, Phase, Verbosity, settings, strategies
from hypothesis.control import BuildContext
from hypothesis.errors import FlakyStrategyDefinition, StopTest, UnsatisfiedAssumption
from hypothesis.internal import charmap
from hypothesis.internal.conjecture.data import ConjectureData, Status
from hypothesis.internal.conjecture.engine import ConjectureRunner
from hypothesis.internal.intervalsets import IntervalSet

from authoring.mining.constants import Constants
from authoring.mining.provider import SeededProvider
from authoring.mining.shrinker_guard import guard_shrinker

Choices = tuple[Any, ...]
Drawn = tuple[Any, Choices]


_intervals_from_codec = charmap.intervals_from_codec
_ENCODABLE = {"ascii": [(0, 0x7F)], "utf-8": [(0, 0xD7FF), (0xE000, 0x10FFFF)]}


def _known_intervals(codec: str) -> tuple[IntervalSet, IntervalSet]:
    """Hypothesis finds these by trying every character, which takes 2.5 s and 200 MB on first use."""
    return (IntervalSet(_ENCODABLE[codec]), IntervalSet()) if codec in _ENCODABLE else _intervals_from_codec(codec)


charmap.intervals_from_codec = _known_intervals  # type: ignore[assignment]
guard_shrinker()


def is_strategy(value: object) -> bool:
    return isinstance(value, strategies.SearchStrategy)


def _value(data: ConjectureData, strategy: Any) -> Any:
    with BuildContext(data, wrapped_test=_value):
        try:
            return data.draw(strategy)
        except UnsatisfiedAssumption:
            data.mark_invalid()


def draw(strategy: Any, random: Random, constants: Constants, prefix: Sequence[Any] = ()) -> Drawn | None:
    """A value and the choices that made it. Those in `prefix` are followed where the strategy allows."""
    provider_kw = {"random": random, "constants": constants}
    data = ConjectureData(random=random, prefix=tuple(prefix), provider=SeededProvider, provider_kw=provider_kw)
    try:
        return _value(data, strategy), data.choices
    except StopTest:
        return None


def matches(pattern: str, random: Random, count: int) -> list[str]:
    """Texts that a regular expression matches, or none if it isn't one."""
    try:
        strategy = strategies.from_regex(pattern, fullmatch=True, alphabet=string.printable[:95])
        return [drawn[0] for _ in range(count) if (drawn := draw(strategy, random, Constants()))]
    except Exception:
        return []


class _ShrinkingDone(BaseException):
    pass


def shrink(
    draw_value: Callable[[Callable[[], Any]], Any],
    strategy: Any,
    choices: Choices,
    holds: Callable[[Drawn], bool],
    tries: int,
) -> None:
    """Show `holds` simpler and simpler draws. `draw_value` runs the author's strategy under limits."""

    class Runner(ConjectureRunner):
        def test_function(self, data: ConjectureData) -> None:
            # Between tests: one that ended before its draws would count as a flaky strategy.
            if self.call_count >= tries:
                raise _ShrinkingDone
            super().test_function(data)

    def test(data: ConjectureData) -> None:
        data.provider = SeededProvider(data, random=runner.random, constants=Constants())
        if not holds((draw_value(lambda: _value(data, strategy)), data.choices)):
            data.mark_invalid()

    quiet = settings(
        database=None,
        phases=[Phase.shrink],
        verbosity=Verbosity.quiet,
        suppress_health_check=list(HealthCheck),
    )
    runner = Runner(test, settings=quiet, random=Random(0), ignore_limits=True)
    try:
        start = runner.cached_test_function(choices)
        if start.status == Status.VALID:
            runner.shrink(start, lambda result: result.status == Status.VALID)  # type: ignore[arg-type]
    except (_ShrinkingDone, FlakyStrategyDefinition):  # or the strategy raised midway, or keeps state
        pass
