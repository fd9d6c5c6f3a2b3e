"""How results are compared: what the tests and the text leave free is not demanded, and what the tests refuse is."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from authoring.generation.harvesting.evidence import Aspect, Leeway, Stance
from authoring.generation.harvesting.targets import Cause, Unfit
from authoring.generation.inference.clues import Clues

# Tests that allow no more than this only allow for rounding, as every mechanism does.
_LEAST_TOLERANCE = 1e-7
_QUESTION = r"whether|\bcheck|\btrue\b|^(is|has|can) "
_ANY_ORDER = r"any order|(arbitrary|no particular|unspecified) order|order (does not|doesn't) matter"
_ANY_INNER_ORDER = rf"\b(each|within|inside)\b[^.]*({_ANY_ORDER})|({_ANY_ORDER})[^.]*\b(each|within|inside)\b"
_AN_ORDER = r"\bsort|\border|ascending|descending"
_COUNTED = r"unique|distinct|duplicate|repeat|\bonce\b"
_SEQUENCES = (list, tuple)


class Acceptance(NamedTuple):
    note: str
    """For the contract."""
    body: str
    """Of `accept(args, actual, expected)`."""

    def __call__(self, actual: Any, expected: Any) -> bool:
        namespace: dict[str, Any] = {}
        exec(self.source, namespace)
        try:
            return bool(namespace["accept"]([], actual, expected))
        except (TypeError, ValueError):
            return False

    @property
    def source(self) -> str:
        return f"def accept(args, actual, expected):\n    {self.body}\n"


_IS_COLLECTION = "if not isinstance(actual, (list, tuple, set)):\n        return False\n    "
ANY_ORDER = Acceptance(
    "The result's items may come in any order.",
    _IS_COLLECTION + "actual = list(actual)\n"
    "    return len(actual) == len(expected) and all(actual.count(item) == expected.count(item) for item in expected)",
)
AS_A_SET = Acceptance(
    "The result's items may come in any order, and it doesn't matter how often each comes.",
    _IS_COLLECTION
    + "return all(item in list(actual) for item in expected) and all(item in expected for item in actual)",
)
_GROUPS = "actual, expected = ([sorted(group, key=repr) for group in each] for each in (actual, expected))\n    "
ANY_INNER_ORDER = Acceptance(
    "Within each of the result's groups, the items may come in any order.",
    _IS_COLLECTION + _GROUPS + "return actual == expected",
)
ANY_ORDER_AT_ALL = Acceptance(
    "The result's groups, and the items within each, may come in any order.",
    _IS_COLLECTION + _GROUPS + "return sorted(actual, key=repr) == sorted(expected, key=repr)",
)
ZERO_OR_ONE = Acceptance(
    "1 counts as True, and 0 or None as False.",
    "return actual == expected or (actual in (0, None) and expected in (0, None))",
)
TRUTH = Acceptance("Only whether the result is true or false counts.", "return bool(actual) == bool(expected)")


def acceptance(leeway: Leeway, clues: Clues, results: Sequence[Any], *, lists_a_set: bool) -> Acceptance | None:
    """`lists_a_set` says that the order of a set decides that of the results."""
    if all(type(each) in _SEQUENCES for each in results):
        return _of_sequences(leeway, clues, results, lists_a_set)
    return _of_answers(leeway, clues, results)


def _of_answers(leeway: Leeway, clues: Clues, results: Sequence[Any]) -> Acceptance | None:
    if not all(each is None or type(each) in (bool, int, float, str, list, tuple) for each in results):
        return None  # `accept` runs without the package, so it can't tell an instance's truth
    are_booleans = all(type(each) is bool for each in results)
    if are_booleans and (clues.is_library or clues.say(r"\b(true|false|bool\w*)\b")):
        return None
    is_asked = clues.say(_QUESTION) or re.search(r"\b(True|False)\b", clues.description) is not None
    if leeway.on(Aspect.TRUTH) is Stance.FREE and (are_booleans or (is_asked and not clues.say(r"\bnone\b"))):
        return TRUTH
    are_numbers = all(each is None or (isinstance(each, int) and each in (0, 1)) for each in results) and any(results)
    if not are_numbers or leeway.on(Aspect.NUMBER_FOR_BOOLEAN) is Stance.DEMANDED:
        return None
    if are_booleans:
        return None if re.search(r"\b(True|False)\b", clues.description) else ZERO_OR_ONE
    return ZERO_OR_ONE if is_asked and not ({None, 0} <= set(results) and clues.say(r"\bnone\b")) else None


def _of_sequences(leeway: Leeway, clues: Clues, results: Sequence[Any], lists_a_set: bool) -> Acceptance | None:
    order, is_said_free = leeway.on(Aspect.ORDER), clues.say(_ANY_ORDER)
    is_said_fixed = not is_said_free and clues.say(_AN_ORDER)
    if order is Stance.PARTLY_FREE and not is_said_fixed:
        raise Unfit(Cause.AMBIGUOUS, "its tests pass some other orders of its result, and not all")
    if is_said_free and order is Stance.DEMANDED:
        raise Unfit(Cause.AMBIGUOUS, "its description allows any order, but its tests demand one")
    is_free = is_said_free or (order is Stance.FREE and not is_said_fixed) or (lists_a_set and order < Stance.DEMANDED)
    inner = leeway.on(Aspect.INNER_ORDER)
    is_inner_free = (inner is Stance.FREE and not is_said_fixed) or (
        clues.say(_ANY_INNER_ORDER) and inner is not Stance.DEMANDED
    )
    if is_inner_free and any(results) and all(type(group) in _SEQUENCES for each in results for group in each):
        return ANY_ORDER_AT_ALL if is_free else ANY_INNER_ORDER
    if is_free and leeway.on(Aspect.REPEATS) is Stance.FREE and not clues.say(_COUNTED):
        return AS_A_SET
    return ANY_ORDER if is_free else None


def tolerance(leeway: Leeway) -> float | None:
    return leeway.tolerance if leeway.tolerance and leeway.tolerance > _LEAST_TOLERANCE else None


def demands_key_order(leeway: Leeway, clues: Clues, results: Sequence[Any]) -> bool:
    if not any(isinstance(each, dict) and len(each) > 1 for each in results) or clues.say(_ANY_ORDER):
        return False
    is_said = clues.say(r"\b(dict\w*|mapping|keys|items)\b[^.]*\b(ordered|sorted|order)\b|\bsorts? (a|the) dict")
    return is_said or leeway.on(Aspect.KEY_ORDER) is Stance.DEMANDED


def demands_tuples(leeway: Leeway, clues: Clues) -> bool:
    """Under plain values a list would pass for a tuple."""
    return leeway.on(Aspect.TUPLE) >= (Stance.SHOWN if clues.is_library else Stance.DEMANDED)
