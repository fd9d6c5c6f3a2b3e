"""The report's rules, each by itself."""

from types import SimpleNamespace

import pytest

from authoring.publishing.report import kinds
from authoring.publishing.report.page import of_shares, of_sizes
from authoring.publishing.report.weaknesses import percent

REFERENCE = """\
STEP = -1


def helper(rows):
    return sorted(rows)


def solve(rows, limit):
    total = 0
    count = 0
    for row in helper(rows)[1:]:
        if row < limit and not count:
            total += row * STEP
        count += 1
    return total
"""


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        ("row < limit", "row <= limit", "comparison"),
        (" and ", " or ", "logic"),
        ("not count", "count", "logic"),
        ("row * STEP", "row", "arithmetic"),
        ("total +=", "total -=", "arithmetic"),
        ("[1:]", "", "index or slice"),
        ("sorted(rows)", "list(rows)", "call"),
        ("sorted(rows)", "sorted(rows, reverse=True)", "call"),
        ("STEP = -1", "STEP = 1", "constant"),
        ("count = 0", "count = 1", "constant"),
        ("return total", "return count", "variable"),
        ("        count += 1\n", "", "missing statement"),
        ("count += 1", "pass", "missing statement"),
        ("count += 1", "count += 1\n        break", "extra statement"),
        ("return total\n", "return total\n\n\nSTEP = 2\n", "extra statement"),
        ("total = 0\n    count = 0", "count = 0\n    total = 0", "order of statements"),
        ("total = 0\n    count = 0", "total = count = 1", "rewritten statements"),
    ],
)
def test_a_fault_s_change_is_read_from_its_code(old, new, kind):
    assert kinds.change(REFERENCE, SimpleNamespace(parts=(), broken=REFERENCE.replace(old, new))) == kind


@pytest.mark.parametrize(
    ("keys", "maker"),
    [
        ({}, "authored"),
        ({"machine_made": True}, "machine-made"),
        ({"machine_made": True, "broken_by": "a/model"}, "model-written"),
        ({"real_stages": ("broken", "fixed")}, "real bug"),
        ({"parts": ("a", "b"), "machine_made": True}, "combined"),
    ],
)
def test_a_fault_s_maker(keys, maker):
    plain = {"parts": (), "real_stages": (), "repair_commit": "", "broken_by": "", "machine_made": False}
    assert kinds.maker(SimpleNamespace(**plain | keys)) == maker


def test_only_all_counts_as_a_hundred_per_cent():
    assert [percent(each) for each in (0.29, 0.9999, 1)] == ["29%", "99%", "100%"]
    plot = of_shares([0, 0.3, 0.899, 0.9, 0.9999, 1, None], good=0.9)
    assert (plot.counts, plot.weak) == ([1, 0, 0, 1, 0, 0, 0, 0, 1, 2, 1], 9)


def test_a_size_falls_in_the_bin_that_names_it():
    plot = of_sizes([1, 2, 5, 6, 6], (1, 5))
    assert dict(zip(plot.labels, plot.counts)) == {"1": 1, "2–5": 2, "6+": 2}
