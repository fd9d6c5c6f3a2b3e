"""Improve a set of visible checks by changing one input at a time, as whole-suite test generation does."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice

from authoring import tuning
from authoring.mining.fixtures.bit_sets import bit_set, bits, union
from authoring.mining.inputs.provider import lottery
from authoring.mining.search.context import Search
from authoring.oracle.samples import Sample

_TRIES_PER_TURN = 8
_FEW = 2
_MOVES = lottery(tuning.SUITE_MOVES)


@dataclass
class Rating:
    """The mutants that visible checks are scored on, and the inputs whose kills among them are all known."""

    scored: int
    rated: list[Sample]

    def __post_init__(self) -> None:
        self.killers: dict[int, list[Sample]] = {index: [] for index in bits(self.scored)}
        for sample in self.rated:
            for index in bits(sample.kills & self.scored):
                self.killers[index].append(sample)
        # Mutants that the same inputs kill mostly stand or fall together, so a few of each such group serve for all.
        groups: dict[tuple[Sample, ...], list[int]] = {}
        for index, killers in self.killers.items():
            if len(killers) <= tuning.EASY_SHARE * len(self.rated):
                groups.setdefault(tuple(killers), []).append(index)
        self.hard = bit_set(i for killers, group in groups.items() for i in group[: _FEW if killers[_FEW:] else None])
        """Those that many inputs miss. Only they need watching."""


def improved(
    search: Search,
    rating: Rating,
    fixed: Sequence[Sample],
    suite: Sequence[Sample],
    tries: float,
    may_replace: Callable[[Sample, Sample, list[Sample]], bool],
) -> list[Sample]:
    """A change must kill more mutants, or else bring more traits, or else be shorter. The `fixed` inputs stay."""
    mutants, random, suite = search.mutants, search.random, list(suite)
    allowance = search.budget.allow(tries)
    while suite and allowance.lasts():
        held = suite.pop(slot := random.randrange(len(suite)))
        others = [*fixed, *suite]
        wanted = rating.hard & ~union(mutants.kills(each, rating.hard) for each in others)
        lacking = ~union(map(search.traits, others))
        for _ in range(_TRIES_PER_TURN):
            needed = mutants.kills(held, wanted)
            alive = wanted & ~needed & ~mutants.stopped
            new = _proposal(search, rating, held, alive)
            if not new or new is held or new in others or new.doubt or not search.pool.is_readable(new):
                continue
            gained = mutants.kills(new, alive).bit_count()
            richer = (search.traits(new) & lacking).bit_count() - (search.traits(held) & lacking).bit_count()
            may_lose = gained - ((richer, len(held.text)) <= (0, len(new.text)))
            is_better = may_lose >= 0 and len(list(islice(mutants.survivors(new, needed), may_lose + 1))) <= may_lose
            if is_better and search.can_show(new) and may_replace(held, new, others):
                held = new
        suite.insert(slot, held)
    return suite


def _proposal(search: Search, rating: Rating, held: Sample, alive: int) -> Sample | None:
    """A neighbour of the input held, or something between it and an input that kills a survivor."""
    space, random = search.space, search.random
    killers = rating.killers[random.choice(list(bits(alive)))] if alive else []
    donor = random.choice(killers or rating.rated or [held])
    move = random.choice(_MOVES)
    if move == "extreme":
        return space.at_an_extreme(held)
    return space.mutated(donor, held) if move == "from donor" and killers else space.mutated(held, donor)
