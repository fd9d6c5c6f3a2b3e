import pytest

from authoring import runtime
from authoring.values.convention import Convention


@pytest.mark.parametrize(
    ("actual", "expected", "same"),
    [
        ([{"a": 0.1 + 0.2}], [{"a": 0.3}], True),
        (3, 3.0000000000000004, True),
        (1e-17, 0.0, True),
        (6.6e-34 * (1 + 1e-15), 6.6e-34, True),
        (1e30 * (1 + 1e-14), 1e30, True),
        (0.0, 6.6e-34, False),
        (0.3000001, 0.3, False),
        (1700000000.5, 1700000000.0, False),
        (123456789.01, 123456789.0, False),
        (3.0000000000000004, 3, False),
        (True, 1.0, False),
        (10**400, 1e308, False),
    ],
)
def test_an_expected_float_may_be_missed_by_rounding_alone(actual, expected, same):
    assert runtime.nearly_equal(actual, expected) == same
    for values in ("json", "python"):
        assert Convention(values, rounding=True).equal(actual, expected) == same


def test_a_stored_convention_keeps_its_meaning():
    assert not Convention.from_json({"values": "python"}).equal(0.1 + 0.2, 0.3)
    assert Convention.from_json({"tolerance": 1e-6}).equal(0.0, 1e-9)
    assert Convention.from_json(Convention(rounding=True).to_json()).equal(0.1 + 0.2, 0.3)


def test_rounding_is_needed_only_where_a_float_is_expected():
    assert Convention(rounding=True).needed_for([1, ["0.5"]]).is_plain
    assert Convention(rounding=True).needed_for([1, {"a": [0.5]}]).rounding


@pytest.mark.parametrize(("values", "keys"), [("json", "ab"), ("python", "ab"), ("python", (1, 2))])
def test_the_order_of_keys_counts_only_where_it_is_observed(values, keys):
    free, ordered = Convention(values), Convention(values, observe=("order",))
    first, second = (free.encode([{"in": dict.fromkeys(each, 0)}]) for each in (keys, keys[::-1]))
    assert free.equal(first, second) and ordered.equal(first, first)
    assert not ordered.equal(first, second)
