"""Inputs on which two things meet, as a wrong repair often needs."""

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import islice, permutations

from authoring.mining.fixtures.bit_sets import bits
from authoring.mining.search.context import Search
from authoring.oracle.samples import Sample
from authoring.values import replaced

_NEAR_ENOUGH = 3 / 4
_BASES, _MOST_PAIRS = 12, 30


def with_equal_arguments(search: Search, bases: Sequence[Sample]) -> Iterator[Sample]:
    """For each two arguments, inputs in which the one is a copy of the other."""
    space = search.space
    bases = list(filter(space.by_value, bases))[:_BASES]
    for source, target in islice(permutations(range(len(bases[0].args)), 2), _MOST_PAIRS) if bases else ():
        copies = (
            replaced(each.args, (target,), each.args[source]) for each in bases if len(each.args) > max(source, target)
        )
        yield from islice(filter(None, map(search.oracle.sample, filter(space.shape.admits, copies))), 2)


def neighbours(search: Search, samples: Sequence[Sample], tries: float) -> Iterator[Sample]:
    random, space, allowance = search.random, search.space, search.budget.allow(tries)
    while samples and allowance.lasts():
        parent = random.choice(samples)
        sample = space.mutated(parent, random.choice(samples)) if random.randrange(3) else space.at_an_extreme(parent)
        if sample and search.traits(sample):
            yield sample


def covering_pairs(search: Search, chosen: Sequence[Sample], options: Sequence[Sample], count: int) -> list[Sample]:
    """Those options that bring most new pairs of traits."""
    traits = {sample: search.traits(sample) for sample in (*chosen, *options)}
    members = {each: list(bits(each)) for each in set(traits.values())}
    unseen_with = [-1] * max(traits.values(), default=0).bit_length()

    def take(these: int) -> None:
        for trait in members[these]:
            unseen_with[trait] &= ~these

    def new_pairs(these: int) -> int:
        return sum(map(int.bit_count, map(these.__and__, map(unseen_with.__getitem__, members[these]))))

    for these in {traits[sample] for sample in chosen}:
        take(these)
    taken: list[Sample] = []
    gains = {these: new_pairs(these) for these in members}
    ranked = sorted((-gains[traits[each]], index) for index, each in enumerate(options) if gains[traits[each]])
    # Lazy greedy: a gain only falls, so an option that still beats the next one's old gain is the best.
    while ranked and len(taken) < count:
        _, index = heappop(ranked)
        gain = new_pairs(traits[options[index]])
        if ranked and gain < -ranked[0][0] * _NEAR_ENOUGH:
            heappush(ranked, (-gain, index))
        elif gain and search.oracle.trusts(options[index]):
            take(traits[options[index]])
            taken.append(options[index])
    return taken
