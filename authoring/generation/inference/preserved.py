"""The inputs on which a library's behaviour must stay as it is: all of the examples' types that its text allows.

These shapes have only conditions, which test types too. Nothing draws from them, and no contract states them.
"""

import datetime
import math
import re
from collections import OrderedDict, defaultdict, deque
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any

from authoring.generation.inference.clues import Latitude
from authoring.generation.inference.facts import DICT_FACTS, INTEGER_FACTS, LIST_FACTS, with_facts
from authoring.generation.inference.literals import literal
from authoring.generation.inference.ranges import length_range, widest_range
from authoring.generation.inference.scalars import are_all_whole, decimal_places
from authoring.generation.inference.shape import Place, Shape, between, choice, either, type_test
from authoring.generation.inference.texts import GIVEN_ALPHABET, LIMITED_ALPHABET, closed_alphabet, listed_options
from authoring.generation.inference.values import shape_of

CONTAINERS = (list, tuple, dict, set, frozenset, deque, OrderedDict, defaultdict)
_ANYTHING = Shape("", (), "")
_PLACES = 6
_LINE_END = re.compile(r"""\$["')|]""")


def preserved_shape(values: Sequence[Any], place: Place) -> Shape:
    if place.clues.latitude is Latitude.ANY_TYPE and not any(type(each) in CONTAINERS for each in values):
        return _ANYTHING
    by_kind: dict[type, list[Any]] = {}
    for value in values:
        by_kind.setdefault(type(value), []).append(value)
    if float in by_kind and (place.clues.latitude or int in by_kind):
        by_kind[int] = by_kind[float] = [each for each in values if type(each) in (int, float)]
    shapes = {kind: _of_one_kind(group, replace(place, infer=preserved_shape)) for kind, group in by_kind.items()}
    typed = [replace(each, conditions=(type_test(kind, place), *each.conditions)) for kind, each in shapes.items()]
    return either(typed) if len(typed) > 1 else typed[0]


def of_their_types(shape: Shape, values: Sequence[Any], place: Place) -> Shape:
    """For a shape that takes the type for granted."""
    tests = " or ".join(dict.fromkeys(type_test(type(each), place) for each in values))
    return replace(shape, conditions=(f"({tests})", *shape.conditions))


def _as_valid(values: Sequence[Any], place: Place) -> Shape:
    return shape_of(values, replace(place, infer=shape_of, clues=replace(place.clues, latitude=Latitude.NONE)))


def _of_one_kind(values: Sequence[Any], place: Place) -> Shape:
    kind = type(values[0])
    if not place.clues.latitude:
        return _as_valid(values, place) if kind is str else shape_of(values, place)
    if kind in (int, float, Decimal):
        return _numbers(values, place)
    if kind is str:
        return _texts(values, place)
    if kind in (bytes, bytearray):
        return _sized(values, place)
    if kind in (datetime.date, datetime.datetime, datetime.time):
        return _moments(values, place)
    if kind is datetime.timedelta:
        return _ANYTHING if min(values).days < 0 else Shape("", (f"{place.expression}.days >= 0",), "")
    if kind is slice:
        return _ANYTHING
    if kind in CONTAINERS and place.clues.latitude is Latitude.ANY_TYPE:
        return with_facts(_sized(values, place), DICT_FACTS if issubclass(kind, dict) else LIST_FACTS, values, place)
    return shape_of(values, place)


def _numbers(values: Sequence[Any], place: Place) -> Shape:
    """No finer than the examples suggest, since whole numbers or cents may be all that the code is for."""
    if not (finite := list(filter(_is_finite, values))):
        return choice(values, place)
    name, are_integers = place.expression, all(type(each) is int for each in finite)
    low, high = widest_range(
        [each if type(each) is int else float(each) for each in finite], place, 1 if are_integers else 0.01
    )
    conditions = [between(literal(low), name, literal(high))]
    if are_integers:
        return with_facts(Shape("", tuple(conditions), ""), INTEGER_FACTS, finite, place)
    places = 0 if are_all_whole(finite) else max(decimal_places(finite), 1 if Decimal in map(type, finite) else _PLACES)
    return Shape("", (*conditions, f"round({name}, {places}) == {name}"), "")


def _is_finite(number: Any) -> bool:
    return type(number) is int or (number.is_finite() if type(number) is Decimal else math.isfinite(number))


def _sized(values: Sequence[Any], place: Place) -> Shape:
    low, high = length_range(list(map(len, values)), place)
    return Shape("", (between(low, f"len({place.expression})", high),), "")


def _texts(values: Sequence[str], place: Place) -> Shape:
    name, seen = place.expression, set("".join(values))
    if options := listed_options(values, place):
        return options
    conditions = list(_sized(values, place).conditions)
    is_checked = place.clues.latitude is Latitude.ANY_TEXT
    if not is_checked and (alphabet := closed_alphabet(seen, place)):
        conditions.append(f"set({name}) <= set({''.join(sorted(seen.union(alphabet)))!r})")
    elif place.clues.say(GIVEN_ALPHABET) or (not is_checked and place.is_said(LIMITED_ALPHABET)):
        return _as_valid(values, place)
    elif seen and not any(map(str.isalnum, seen)):  # a separator or a fill, which code seldom escapes
        conditions.append(f"not re.search(r'[^\\W_]|\\\\', {name})")
    if set(map(len, values)) == {1} and place.clues.call_it(place.parameter, r"\b(ch|char|character|letter|digit)\b"):
        conditions.append(f"len({name}) == 1")
    if _LINE_END.search(place.clues.code):  # a pattern's `$` lets a last newline through, which nobody means
        conditions.append(f"not {name}.endswith('\\n')")
    return Shape("", tuple(conditions), "")


def _moments(values: Sequence[Any], place: Place) -> Shape:
    """C libraries disagree on how to write a year below 1000."""
    conditions = [f"{place.expression}.year >= 1000"] if hasattr(values[0], "year") else []
    if hasattr(values[0], "tzinfo"):
        conditions += choice([each.tzinfo for each in values], place.derived("{}.tzinfo")).conditions
    return Shape("", tuple(conditions), "")
