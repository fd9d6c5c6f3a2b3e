"""How far numbers and lengths may go beyond those of the examples."""

import math
import re
from collections.abc import Sequence

from authoring.generation.inference.clues import Bounds
from authoring.generation.inference.shape import Place

# Fewer different values than this say little about where a range ends.
_ENOUGH_VALUES = 8
_LEAST_HIGH, _LEAST_HIGH_ALONE, _HIGHEST_STATED = 9, 40, 5000
_LEAST_LONGEST, _LONGEST_WIDENED, _LONGEST_PRESERVED = 8, 12, 1000
_CEILINGS = {"month": 12, "weekday": 6, "hour": 23, "minute": 59, "day": 28, "percent": 100, "digit": 9, "base": 10}
_FAR, _FARTHEST = 10**9, 10**300
_WIDEST = _CEILINGS | {"day": 31, "base": 36}
# Those of the fields in dates, times and addresses.
_FIELD_CEILINGS, _CLOCK_CEILINGS = (12, 28, 31, 255), (23, 59)
_EMPTY = r"\b(is|are|if|for|on|be|an|the) (an |the )?empty|\bempty \w+ (gives|returns|yields|has|is)"
_NOT_NEGATIVE = r"non-? ?negative|not (be )?negative|positive|natural|unsigned"
_POSITIVE = r"(?<!non-)positive|greater than (zero|0\b)"
_TWO_OR_MORE = r"at least (two|2)|two or more|second (small|larg)|closest"
_NEVER_EMPTY = r"non-? ?empty|(not|never|n't) (be )?empty"
NOT_EMPTY = f"{_NEVER_EMPTY}|returns? an empty"


def number_range(values: Sequence[float], place: Place, step: float) -> tuple[float, float]:
    """`step` is the gap between neighbouring values: 1 for integers."""
    least, most = min(values), max(values)
    low, high = (
        (least, most) if _show_their_range(values, step) else (_low(values, place, step), _high(values, place, step))
    )
    floor, ceiling = stated_range(values, place, step)
    for bound in place.clues.bounds(place.term, step):  # one on this very term is worth reaching
        if bound.low == floor:
            low = floor
        if bound.high == ceiling <= _HIGHEST_STATED and place.is_wide:
            high = ceiling
    return max(low, floor, min(least, -_HIGHEST_STATED)), min(high, ceiling)


def _show_their_range(values: Sequence[float], step: float) -> bool:
    """Values that keep recurring within a narrow range, as digits and flags do, have shown all of it."""
    return len(values) >= 6 and 0 < max(values) - min(values) <= (len(values) / 2 - 1) * step


def stated_range(values: Sequence[float], place: Place, step: float) -> tuple[float, float]:
    """What the text and the guards allow. A bound that an example breaks is about something else."""
    least, most = min(values), max(values)
    bounds = list(place.clues.bounds(place.term, step))
    if not any(each.high is not None and each.high >= most for each in bounds):
        bounds += [each for each in place.clues.ranges if each.high is not None and each.holds(least, most)]
    if not any(each.low is not None and each.low <= least for each in bounds):
        bounds += [each for each in place.clues.ranges if each.high is None]
    for pattern, floor in ((_NOT_NEGATIVE, 0), (_POSITIVE, min(step, least) if least > 0 else step)):
        if place.is_said(pattern) or place.clues.say(rf"({pattern}) (whole )?(int|number|value)"):
            bounds.append(Bounds(low=floor))
    lows = [each.low for each in bounds if each.low is not None and each.low <= least]
    highs = [each.high for each in bounds if each.high is not None and each.high >= most]
    return max(lows, default=-math.inf), min(highs, default=math.inf)


def widest_range(values: Sequence[float], place: Place, step: float) -> tuple[float, float]:
    """The stated range, but not past the end of a share or of a month, nor across zero unless the code looks there."""
    (low, high), least, most = stated_range(values, place, step), min(values), max(values)
    if place.depth and _show_their_range(values, step) and most <= 1:
        return least, most  # bits or signs
    far = min(max(_FAR, 1000 * max(most, -least)), _FARTHEST)  # floats within the code fail far out, unnoticed
    ends = [limit for noun, limit in _WIDEST.items() if _is_a(noun, place)] + ([1] if step < 1 else [])
    name = re.escape(place.parameter)
    minds_sign = re.search(rf"\babs\({name}\)|\b{name} <=? (0\b|[a-z])|[a-z] >=? {name}\b", place.clues.code)
    is_signed = least < 0 or minds_sign or (step < 1 and place.parameter in ("x", "y", "value", "number"))
    return max(low, -far if is_signed else 0), min(high, far, *(each for each in ends if each >= most))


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
    # What a task means for one item is as often unstated as for none.
    needs_two = place.clues.say(_TWO_OR_MORE) or not (place.clues.is_library or place.depth)
    low = min(least, 2 if needs_two else 1)
    if not place.depth and place.is_said(_EMPTY) and not place.clues.say(NOT_EMPTY + r"|raise"):
        low = 0
    roomy = max(min(2 * most, _LONGEST_WIDENED), _LEAST_LONGEST if not place.depth else 4)
    high = max(most, roomy if place.is_wide else 3)
    if place.clues.is_presumed:
        low, high = least, most if most == 1 else high
    if place.clues.latitude:
        is_filled = place.clues.say(f"{_NEVER_EMPTY}|at least one|one or more|{_TWO_OR_MORE}")
        low, high = low if is_filled else 0, max(most, _LONGEST_PRESERVED)
    for stated in place.clues.bounds(f"len({place.term})", 1):
        if stated.low is not None and 0 <= stated.low <= least:
            low = int(stated.low)
        if stated.high is not None and stated.high >= most:
            high = min(high, int(stated.high))
    return low, high
