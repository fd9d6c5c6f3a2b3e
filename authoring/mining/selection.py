"""Choose each variant's mined checks from a fault's fixtures."""

from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import Any

from authoring.mining.fixtures import ATTEMPT, BOTH, BROKEN, CLASSES, CONTROL, Fixture
from authoring.spec.mechanism import VARIANTS
from authoring.values import leaves

_CLONE_LIKENESS = 0.7
_CLASS_BIT = {name: 1 << index for index, name in enumerate(CLASSES)}
_FAILS_BROKEN, _FAILS_ATTEMPT, _DIFFER, _MINIMAL = (1 << index for index in range(4, 8))
_ANY_CLASS = sum(_CLASS_BIT.values())
_RULES = _FAILS_BROKEN | _FAILS_ATTEMPT | _DIFFER
_LABELS = _FAILS_BROKEN | _FAILS_ATTEMPT | _CLASS_BIT[CONTROL]


def _roles(fixture: Fixture) -> int:
    return (
        _CLASS_BIT[fixture.exposes]
        | _FAILS_BROKEN * (fixture.exposes in (BOTH, BROKEN))
        | _FAILS_ATTEMPT * (fixture.exposes in (BOTH, ATTEMPT))
        | _DIFFER * fixture.differ
        | _MINIMAL * fixture.minimal
    )


def _parts(args: list[Any]) -> set[Any]:
    parts: set[Any] = set()
    for path, value in leaves(args):
        if isinstance(value, str) and len(value) > 6:
            parts.update((path, value[at : at + 3]) for at in range(len(value) - 2))
        else:
            parts.add((path, value))
    return parts


def kills_of(fixtures: Sequence[Fixture]) -> int:
    kills = 0
    for fixture in fixtures:
        kills |= fixture.kills
    return kills


def coverage(fixtures: Sequence[Fixture]) -> tuple[int, int, int]:
    """The mutants that the fixtures kill at least once and at least twice, and their traits."""
    once = twice = traits = 0
    for fixture in fixtures:
        once, twice, traits = once | fixture.kills, twice | once & fixture.kills, traits | fixture.traits
    return once, twice, traits


def breadth(kills: int, traits: int, killed_twice: int, other_traits: int) -> int:
    """What a check adds against slips beyond our operators: second kills, and traits that no other has."""
    return (kills & ~killed_twice).bit_count() + (traits & ~other_traits).bit_count()


class Chooser:
    """Fills variants one after another, remembering what the earlier ones used."""

    def __init__(self, examples: Sequence[Fixture], random: Random, *, freshness_first: bool = False) -> None:
        self.examples = examples
        self.random = random
        self.freshness_first = freshness_first
        self.uses: Counter[str] = Counter()
        self.variants: list[set[str]] = []
        self._parts: dict[Fixture, set[Any]] = {}
        self._likeness: dict[tuple[Fixture, Fixture], int] = {}

    def likeness(self, first: Fixture, second: Fixture) -> int:
        """2 for the same input, 1 for near-clones, else 0."""
        if (first, second) not in self._likeness:
            for fixture in (first, second):
                if fixture not in self._parts:
                    self._parts[fixture] = _parts(fixture.args)
            a, b = self._parts[first], self._parts[second]
            is_clone = len(a & b) > _CLONE_LIKENESS * len(a | b)
            self._likeness[first, second] = 2 if first.identity == second.identity else int(is_clone)
        return self._likeness[first, second]

    def choose(self, fixtures: Sequence[Fixture], places: int) -> list[Fixture]:
        """Greedy, then swaps until no swap helps. The seed decides among equals."""
        options = [(fixture, _roles(fixture)) for fixture in self.random.sample(list(fixtures), len(fixtures))]
        chosen: list[Fixture] = []
        while len(chosen) < places and (best := self._best_addition(chosen, options, len(chosen) == places - 1)):
            chosen.append(best)
        for _ in range(3):
            before = set(chosen)
            for _ in range(len(chosen)):
                held = chosen.pop(0)
                chosen.append(self._best_addition(chosen, [(held, _roles(held)), *options], True) or held)
            if set(chosen) == before:
                break
        return chosen

    def record(self, chosen: Sequence[Fixture]) -> None:
        self.uses.update(fixture.identity for fixture in chosen)
        self.variants.append({fixture.identity for fixture in chosen})

    def _best_addition(
        self, chosen: list[Fixture], options: list[tuple[Fixture, int]], is_last: bool
    ) -> Fixture | None:
        company = [*self.examples, *chosen]
        once, twice, traits = coverage(company)
        mined = given = 0
        for fixture in chosen:
            mined |= _roles(fixture)
        for fixture in self.examples:
            given |= _roles(fixture)
        held = {fixture.identity for fixture in chosen}
        repeats = {name for each in self.variants if is_last and held < each for name in each - held}
        taken = held | {fixture.identity for fixture in self.examples}
        ranked = []
        for fixture, roles in options:
            if fixture.identity not in taken:
                roles |= mined
                duties = (
                    ((roles | given) & _RULES).bit_count(),
                    ((roles | given) & _ANY_CLASS).bit_count(),
                    fixture.identity not in repeats,
                    (roles & _LABELS).bit_count(),
                    bool((roles | given) & _MINIMAL),
                )
                strength, freshness = (fixture.kills & ~once).bit_count(), -self.uses[fixture.identity]
                merits = (freshness, strength) if self.freshness_first else (strength, freshness)
                ranked.append((duties, merits, breadth(fixture.kills, fixture.traits, twice, traits), fixture))
        ranked.sort(key=lambda row: row[:3], reverse=True)
        dutiful = [fixture for duties, _, _, fixture in ranked if duties == ranked[0][0]]
        unlike = (each for each in dutiful if not any(self.likeness(each, other) for other in company))
        return next(unlike, dutiful[0] if dutiful else None)


def choose_variants(
    examples: Sequence[Fixture], fixtures: Sequence[Fixture], places: int, seed: str
) -> list[list[Fixture]]:
    """Five sets of mined checks. A small domain gets fewer checks, if that lets the variants differ."""
    first: list[list[Fixture]] = []
    for size in range(min(places, len(fixtures)), -1, -1):
        chooser, variants = Chooser(examples, Random(seed)), []
        for _ in range(VARIANTS):
            variants.append(chooser.choose(fixtures, size))
            chooser.record(variants[-1])
        first = first or variants
        if any(_duties(examples, each) != _duties(examples, first[0]) for each in variants):
            break
        if len({frozenset(each) for each in chooser.variants}) == VARIANTS:
            return variants
    return first


def _duties(examples: Sequence[Fixture], chosen: Sequence[Fixture]) -> int:
    roles = 0
    for fixture in (*examples, *chosen):
        roles |= _roles(fixture)
    return roles & (_RULES | _ANY_CLASS)
