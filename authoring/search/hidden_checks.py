"""Choose the inputs that bring most new pairs of traits. A wrong repair often needs two things at once."""

from collections.abc import Sequence
from heapq import heappop, heappush

from authoring.execution.samples import Sample
from authoring.fixtures.bit_sets import bits
from authoring.search.context import Search

_NEAR_ENOUGH = 3 / 4


def covering_pairs(search: Search, chosen: Sequence[Sample], options: Sequence[Sample], count: int) -> list[Sample]:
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
        elif gain and search.subject.trusts(options[index]):
            take(options[index])
            taken.append(options[index])
    return taken
