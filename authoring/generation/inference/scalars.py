"""Shapes of numbers, dates and bytes."""

import datetime
import math
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

from authoring.generation.inference.facts import INTEGER_FACTS, with_facts
from authoring.generation.inference.literals import literal
from authoring.generation.inference.ranges import length_range, number_range
from authoring.generation.inference.shape import Place, Shape, between, choice, span

_MOST_PLACES = 4
_YEAR = datetime.timedelta(days=366)


def integers(values: Sequence[int], place: Place) -> Shape:
    edges = number_range(values, place, 1)
    low, high = math.ceil(edges[0]), math.floor(edges[1])
    words = f"an integer from {span(low, high)}" if low < high else str(low)
    shape = Shape(f"st.integers({low}, {high})", (between(low, place.expression, high),), words)
    return with_facts(shape, INTEGER_FACTS, values, place)


def _places(values: Sequence[float | Decimal]) -> int:
    return max(1, *(-int(Decimal(str(value)).as_tuple().exponent) for value in values))


def floats(values: Sequence[float], place: Place) -> Shape:
    """With as few decimal places as the examples have, since long fractions only add rounding noise."""
    places = _places(values)
    scale = 10 ** min(places, _MOST_PLACES)
    low, high = map(float, number_range(values, place, 1 / scale))
    conditions = [between(low, place.expression, high)]
    first, last = math.ceil(Fraction(str(low)) * scale), math.floor(Fraction(str(high)) * scale)
    strategy = f"st.integers({first}, {last}).map(lambda n: n / {scale})"
    if places <= _MOST_PLACES:
        conditions.append(f"round({place.expression}, {places}) == {place.expression}")
    elif last - first < 100:
        strategy = f"st.floats({low}, {high})"
    return Shape(strategy, tuple(conditions), f"a float from {span(low, high)}")


def exact_numbers(values: Sequence[Any], place: Place) -> Shape:
    if not all(map(math.isfinite, values)):
        return choice(values, place)
    edges = number_range([float(value) for value in values], place, 0.01)
    low, high = (type(values[0])(str(round(edge, 2))) for edge in edges)
    low, high = min(low, *values), max(high, *values)
    if isinstance(low, Decimal):
        places = _places(values)
        strategy = f"st.decimals('{low}', '{high}', places={places})"
        fineness = f"round({place.expression}, {places}) == {place.expression}"
    else:
        largest = max(12, low.denominator, high.denominator, *(value.denominator for value in values))
        strategy = f"st.fractions('{low}', '{high}', max_denominator={largest})"
        fineness = f"{place.expression}.denominator <= {largest}"
    conditions = (between(literal(low), place.expression, literal(high)), fineness)
    return Shape(strategy, conditions, f"a {type(low).__name__} from {span(low, high)}")


def moments(values: Sequence[Any], place: Place) -> Shape:
    """Dates, times and durations, no finer than the examples."""
    low, high, kind = min(values), max(values), type(values[0]).__name__
    if any(getattr(value, "tzinfo", None) or getattr(value, "microsecond", 0) for value in values):
        return choice(values, place)
    if isinstance(low, datetime.date) and low.year > 1 and high.year < 9998:
        low, high = low - _YEAR, high + _YEAR
    elif isinstance(low, datetime.timedelta):
        low, high = min(low, 0 * low), max(2 * high, high)
    strategy = f"st.{kind}s({literal(low)}, {literal(high)})"
    conditions = [between(literal(low), place.expression, literal(high))]
    if isinstance(low, datetime.timedelta) and not any(value.microseconds for value in values):
        strategy += ".map(lambda span: dt.timedelta(span.days, span.seconds))"
        conditions.append(f"not {place.expression}.microseconds")
    elif hasattr(low, "microsecond"):
        strategy += ".map(lambda moment: moment.replace(microsecond=0, fold=0))"
        conditions.append(f"not {place.expression}.microsecond")
    return Shape(strategy, tuple(conditions), f"a {kind} from {span(low, high)}")


def binaries(values: Sequence[bytes], place: Place) -> Shape:
    low, high = length_range([len(value) for value in values], place)
    alphabet, kind = bytes(sorted(set(b"".join(values)))) or b"a", type(values[0]).__name__
    return Shape(
        f"st.lists(st.sampled_from({alphabet!r}), min_size={low}, max_size={high}).map({kind})",
        (between(low, f"len({place.expression})", high), f"set({place.expression}) <= set({alphabet!r})"),
        f"{span(low, high)} bytes",
    )
