"""How near an input comes to each boundary of some programs: the signed gap between two values that they compare."""

import ast
import datetime
import math
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from numbers import Number
from types import CodeType
from typing import Any

from authoring.mining.search.features import Features
from authoring.mining.search.probes import ProbeInserter, Site, ThoroughInserter
from authoring.oracle.units import Unit, compiled

Boundary = int

# A site has several boundaries: the parts of compared tuples, or a division's multiple and its half.
_BOUNDARIES_PER_SITE = 4
_FAR = 1e18
_PARTS_OF_ONE, _HAIR = 10_000, 1e-7
_MOST_OPERANDS = 20
_MOST_RANKED = 12
_MOST_MEMBERS = 40
_OPERATIONS: dict[str, Callable[[Any, Any], Any]] = {
    **{"Lt": operator.lt, "LtE": operator.le, "Gt": operator.gt, "GtE": operator.ge},
    **{"Eq": operator.eq, "NotEq": operator.ne, "Is": operator.is_, "IsNot": operator.is_not},
    **{"In": lambda item, items: item in items, "NotIn": lambda item, items: item not in items},
    **{"Mod": operator.mod, "FloorDiv": operator.floordiv, "Div": operator.truediv, "divmod": divmod},
}


@dataclass(slots=True)
class Trace:
    features: int = 0
    gaps: dict[Boundary, float] = field(default_factory=dict)
    """At the nearest approach to each boundary."""
    mismatches: list[tuple[str, str]] = field(default_factory=list)
    """Texts that were compared and differed."""
    looked_up: list[int | str] = field(default_factory=list)
    """Values that were tested with `in`."""


