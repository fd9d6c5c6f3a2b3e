"""Seeded properties of the search's parts. Those that run programs do so in a fork, as the worker does."""

import json
import sys
import weakref
from random import Random
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.control import BuildContext
from hypothesis.internal.conjecture.data import ConjectureData

from authoring import runtime
from authoring.mining.fixtures.bit_sets import Numbering, bit_set, bits
from authoring.mining.fixtures.format import CLASSES, Fixture
from authoring.mining.fixtures.selection import choose_variants, kills_of
from authoring.mining.inputs import hypothesis_adapter, knobs
from authoring.mining.inputs.constants import Constants
from authoring.mining.inputs.mutators import Mutators
from authoring.mining.inputs.provider import Provider
from authoring.mining.inputs.shapes import Shape
from authoring.mining.inputs.space import Space
from authoring.mining.search.climbing import Climb
from authoring.oracle.budget import Budget
from authoring.oracle.judge import Judge
from authoring.oracle.outcome import Stop, freeze
from authoring.oracle.runner import Loaded, Runner
from authoring.oracle.samples import Sample
from authoring.values.convention import Convention

seeded = settings(max_examples=60, derandomize=True, database=None, deadline=None)
scalars = st.sampled_from([None, True, False, 0, 1, 1.0, 2, "", "a", b"a", 1j, float("nan"), float("inf"), "\ud800"])
keys = st.sampled_from(["a", "b", 1])
values = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=2) | st.tuples(inner) | st.dictionaries(keys, inner),
    max_leaves=3,
)


def result(value):
    return runtime.outcome(lambda: value, [])


def draws(strategy, count=300, *, far=False, finite=True):
    provider = Provider(Random(1), Constants(), finite=finite)
    found = []
    for _ in range(count):
        try:
            found.append(hypothesis_adapter.draw(strategy, provider.afresh(far=far)))
        except hypothesis_adapter.Rejected:
            continue
    return found


def space_of(examples):
    """A space in which every input is valid, and whose samples have no result."""
    oracle = SimpleNamespace(budget=Budget(), mechanism=SimpleNamespace(has_valid=True))

    def sample(args):
        oracle.budget.spend(1)
        return Sample(args, freeze(args), b"", 0, b"", None)

    oracle.sample = sample
    space = Space(oracle, None, Shape(examples), Constants(), Random(0))
    space.draw = lambda *args, **options: None
    return space


@settings(seeded, max_examples=300)
@given(st.lists(values, min_size=2, max_size=6))
def test_the_fast_comparison_agrees_with_the_scripts(options):
    convention, judge = Convention(), Judge(Runner(1000, Convention()))
    for expected in options:
        assert convention.outcome(lambda value=expected: value, [], {}) == result(expected)
        sample = Sample([], b"", freeze(expected), 0, b"", judge.codec)
        for value in options if result(expected) != "returned non-JSON" else ():
            assert judge.is_wrong(sample, freeze(value)) != runtime.equal(result(value), result(expected))


@seeded
@given(st.lists(st.integers(0, 999), min_size=1, max_size=12), st.integers(1, 500))
def test_shrinking_ends_at_the_simplest_input_that_holds(numbers, least):
    space = space_of([([1, 2],), ([],), ([3],)])
    start = space.oracle.sample([[*numbers, least]])
    assert space.shrunk(start, lambda sample: max(sample.args[0], default=0) >= least, 3000).args == [[least]]


@seeded
@given(st.tuples(*[st.integers(-(10**6), 10**6)] * 3), st.sampled_from([(7, 1), (1, 1), (-1, 12), (100, -1)]))
def test_climbing_lands_on_a_linear_boundary(numbers, slopes):
    *start, goal = numbers
    space = space_of([(0, 0)] * 5)

    def gap(sample):
        return slopes[0] * sample.args[0] + slopes[1] * sample.args[1] - goal

    climb = Climb(space, space.oracle.sample(start), gap)
    assert len(list(climb)) < 100
    assert gap(climb.best) == 0


def test_numbers_and_dates_inside_text_are_knobs():
    genes = ["v1.09", {"due": "2024-02-28"}]
    moved = [knobs.turned(genes, knob, 2) for knob in knobs.knobs_of(genes)]
    assert [text for text, _ in moved[:2]] == ["v3.09", "v1.11"]
    assert moved[-1][1] == {"due": "2024-03-01"}


