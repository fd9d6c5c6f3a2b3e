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
    seen_with: dict[int, int] = {}

    def take(sample: Sample) -> None:
        for trait in bits(traits := search.traits(sample)):
            seen_with[trait] = seen_with.get(trait, 0) | traits

    def new_pairs(sample: Sample) -> int:
        traits = search.traits(sample)
        return sum((traits & ~seen_with.get(trait, 0)).bit_count() for trait in bits(traits))

    for sample in chosen:
        take(sample)
    taken: list[Sample] = []
    ranked = sorted((-new_pairs(each), index) for index, each in enumerate(options))
    # Lazy greedy: a gain only falls, so an option that still beats the next one's old gain is the best.
    while ranked and len(taken) < count:
        _, index = heappop(ranked)
        gain = new_pairs(options[index])
        if ranked and gain < -ranked[0][0] * _NEAR_ENOUGH:
            heappush(ranked, (-gain, index))
        elif gain and search.oracle.trusts(options[index]):
            take(options[index])
            taken.append(options[index])
    return taken
