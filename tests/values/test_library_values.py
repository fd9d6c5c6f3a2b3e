"""The values that libraries use, and a class's whole interface."""

from datetime import UTC, datetime, timedelta

import pytest
from sample_values import program

from authoring.source.module import Module
from authoring.spec.python_values import wire_of
from authoring.values.convention import Convention, Uncarriable
from authoring.values.showing import as_python

PYTHON = Convention("python")
NAMES = program()


def read_back(wire):
    return wire_of(as_python(wire, exact=True), Module(""))


def test_a_programs_own_time_zone_is_never_swapped_for_an_offset():
    wire = PYTHON.encode(datetime(2020, 7, 5, 15, tzinfo=NAMES["Island"](2)))
    assert PYTHON.decode(wire, NAMES).dst() == timedelta(hours=1)
    assert PYTHON.show(wire) == "datetime(2020, 7, 5, 15, 0, tzinfo=Island(hours=2))"
    assert read_back(wire) == PYTHON.encode(PYTHON.decode(wire, {})) == wire
    assert PYTHON.equal(wire, PYTHON.encode(datetime(2020, 7, 5, 12, tzinfo=UTC)))
    assert not PYTHON.equal(wire, PYTHON.encode(datetime(2020, 7, 5, 13, tzinfo=UTC)))
    with pytest.raises(NotImplementedError):
        PYTHON.decode(wire, {}).dst()


def test_a_subclass_of_date_comes_back():
    value = NAMES["Birthday"](2020, 2, 29)
    copy = PYTHON.decode(PYTHON.encode(value), NAMES)
    assert (type(copy), copy) == (type(value), value)


def test_a_dictionarys_views_are_carried():
    table = {1: [2], 0: []}
    items = PYTHON.encode(table.items())
    assert PYTHON.decode(items, {}) == table.items()
    assert read_back(items) == items
    assert PYTHON.equal(items, PYTHON.encode({0: [], 1: [2]}.items()))
    assert not PYTHON.equal(items, PYTHON.encode({0: [], 1: [3]}.items()))
    assert PYTHON.encode([table.values(), table.keys()]) == [[[2], []], {"$set": [0, 1]}]


@pytest.mark.parametrize(
    "text",
    [
        *("np.int8(-3)", "np.float64(0.5)", "np.float32(0.1)", "np.bool_(True)", "np.complex128(1j)", "np.array(2)"),
        *("np.array([[1, 2], [3, 4]])", "np.array([1, np.nan])", "np.array(['a', 'bc'])", "np.array([])"),
        *("np.array([1, 2], dtype=np.uint8)", "np.array([True])", "np.array([1, 2], dtype=float)"),
    ],
)
def test_numpys_values_come_back_with_their_types(text):
    np = pytest.importorskip("numpy")
    value = eval(text, {"np": np})
    wire = PYTHON.encode(value)
    for copy in (
        PYTHON.decode(wire, {}),
        eval(PYTHON.show(wire), {"np": np}),
        PYTHON.decode(wire_of(text, Module("")), {}),
    ):
        assert (type(copy), copy.dtype, repr(copy)) == (type(value), value.dtype, repr(value))
    assert read_back(wire) == wire and PYTHON.equal(wire, wire)


@pytest.mark.parametrize(
    ("actual", "expected", "same"),
    [
        ("3", "np.int64(3)", True),
        ("np.float64(0.1) + 0.2", "0.3", True),
        ("np.bool_(True)", "1", False),
        ("np.array([1, 2])", "np.array([1.0, 2.0])", True),
        ("[1, 2]", "np.array([1, 2])", False),
        ("np.array([[1, 2]])", "np.array([1, 2])", False),
        ("np.array([1, 0.0])", "np.array([1, 1e-17])", True),
        ("np.array([0, 0.0])", "np.array([1e-20, 1e-17])", False),
        ("np.float32(0.3000001)", "np.float32(0.3)", True),
        ("np.float32(0.301)", "np.float32(0.3)", False),
    ],
)
def test_numpys_values_are_compared_by_shape_and_items(actual, expected, same):
    names = {"np": pytest.importorskip("numpy")}
    wires = (PYTHON.encode(eval(each, names)) for each in (actual, expected))
    assert Convention("python", rounding=True).equal(*wires) == same


def test_an_array_that_would_not_come_back_is_refused():
    np = pytest.importorskip("numpy")
    for value in (np.zeros((0, 3)), np.zeros(1, dtype=[("a", int)]), np.ma.masked_array([1])):
        with pytest.raises(Uncarriable):
            PYTHON.encode(value)


class Span:
    def __init__(self, size):
        self.size = size

    @classmethod
    def parse(cls, text):
        return cls(int(text))

    @staticmethod
    def is_valid(text):
        return text.isdigit()

    @property
    def half(self):
        return self.size // 2

    def __getitem__(self, index):
        return range(self.size)[index]

    def __len__(self):
        return self.size

    def __lt__(self, other):
        return self.size < other if isinstance(other, int) else NotImplemented

    def __rmul__(self, times):
        return Span(self.size * times)


@pytest.mark.parametrize(
    ("args", "shown", "results"),
    [
        (
            [[4], [[".half"], [".size", 9], [".half"]]],
            "span = Span(4); span.half; span.size = 9; span.half",
            [2, None, 4],
        ),
        ([[2], [["__iter__"], ["__contains__", 1]]], "span = Span(2); list(span); 1 in span", [[0, 1], True]),
        ([[2], [["__lt__", 3], ["__lt__", "a"]]], "span = Span(2); span < 3; span < 'a'", [True, "raised TypeError"]),
        ([[0], [["__bool__"], ["__eq__", 0]]], "span = Span(0); bool(span); span == 0", [False, False]),
        ([[2], [["=__rmul__", 3], ["__len__"]]], "span = Span(2); span = 3 * span; len(span)", [None, 6]),
        ([None, [["is_valid", "x"]]], "Span.is_valid('x')", [False]),
        ([None, [["=parse", "7"], ["__getitem__", -1]]], "span = Span.parse('7'); span[-1]", [None, 6]),
    ],
)
def test_a_class_is_driven_through_its_whole_interface(args, shown, results):
    convention = Convention(class_name="Span")
    assert convention.outcome(Span, args, {}) == results
    assert convention.brief_input(args) == shown
