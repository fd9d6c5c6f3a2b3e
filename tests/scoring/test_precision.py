import functools
import itertools

import pytest

from authoring.scoring.precision import StoredRepair, edit_distance

FIXED = """\
import math

RATE = 25


def late(days):
    if days <= 14:
        return 0
    return days - 14


def solve(days, kind):
    fee = late(days) * RATE
    if kind == "child":
        fee = math.floor(fee / 2)
    elif kind == "staff":
        fee = 0
    return min(fee, 500)
"""
BROKEN = FIXED.replace("days - 14", "days - 13")
RESTYLED = '''\
"""Fees."""
from typing import Literal
import math, os
def solve(days: int, kind: Literal['child', 'staff']) -> int:
    """The fee."""
    fee: int = (late(days)  # in cents
                * RATE)
    if kind == 'child': fee = math.floor(fee/2)
    elif kind == 'staff': fee = 0
    return min(fee, 500,)
def late(days):
    if days <= 0xE: return 0
    return days-14
RATE = 25
EXAMPLES = [(20, "child")]
def check(fee):
    print(solve(*fee))
if __name__ == "__main__":
    check(EXAMPLES[0])
'''


@pytest.mark.parametrize(
    ("candidate", "precision"),
    [
        (FIXED, 1),
        (RESTYLED, 1),
        (BROKEN.replace("late(days) *", "max(0, late(days) - 1) *"), 1),
        (FIXED.replace("min(fee, 500)", "min(500, fee)"), 1 / 2),
        (FIXED.replace("500", "500.0"), 1 / 2),
        (FIXED.replace("elif", "if"), 1 / 2),
        (FIXED + "def unused():\n    return 1\n", 1 / 3),
        (FIXED.replace("fee", "cents"), 1 / 5),
        (
            "def solve(d, k):\n    return min(500, max(0, d - 14) * 25 // {'child': 2}.get(k, 1) * (k != 'staff'))",
            1 / 13,
        ),
    ],
)
def test_only_needless_changes_lower_the_precision(candidate, precision):
    assert StoredRepair(BROKEN, FIXED, "solve").precision(candidate, 1, 1) == pytest.approx(precision)


REWRITE = "return min(500, max(0, days - 14) * 25 // {'child': 2}.get(kind, 1) * (kind != 'staff'))"
HEAD = "def solve(days, kind):\n"


@pytest.mark.parametrize(
    "padded",
    [
        BROKEN.replace(HEAD, f"{HEAD}    {REWRITE}\n"),
        BROKEN.replace(HEAD, f"{HEAD}    if True: {REWRITE}\n"),
        BROKEN.replace(HEAD, f"{HEAD}    if days: {REWRITE}\n    else: return 0\n"),
        BROKEN.replace(HEAD, f"{HEAD}    {REWRITE}\ndef old(days, kind):\n"),
        f"{BROKEN}{HEAD}    {REWRITE}\n",
    ],
)
def test_leaving_the_broken_code_behind_as_dead_code_gains_nothing(padded):
    repair, constants = StoredRepair(BROKEN, FIXED, "solve"), "import math\nRATE = 25\n"
    assert repair.precision(padded, 1, 1) <= repair.precision(f"{constants}{HEAD}    {REWRITE}\n", 1, 1) < 0.1


def test_changes_that_mend_nothing_were_not_needed():
    repair = StoredRepair(BROKEN, FIXED, "solve")
    assert repair.precision(BROKEN, 0, 1) == repair.precision(BROKEN.replace("13", "15"), 0, 1) == 0


def test_each_part_of_a_combined_fault_counts_for_its_own_size():
    large = FIXED.replace("/ 2", "/ 3").replace("fee = 0", "fee = 1").replace("500", "501")
    repair = StoredRepair(large.replace("days - 14", "days - 13"), FIXED, "solve")
    assert repair.precision(large, 1, 2) == repair.precision(BROKEN, 1, 2) == 1
    assert repair.precision(large.replace("RATE = 25", "RATE = 5 * 5"), 1, 2) == 1 / 2


def test_huge_and_deep_candidates_are_measured_or_get_nothing():
    repair = StoredRepair(BROKEN, FIXED, "solve")
    assert repair.precision(FIXED + "    fee = 1\n" * 4999, 1, 1) == 1 / 5000
    assert repair.precision(FIXED + "    fee = " + "1 + " * 900 + "1\n", 1, 1) == 1 / 2
    assert repair.precision(FIXED + "    fee = " + "lambda: " * 700 + "1\n", 1, 1) in (0, 1 / 2)


def test_the_edit_distance_is_the_least():
    @functools.cache
    def slow(a, b):
        if not (a and b):
            return len(a + b)
        return min(slow(a[1:], b) + 1, slow(a, b[1:]) + 1, slow(a[1:], b[1:]) + (a[0] != b[0]))

    words = [word for size in range(5) for word in itertools.product("abc", repeat=size)]
    assert all(edit_distance(a, b) == slow(a, b) for a in words for b in words)
