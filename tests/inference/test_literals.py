"""Values as the source of a model.py."""

import enum
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from fractions import Fraction

import pytest

from authoring.generation.inference.literals import distinct, literal, support_for
from authoring.values.wire import to_wire

Point = namedtuple("Point", "x y")
Color = enum.Flag("Color", "RED BLUE")


class Seat:
    def __init__(self, number):
        self.row, self.color, self.at = number // 10, Color.RED | Color.BLUE, Point(1, 2)


class Stack(list):
    pass


@pytest.mark.parametrize(
    "value",
    [
        [(1,), set(), frozenset("a"), b"\xff", float("inf"), 2j, range(3)],
        [Decimal("1.50"), Fraction(1, 3), date(2024, 2, 29), datetime(2024, 1, 2, tzinfo=UTC), timedelta(-1)],
        [Counter("aab"), OrderedDict(a=1), defaultdict(deque, a=deque([1], 3))],
        ["date(2024)", 'it\'s "time."', "instance('Seat')", "\\"],
        [Point(1, 2), Color.RED],
        [Seat(42), Stack([1])],
    ],
)
def test_a_literal_gives_its_value_again(value):
    source = literal(value)
    imports, helpers = support_for(source)
    namespace = {"Point": Point, "Color": Color, "Seat": Seat, "Stack": Stack}
    exec("\n".join([*imports, *helpers]), namespace)
    assert to_wire(eval(source, namespace)) == to_wire(value)


def test_values_that_are_equal_but_of_other_types_are_distinct():
    assert list(map(repr, distinct([1, 1.0, True, [1], [1], 1]))) == ["1", "1.0", "True", "[1]"]