class Probes:
    """Compiles probed units, and records what their probes see. That runs inside a call, and so under its limits."""

    def __init__(self, features: Features, *, is_thorough: bool = False) -> None:
        self._inserter = ThoroughInserter if is_thorough else ProbeInserter
        self.features, self.trace = features, Trace()
        self.functions: dict[str, Callable[..., Any]] = {}
        self._numbers: dict[Site, int] = {}
        self._units: dict[Unit, tuple[CodeType, list[tuple[Site, int]]]] = {}
        self._sides: list[list[int]] = []

    def probed(self, unit: Unit) -> tuple[CodeType, list[tuple[Site, int]]]:
        if unit not in self._units:
            inserter = self._inserter(self._name_of)
            self._units[unit] = compiled(inserter.visit(ast.parse(unit))), inserter.sites
        return self._units[unit]

    def boundaries(self, site: Site) -> range:
        first = self._numbers[site] * _BOUNDARIES_PER_SITE
        return range(first, first + _BOUNDARIES_PER_SITE)

    def _name_of(self, site: Site) -> str:
        name = f"_fm_probe{self._numbers.setdefault(site, len(self._numbers))}"
        if name not in self.functions:
            self._sides += [[] for _ in range(_BOUNDARIES_PER_SITE)]
            self.functions[name] = getattr(self, f"_{site.kind}")(self.boundaries(site)[0], site.operation)
        return name

    def _note(self, boundary: Boundary, gap: float) -> None:
        trace, sides = self.trace, self._sides[boundary]
        if not sides:
            sides += [self.features["side", boundary, side] for side in range(5)]
        trace.features |= sides[2 if not gap else 3 if gap == 1 else 1 if gap == -1 else 4 if gap > 0 else 0]
        if abs(gap) < abs(trace.gaps.get(boundary, _FAR)):
            trace.gaps[boundary] = gap

    def _condition(self, boundary: Boundary, operation: str) -> Callable[[Any], Any]:
        sides = self.features[boundary, False], self.features[boundary, True]

        def probe(value: Any) -> Any:
            self.trace.features |= sides[bool(value)]
            return value

        return probe

    def _value(self, boundary: Boundary, operation: str) -> Callable[[Any], Any]:
        """Zero is a boundary of any number, since a repair may clamp it or take it for false."""

        def probe(value: Any) -> Any:
            if type(value) is int:
                self._note(boundary, value)
            return value

        return probe

    def _comparison(self, boundary: Boundary, operation: str) -> Callable[[Any, Any], Any]:
        test, note, condition = _OPERATIONS[operation], self._note, self._condition(boundary, operation)
        describe = self._membership if "In" in operation else self._compared

        def probe(left: Any, right: Any) -> Any:
            if type(left) is int and type(right) is int:
                note(boundary, left - right)
                return test(left, right)
            describe(boundary, left, right)
            return condition(test(left, right))

        return probe

    def _compared(self, boundary: Boundary, left: Any, right: Any, *, is_part: bool = False) -> None:
        if type(left) is str and type(right) is str:
            if left != right and len(self.trace.mismatches) < _MOST_OPERANDS:
                self.trace.mismatches.append((left, right))
            if is_part:
                self.trace.features |= self.features["part", boundary, left == right]
        elif type(left) in (tuple, list) and type(left) is type(right) and not is_part:
            # A later part decides only once the earlier ones tie, so each part is a boundary of its own.
            for part, first, second in zip(range(boundary, boundary + _BOUNDARIES_PER_SITE), left, right):
                self._compared(part, first, second, is_part=True)
                if first != second:
                    break
        elif (gap := _gap(left, right)) is not None:
            self._note(boundary, gap)

    def _membership(self, boundary: Boundary, item: Any, items: Any) -> None:
        if type(item) in (int, str) and len(self.trace.looked_up) < _MOST_OPERANDS:
            self.trace.looked_up.append(item)
        if type(items) in (tuple, list, dict) and len(items) <= _MOST_MEMBERS:
            for place, member in enumerate(items):
                self._compared(boundary, item, member, is_part=True)
                # A tuple is likely a constant, each of whose entries is a case of its own.
                if type(items) is tuple and item == member:
                    self.trace.features |= self.features["member", boundary, place]

    def _division(self, boundary: Boundary, operation: str) -> Callable[[Any, Any], Any]:
        divide = _OPERATIONS[operation]
        quotients = [self.features["quotient", boundary, each] for each in range(4)]

        def probe(left: Any, right: Any) -> Any:
            if type(left) in (int, float) and type(right) in (int, float) and 1 < right < _FAR and abs(left) < _FAR:
                (quotient, rest), half = divmod(left, right), right // 2
                self._note(boundary, rest if rest <= half else rest - right)
                if right > 3:
                    self._note(boundary + 1, rest - half)
                self.trace.features |= quotients[0 if quotient < 0 else 3 if quotient > 1 else int(quotient) + 1]
            return divide(left, right)

        return probe

    def _slice(self, boundary: Boundary, operation: str) -> Callable[..., Any]:
        """A bound matters once the length passes it. A range's own boundary is being empty."""

        def probe(items: Any, *bounds: Any) -> Any:
            if type(items) is range and not bounds:
                self._note(boundary, (items.stop - items.start) // items.step)
            elif isinstance(items, list | str | tuple | bytes):
                for part, bound in enumerate(bounds, boundary):
                    if type(bound) is int:
                        self._note(part, len(items) - abs(bound))
            return items

        return probe

    def _rounds(self, boundary: Boundary, operation: str) -> Callable[[Any], Any]:
        """A loop over a fixed range may run out of rounds before its work is done."""

        def probe(rounds: Any) -> Iterator[Any]:
            left = len(rounds)
            try:
                for each in rounds:
                    left -= 1
                    yield each
            finally:
                self._note(boundary, left)

        return probe

    def _rounding(self, boundary: Boundary, operation: str) -> Callable[[Any], Any]:
        """A float that is rounded goes wrong where it should be whole, or a half, and is a hair off."""

        def probe(value: Any) -> Any:
            if type(value) is float and abs(value) < _FAR:
                for part, off in enumerate((math.remainder(value, 1), value % 1 - 0.5), boundary):
                    self._note(part, round(off * _PARTS_OF_ONE))
                    if 0 < abs(off) < _HAIR:
                        self.trace.features |= self.features["hair", part, off > 0]
            return value

        return probe

    def _ranking(self, boundary: Boundary, operation: str) -> Callable[[Any], Any]:
        """A ranking's boundaries are its ties: between neighbours, or for first place."""

        def ranked(function: Any, *args: Any, key: Any = None, **options: Any) -> Any:
            if len(args) == 2 and not key:
                self._compared(boundary, *args)
                return function(*args)
            keys = []

            def noting(item: Any) -> Any:
                keys.append(key(item) if key else item)
                return keys[-1]

            result = function(*args, key=noting, **options)
            keys.sort(reverse=operation == "max")
            for pair in pairwise(keys[: 2 if operation in ("min", "max") else _MOST_RANKED]):
                self._compared(boundary, *pair)
            return result

        def probe(function: Any) -> Any:
            """numpy's `max` and a library's own `sort` take no key."""
            is_builtin = any(function is each for each in (min, max, sorted))
            is_of_list = type(getattr(function, "__self__", None)) is list
            return partial(ranked, function) if is_builtin or is_of_list else function

        return probe


def _gap(left: Any, right: Any) -> float | None:
    if type(left) is bool or not isinstance(left, (int, float, Number, datetime.date, datetime.timedelta)):
        return None
    try:
        gap: Any = left - right
        if isinstance(gap, datetime.timedelta):
            return gap.days if type(left) is datetime.date else gap.total_seconds()
        return float(gap) if abs(gap) < _FAR else None
    except (TypeError, ArithmeticError):
        return None
