"""Search for inputs that kill the reference's mutants, and choose the hidden checks."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import cycle, islice
from typing import TypeVar

from authoring.mining.exploring import Explorer
from authoring.mining.killing import Mutants, bits
from authoring.mining.pool import Pool
from authoring.mining.samples import Sample
from authoring.mining.stretching import stretched

Result = TypeVar("Result")

_EXPLORE_TRIES = 1500
_HUNT_TRIES = 3000
_LINE_TRIES = 500
_SURVEYED = 12
_KILLERS = 4
_ORDINARY = 50
_ON_BOUNDARIES = 70
_AT_EXTREMES = 50


@dataclass
class Hunt:
    mutants: Mutants
    explorer: Explorer
    distinguishable: int
    hard: int
    """The distinguishable mutants that many inputs miss. Selection looks at these alone."""
    killers: dict[int, list[Sample]]
    samples: list[Sample]
    hidden: list[Sample]


def explored_and_hunted(pool: Pool, budget: float, then: Callable[[Hunt], Result]) -> Result:
    """Explore the reference, hunt its mutants, and do the rest of the work with what that found."""
    subject = pool.space.subject
    explorer = pool.explorer([subject.code], [*pool.draws, *pool.examples])
    explorer.run(_EXPLORE_TRIES * budget)
    # In a fork, so that a mutant's crash replays nothing of the above.
    return subject.lab.watchdog.isolated(lambda: then(_hunt(pool, explorer, budget)))


def _hunt(pool: Pool, explorer: Explorer, budget: float) -> Hunt:
    mutants = Mutants(pool.space.subject)
    survey = pool.draws[:_SURVEYED]
    kills = [mutants.kills(sample, mutants.everything) for sample in survey]
    easy = sum(
        1 << index for index in bits(mutants.killed) if 3 * sum(each >> index & 1 for each in kills) > 2 * len(survey)
    )
    alive = mutants.everything & ~easy
    found = [*pool.draws[:60], *explorer.corpus]
    for sample in [*found, *pool.draws, *_on_boundaries(explorer, 4)]:
        if mutants.kills(sample, alive & ~mutants.killed):
            found.append(sample)
    found += _kill_survivors(mutants, explorer, budget)
    found += [*explorer.corpus, *_on_boundaries(explorer, 2)[:_ON_BOUNDARIES]]
    samples = [sample for sample in dict.fromkeys(found) if sample.is_small and not sample.is_given]
    for sample in pool.examples:
        mutants.kills(sample, mutants.everything)
    hard = mutants.killed & alive
    killers: dict[int, list[Sample]] = {index: [] for index in bits(hard)}
    for sample in [*samples, *pool.examples]:
        for index in bits(mutants.kills(sample, hard)):
            killers[index].append(sample)
    samples += _more_killers(pool, mutants, killers)
    # A mutant that only an oversized input killed has no check that could tell it apart.
    distinguishable = (easy | sum(1 << index for index, each in killers.items() if each)) & ~mutants.stopped
    hard &= distinguishable
    cover = _cover(samples, hard)
    hidden = [*pool.draws[:_ORDINARY], *cover, *_on_boundaries(explorer, 2)[:_ON_BOUNDARIES]]
    hidden += [*explorer.corpus[-_ON_BOUNDARIES:], *_extremes(pool, cover or pool.draws)]
    hidden = [sample for sample in dict.fromkeys(hidden) if sample.is_small and not sample.is_given]
    hidden += stretched(pool, explorer.tracer, hidden)
    return Hunt(mutants, explorer, distinguishable, hard, killers, samples, hidden)


def _extremes(pool: Pool, strong: list[Sample]) -> list[Sample]:
    """Strong inputs with one part at an extreme, which a wrong repair may treat as a special case."""
    found = (pool.space.at_an_extreme(start) for start in islice(cycle(strong), 2 * _AT_EXTREMES))
    return [sample for sample in dict.fromkeys(found) if sample and sample not in strong][:_AT_EXTREMES]


def _on_boundaries(explorer: Explorer, each: int) -> list[Sample]:
    return [hits[-turn] for turn in range(1, each + 1) for hits in explorer.hits.values() if len(hits) >= turn]


def _kill_survivors(mutants: Mutants, explorer: Explorer, budget: float) -> list[Sample]:
    found: list[Sample] = []

    def try_each(samples: Iterator[Sample], targets: int) -> None:
        for sample in samples:
            if not mutants.alive & targets:
                return
            if sample.is_small and mutants.kills(sample, mutants.alive & targets):
                mutants.kills(sample, mutants.alive)
                found.append(sample)
                explorer.corpus.append(sample)

    for share in (1, 0.4):
        before = len(found)
        lines = sorted({mutants.entries[index].line for index in bits(mutants.alive)})
        for line in lines:
            # What kills a survivor's neighbours already makes its line matter.
            neighbours = {index: entry for index, entry in enumerate(mutants.entries) if entry.line == line}
            starts = list(dict.fromkeys(each for entry in neighbours.values() for each in entry.first_killers))
            tries = min(_LINE_TRIES, _HUNT_TRIES / len(lines)) * budget * share
            if starts:
                try_each(explorer.near_line(line, starts, tries), sum(1 << index for index in neighbours))
        try_each(explorer.inputs(_HUNT_TRIES * budget * share), mutants.everything)
        if len(found) == before:
            break
    return found


def _more_killers(pool: Pool, mutants: Mutants, killers: dict[int, list[Sample]]) -> list[Sample]:
    """Vary the few inputs that kill a mutant, so that the harness can kill it several times over."""
    found, space = [], pool.space
    for index, known in killers.items():
        for _ in range(40):
            if not 0 < len(known) < _KILLERS + 1 or mutants.stopped >> index & 1:
                break
            sample = space.vary(space.random.choice(known), space.random.choice(pool.draws))
            if sample and sample not in known and sample.is_small and mutants.kills(sample, 1 << index):
                found.append(sample)
                for other in bits(mutants.kills(sample, sum(1 << each for each in killers))):
                    if sample not in killers[other]:
                        killers[other].append(sample)
    return list(dict.fromkeys(found))


def _cover(samples: list[Sample], mutants: int) -> list[Sample]:
    """A few inputs that between them kill each mutant several times."""
    chosen, left = [], list(samples)
    for _ in range(_KILLERS):
        alive = mutants
        while left and (best := max(left, key=lambda sample: (sample.kills & alive).bit_count())).kills & alive:
            alive &= ~best.kills
            left.remove(best)
            chosen.append(best)
    return chosen
