"""Shapes of numbers, dates and bytes."""

import datetime
import math
import sys
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

from authoring.generation.inference.facts import INTEGER_FACTS, with_facts
from authoring.generation.inference.literals import distinct, literal
from authoring.generation.inference.ranges import length_range, number_range
from authoring.generation.inference.shape import Place, Shape, between, choice, span

_MOST_PLACES, _LARGEST, _LARGEST_IN_WORDS = 4, sys.float_info.max, 10**15
_ENOUGH_WHOLE = 5
_YEAR = datetime.timedelta(days=366)


def integers(values: Sequence[int], place: Place) -> Shape:
    edges = number_range(values, place, 1)
    low, high = math.ceil(edges[0]), math.floor(edges[1])
    if max(-low, high) < _LARGEST_IN_WORDS:
        words = f"an integer from {span(low, high)}" if low < high else str(low)
    else:
        words = "an integer of any size" + (" from 0 up" if low >= 0 else "")
    first, last = literal(low), literal(high)
    shape = Shape(f"st.integers({first}, {last})", (between(first, place.expression, last),), words)
    return with_facts(shape, INTEGER_FACTS, values, place)


def decimal_places(values: Sequence[float | Decimal]) -> int:
    return max(0, *(-int(Decimal(str(value)).as_tuple().exponent) for value in values))


def are_all_whole(values: Sequence[Any]) -> bool:
    """A few round examples say little, since people like to write them."""
    return len(set(values)) >= _ENOUGH_WHOLE and all(value % 1 == 0 for value in values)


def floats(values: Sequence[float], place: Place) -> Shape:
    """With as few decimal places as the examples have, since long fractions only add rounding noise."""
    places = 0 if are_all_whole(values) else max(1, decimal_places(values))
    scale = 10 ** min(places, _MOST_PLACES)
    low, high = (float(max(-_LARGEST, min(edge, _LARGEST))) for edge in number_range(values, place, 1 / scale))
    conditions = [between(low, place.expression, high)]
    first, last = math.ceil(Fraction(str(low)) * scale), math.floor(Fraction(str(high)) * scale)
    strategy = f"st.integers({first}, {last}).map(lambda n: n / {scale})"
    if places <= _MOST_PLACES:
        conditions.append(f"round({place.expression}, {places}) == {place.expression}")
    elif last - first < 100:
        strategy = f"st.floats({low}, {high})"
    return Shape(strategy, tuple(conditions), f"a {'float' if places else 'whole float'} from {span(low, high)}")


def exact_numbers(values: Sequence[Any], place: Place) -> Shape:
    if not all(value == value and abs(value) < 2**53 for value in values):
        return choice(values, place)
    places = decimal_places(values) if isinstance(values[0], Decimal) else 0 if are_all_whole(values) else 2
    edges = number_range([float(value) for value in values], place, 0.01 if places else 1)
    low, high = (type(values[0])(f"{edge:.{min(places, 2)}f}") for edge in edges)
    low, high = min(low, *values), max(high, *values)
    if isinstance(low, Decimal):
        # A quotient has as many digits as the context allows, so rounding a larger number to its places would raise.
        strategy = f"st.decimals('{low}', '{high}', places={min(places, _MOST_PLACES)})"
        fineness = f"round({place.expression}, {places}) == {place.expression}" if places <= _MOST_PLACES else ""
    else:
        largest = max(12 if places else 1, low.denominator, high.denominator, *(value.denominator for value in values))
        strategy = f"st.fractions('{low}', '{high}', max_denominator={largest})"
        fineness = f"{place.expression}.denominator <= {largest}"
    conditions = (between(literal(low), place.expression, literal(high)), *filter(None, [fineness]))
    return Shape(strategy, conditions, f"a {type(low).__name__} from {span(low, high)}")


def moments(values: Sequence[Any], place: Place) -> Shape:
    """Dates, times and durations, no finer than the examples and in their time zones."""
    zones = distinct(getattr(value, "tzinfo", None) for value in values)
    kind, name = type(values[0]).__name__, place.expression
    if zones != [None]:
        values, name = [value.replace(tzinfo=None) for value in values], f"{name}.replace(tzinfo=None)"
    low, high = min(values), max(values)
    if isinstance(low, datetime.date) and low.year > 1 and high.year < 9998:
        low, high = low - _YEAR, high + _YEAR
    elif isinstance(low, datetime.timedelta):
        low, high = min(low, 0 * low), high + min(max(high, 0 * high), datetime.timedelta.max - abs(high))
    strategy, conditions = f"st.{kind}s({literal(low)}, {literal(high)})", [between(literal(low), name, literal(high))]
    if isinstance(low, datetime.timedelta) and not any(value.microseconds for value in values):
        strategy += ".map(lambda span: dt.timedelta(span.days, span.seconds))"
        conditions.append(f"not {name}.microseconds")
    elif hasattr(low, "microsecond") and any(value.microsecond for value in values):
        strategy += ".map(lambda moment: moment.replace(fold=0))"
    elif hasattr(low, "microsecond"):
        strategy += ".map(lambda moment: moment.replace(microsecond=0, fold=0))"
        conditions.append(f"not {name}.microsecond")
    if zones != [None]:
        zone = choice(zones, place.derived("{}.tzinfo"))
        strategy = f"st.builds(lambda moment, zone: moment.replace(tzinfo=zone), {strategy}, {zone.strategy})"
        conditions += zone.conditions
    return Shape(strategy, tuple(conditions), f"a {kind} from {span(low, high)}")


def binaries(values: Sequence[bytes], place: Place) -> Shape:
    low, high = length_range([len(value) for value in values], place)
    alphabet, kind = bytes(sorted(set(b"".join(values)))) or b"a", type(values[0]).__name__
    return Shape(
        f"st.lists(st.sampled_from({alphabet!r}), min_size={low}, max_size={high}).map({kind})",
        (between(low, f"len({place.expression})", high), f"set({place.expression}) <= set({alphabet!r})"),
        f"{span(low, high)} bytes",
    )
