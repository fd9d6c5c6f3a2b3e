"""What tests leave free, found by running them on changed results, and how results are then compared."""

import math

import pytest

from authoring.generation.harvesting.evidence import Aspect, Call, Leeway, Stance
from authoring.generation.harvesting.modelling import changing, leniency
from authoring.generation.harvesting.modelling.recording import snapshot
from authoring.generation.harvesting.targets import Cause, Unfit
from authoring.generation.inference.clues import Clues


def leeway_of(result, test):
    def rerun(_, identity, tampering):
        try:
            return bool(test(tampering(lambda: result, (), {}) if identity else result))
        except (TypeError, LookupError):
            return False

    return changing.leeway([changing.Use(0, Call("", [], {}, [snapshot(result)]))], rerun)


@pytest.mark.parametrize(
    ("result", "test", "aspect", "stance"),
    [
        ([3, 1, 2], lambda got: sorted(got) == [1, 2, 3], Aspect.ORDER, Stance.FREE),
        ([3, 1, 2], lambda got: sorted(got) == [1, 2, 3], Aspect.REPEATS, Stance.DEMANDED),
        ([3, 1, 2], lambda got: set(got) == {1, 2, 3}, Aspect.REPEATS, Stance.FREE),
        ([3, 1, 2], lambda got: got == [3, 1, 2], Aspect.ORDER, Stance.DEMANDED),
        ([3, 1, 2], lambda got: len(got) == 3, Aspect.ORDER, Stance.UNKNOWN),
        ([3, 1, 2], lambda got: True, Aspect.ORDER, Stance.UNKNOWN),
        ([1, 2, 9], lambda got: sorted(got[:2]) + got[2:] == [1, 2, 9], Aspect.ORDER, Stance.PARTLY_FREE),
        ([[2, 1], [3]], lambda got: list(map(sorted, got)) == [[1, 2], [3]], Aspect.INNER_ORDER, Stance.FREE),
        (True, lambda got: got, Aspect.TRUTH, Stance.FREE),
        (True, lambda got: got is True, Aspect.TRUTH, Stance.DEMANDED),
        (1, lambda got: got == 1, Aspect.NUMBER_FOR_BOOLEAN, Stance.FREE),
        ((1, 2), lambda got: got == (1, 2), Aspect.TUPLE, Stance.DEMANDED),
        ({"b": 1, "a": 2}, lambda got: list(got) == ["b", "a"], Aspect.KEY_ORDER, Stance.DEMANDED),
        ({"b": 1, "a": 2}, lambda got: got == {"a": 2, "b": 1}, Aspect.KEY_ORDER, Stance.FREE),
    ],
)
def test_a_test_frees_only_what_it_looks_at_and_lets_pass(result, test, aspect, stance):
    assert leeway_of(result, test).on(aspect) is stance


@pytest.mark.parametrize(
    ("test", "tolerance"),
    [
        (lambda got: math.isclose(got, 2.5, abs_tol=0.003), 1e-3),
        (lambda got: round(got, 4) == 2.5, 1e-5),
        (lambda got: got == 2.5, None),
        (lambda got: got is not None, None),
    ],
)
def test_floats_may_be_off_by_as_much_as_the_tests_allow(test, tolerance):
    assert leniency.tolerance(leeway_of(2.5, test)) == tolerance


FREE, DEMANDED = Stance.FREE, Stance.DEMANDED


@pytest.mark.parametrize(
    ("stances", "text", "results", "accept"),
    [
        ({}, "The divisors.", [[1, 2]], None),
        ({Aspect.ORDER: FREE}, "The divisors.", [[1, 2]], leniency.ANY_ORDER),
        ({Aspect.ORDER: FREE}, "The divisors, sorted.", [[1, 2]], None),
        ({Aspect.ORDER: Stance.SHOWN}, "The divisors, in any order.", [[1, 2]], leniency.ANY_ORDER),
        ({Aspect.ORDER: FREE, Aspect.REPEATS: FREE}, "The shared letters.", [["a"]], leniency.AS_A_SET),
        ({Aspect.ORDER: FREE, Aspect.REPEATS: FREE}, "The distinct letters.", [["a"]], leniency.ANY_ORDER),
        ({}, "Groups, and the words in each, come in any order.", [[["a"]]], leniency.ANY_ORDER_AT_ALL),
        ({Aspect.INNER_ORDER: FREE}, "The groups.", [[["a"]]], leniency.ANY_INNER_ORDER),
        ({Aspect.TRUTH: FREE}, "Check whether it fits.", [True, ""], leniency.TRUTH),
        ({Aspect.TRUTH: FREE}, "Return True if it fits.", [True, False], None),
        ({Aspect.TRUTH: FREE}, "The number of gaps.", [3, 0], None),
        ({}, "Check whether it fits.", [1, 0], leniency.ZERO_OR_ONE),
        ({Aspect.NUMBER_FOR_BOOLEAN: DEMANDED}, "Check whether it fits.", [True, False], None),
    ],
)
def test_what_the_tests_and_the_text_leave_free_is_not_demanded(stances, text, results, accept):
    assert leniency.acceptance(Leeway(stances), Clues("f", text), results, lists_a_set=False) == accept


@pytest.mark.parametrize(("stance", "text"), [(DEMANDED, "In any order."), (Stance.PARTLY_FREE, "Low ones first.")])
def test_a_mechanism_that_cannot_meet_both_is_skipped(stance, text):
    with pytest.raises(Unfit) as caught:
        leniency.acceptance(Leeway({Aspect.ORDER: stance}), Clues("f", text), [[1, 2]], lists_a_set=False)
    assert caught.value.skip.cause is Cause.AMBIGUOUS


@pytest.mark.parametrize(
    ("accept", "expected", "right", "wrong"),
    [
        (leniency.ANY_ORDER, [12, 34], [34, 12], [[13, 24], [12, 34, 34], None]),
        (leniency.AS_A_SET, ["a", "a", "b"], ["b", "a"], [["a"], ["a", "b", "c"], "ab"]),
        (leniency.ANY_INNER_ORDER, [[1, 2], [3]], [[2, 1], [3]], [[[3], [1, 2]], [1, 2]]),
        (leniency.ANY_ORDER_AT_ALL, [[1, 2], [3]], [[3], [2, 1]], [[[1], [2, 3]]]),
        (leniency.ZERO_OR_ONE, None, False, [True, ""]),
        (leniency.TRUTH, "", False, [True]),
    ],
)
def test_each_way_of_accepting(accept, expected, right, wrong):
    assert accept(right, expected) and not any(accept(each, expected) for each in wrong)


@pytest.mark.parametrize(
    ("stance", "text", "is_demanded"),
    [(Stance.UNKNOWN, "A dictionary ordered by count.", True), (DEMANDED, "Counts.", True), (FREE, "Counts.", False)],
)
def test_the_order_of_keys_counts_where_the_text_or_a_test_says_so(stance, text, is_demanded):
    leeway = Leeway({Aspect.KEY_ORDER: stance})
    assert leniency.demands_key_order(leeway, Clues("f", text), [{"a": 1, "b": 2}]) is is_demanded
