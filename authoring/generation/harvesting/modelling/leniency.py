"""Where the tests or the text allow more results than the reference's own."""

import re
from collections.abc import Sequence
from enum import Enum
from typing import Any

from authoring.generation.harvesting.targets import Target
from authoring.generation.inference.clues import Clues

TOLERANCE, _LOOSEST_TOLERANCE, _ROUGH_PI_TOLERANCE = 1e-6, 0.01, 0.001
_STATED_TOLERANCE = re.compile(r"(?:(?:rel|abs|delta)(?:_tol)? ?= ?|\babs\(.*\) ?<=? ?)(0?\.\d+|1e-\d+)\b")
_ROUGH_PI = re.compile(r"\b3\.14\d{0,3}\b|\b22 ?/ ?7\b")
_QUESTION = r"whether|\bcheck|\btrue\b|^(is|has|can) "


class Acceptance(Enum):
    """What the contract says, and the body of `accept`."""

    ANY_ORDER = (
        "The result's items may come in any order.",
        "if not isinstance(actual, (list, tuple, set)) or len(actual) != len(expected):\n"
        "        return False\n"
        "    return all(list(actual).count(item) == expected.count(item) for item in expected)",
    )
    TRUTH = (
        "1 counts as True, and 0 or None as False.",
        "return actual == expected or (actual in (0, None) and expected in (0, None))",
    )


def is_loose_truth(target: Target, clues: Clues, results: Sequence[Any]) -> bool:
    """Whether it answers yes or no, and it or its tests spell that otherwise than as a boolean."""
    if not all(each is None or (isinstance(each, int) and each in (0, 1)) for each in results) or not any(results):
        return False
    if all(type(each) is bool for each in results):
        return any(re.search(r"(?m)\b(reference|candidate)\(.*\) ?== ?[01]$", each.source) for each in target.tests)
    is_asked = clues.say(_QUESTION) or re.search(r"\b(True|False)\b", target.description) is not None
    return is_asked and not ({None, 0} <= set(results) and clues.say(r"\bnone\b"))


def tolerance_of(target: Target) -> float:
    """No stricter than its tests are, or than its own value of pi."""
    stated = [float(each) for test in target.tests for each in _STATED_TOLERANCE.findall(test.source)]
    stated += [_ROUGH_PI_TOLERANCE] * bool(_ROUGH_PI.search(target.code))
    return max([TOLERANCE, *(each for each in stated if each <= _LOOSEST_TOLERANCE)])
