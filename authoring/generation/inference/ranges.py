"""How far numbers and lengths may go beyond those of the examples."""

import math
import re
from collections.abc import Sequence

from authoring.generation.inference.shape import Place

# Fewer different values than this say little about where a range ends.
_ENOUGH_VALUES = 8
_LEAST_HIGH, _LEAST_HIGH_ALONE, _HIGHEST_STATED = 9, 40, 5000
_LEAST_LONGEST, _LONGEST_WIDENED = 8, 12
_CEILINGS = {"month": 12, "weekday": 6, "hour": 23, "minute": 59, "day": 28, "percent": 100, "digit": 9, "base": 10}
# Those of the fields in dates, times and addresses.
_FIELD_CEILINGS, _CLOCK_CEILINGS = (12, 28, 31, 255), (23, 59)
_EMPTY = r"\b(is|are|if|for|on|be|an|the) (an |the )?empty|\bempty \w+ (gives|returns|yields|has|is)"
_NOT_EMPTY = r"non-? ?empty|(not|never|n't) (be )?empty|returns? an empty"


def number_range(values: Sequence[float], place: Place, step: float) -> tuple[float, float]:
    """`step` is the gap between neighbouring values: 1 for integers."""
    least, most = min(values), max(values)
    # Values that keep recurring within a narrow range, as digits and flags do, have shown all of it.
    is_whole_range = len(values) >= max(6, 2 * ((most - least) / step + 1)) and most > least
    low, high = (least, most) if is_whole_range else (_low(values, place, step), _high(values, place, step))
    for mentioned in place.clues.ranges:
        if mentioned.high is not None and most <= mentioned.high and (mentioned.low or -math.inf) <= least:
            low, high = max(low, mentioned.low or low), min(high, mentioned.high)
    stated = list(place.clues.bounds(place.term, step))
    low = max((each.low for each in stated if each.low is not None and each.low <= least), default=low)
    ceiling = min((each.high for each in stated if each.high is not None and each.high >= most), default=None)
    if ceiling is not None:
        high = ceiling if ceiling <= _HIGHEST_STATED and place.is_wide else min(high, ceiling)
    return max(low, min(least, -_HIGHEST_STATED)), high


def _low(values: Sequence[float], place: Place, step: float) -> float:
    least, different = min(values), len(set(values))
    if least < 0:
        return 2 * least if place.is_wide and different < _ENOUGH_VALUES and least < -1 else least
    if least == 0 or place.is_said(r"non-? ?negative"):
        return 0
    if different > 2 and least > 2 * (max(values) - least) > 2 * _LEAST_HIGH:
        return least  # far from zero, as years are
    if step < 1:
        return min(least, 0.1)
    # 0 and 1 are where preconditions most often begin, so they need support.
    is_one_fine = place.depth > 0 or place.is_said(r"positive|natural")
    return min(least, 1 if is_one_fine else 2, *place.clues.base_cases(place.term))


def _high(values: Sequence[float], place: Place, step: float) -> float:
    most = max(values)
    if most < 0 or len(set(values)) >= _ENOUGH_VALUES:
        return most
    is_field = place.expression.startswith("int(") and place.depth
    if most <= 1 and not is_field and (step < 1 or set(values) == {0, 1} or place.is_said(r"\bbits?\b|binary|flag")):
        return 1
    if not place.is_wide:
        return max(most, 2)
    ceilings = [limit for noun, limit in _CEILINGS.items() if _is_a(noun, place)]
    if is_field:
        ceilings += _CLOCK_CEILINGS if "':'" in place.expression else _FIELD_CEILINGS
    roomy = max(2 * most, _LEAST_HIGH_ALONE if place.is_alone and not place.depth else _LEAST_HIGH)
    return min([roomy, *(limit for limit in ceilings if limit >= most)])


def _is_a(noun: str, place: Place) -> bool:
    if place.depth:
        return place.is_said(noun)
    return re.fullmatch(rf"(\w+_)?{noun}(age)?", place.parameter) is not None


def length_range(lengths: Sequence[int], place: Place) -> tuple[int, int]:
    least, most = min(lengths), max(lengths)
    low = min(least, 2 if place.clues.say(r"at least (two|2)|two or more|second (small|larg)|closest") else 1)
    if not place.depth and place.is_said(_EMPTY) and not place.clues.say(_NOT_EMPTY + r"|raise"):
        low = 0
    roomy = max(min(2 * most, _LONGEST_WIDENED), _LEAST_LONGEST if not place.depth else 4)
    high = max(most, roomy if place.is_wide else 3)
    for stated in place.clues.bounds(f"len({place.term})", 1):
        if stated.low is not None and 0 <= stated.low <= least:
            low = int(stated.low)
        if stated.high is not None and stated.high >= most:
            high = min(high, int(stated.high))
    return low, high