@seeded
@given(st.lists(st.tuples(st.sampled_from(CLASSES), st.integers(0, 255)), min_size=14, max_size=25), st.integers())
def test_selection_gives_five_different_variants_with_every_class(rows, seed):
    fixtures = [Fixture([n], 0, name, name != "control", kills=kills) for n, (name, kills) in enumerate(rows)]
    variants = choose_variants([], fixtures, 12, str(seed))
    assert variants == choose_variants([], fixtures, 12, str(seed))
    assert len({frozenset(each) for each in variants}) == 5
    for chosen in variants:
        assert len(set(chosen)) == len(chosen) == 12
        assert {each.exposes for each in chosen} == {name for name, _ in rows}
        assert kills_of(chosen) == kills_of(fixtures)


@seeded
@given(st.sets(st.integers(0, 200)), st.sets(st.integers(0, 200)))
def test_a_stored_bit_set_comes_back(universe, members):
    numbering = Numbering(bit_set(universe))
    assert list(bits(numbering.unpacked(numbering.packed(bit_set(members))))) == sorted(members & universe)


STRATEGIES = [
    st.lists(st.tuples(st.just("put"), st.text("ab"), st.integers()) | st.tuples(st.just("get"), st.text("ab"))),
    st.fixed_dictionaries({"n": st.floats(0, 9)}, optional={"tags": st.lists(st.sampled_from("xy"), unique=True)}),
    st.recursive(st.none() | st.booleans(), lambda inner: st.dictionaries(st.text(max_size=2), inner), max_leaves=6),
    st.tuples(st.dates().map(str), st.from_regex(r"[a-c]{2}\d+", fullmatch=True), st.integers(0, 99).filter(bool)),
    st.integers(1, 4).flatmap(lambda n: st.permutations(range(n))),
]


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_our_draws_are_those_that_hypothesis_makes_of_the_same_choices(strategy):
    for drawn in [*draws(strategy, 25), *draws(strategy, 5, far=True)]:
        with BuildContext(data := ConjectureData.for_choices(drawn.choices), wrapped_test=draws):
            data.max_length = 10**6
            assert data.draw(strategy) == drawn.value


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_mutators_keep_to_the_shape_and_leave_their_input_alone(strategy):
    drawn = [(each.value,) for each in draws(strategy, 60)]
    shape, inputs, random = Shape(drawn), json.loads(json.dumps(drawn)), Random(2)
    mutators = Mutators(shape, Constants([3], [0.5], ["-"]), random)
    mutated = [mutators.mutated(*random.sample(inputs, 2)) for _ in range(400)]
    assert all(map(shape.admits, mutated))
    assert inputs == json.loads(json.dumps(drawn))
    assert any(each not in inputs for each in mutated)


@pytest.mark.parametrize(
    ("strategy", "is_far"),
    [
        (st.text(max_size=200), lambda text: len(text) == 200),
        (st.binary(max_size=90), lambda data: len(data) > 60),
        (st.lists(st.booleans(), max_size=100), lambda items: len(items) == 100),
        (st.integers(), lambda n: n < -(2**70)),
        (st.floats(1.6e9, 1.8e9), lambda x: 1.7e9 < x < 1.8e9),
        (st.floats(min_value=0), lambda x: 1e100 < x < float("inf")),
        (st.floats(), lambda x: x != x),
        (st.characters(categories=["Lo"]), lambda character: ord(character) > 0x20000),
    ],
)
def test_far_draws_reach_the_whole_strategy(strategy, is_far):
    assert any(is_far(each.value) for each in draws(strategy, 150, far=True, finite=False))


def test_what_a_call_filled_the_memory_with_is_freed_at_once():
    class Hoard(list):
        pass

    hoards = []

    def greedy():
        hoard = Hoard()
        hoard.append(hoard)
        hoards.append(weakref.ref(hoard))
        raise MemoryError

    limit = sys.getrecursionlimit()
    assert Runner(1000, Convention()).run(Loaded(greedy), freeze([]), 1000, depth=limit) is Stop.LIMIT
    sys.setrecursionlimit(limit)
    assert hoards[0]() is None
