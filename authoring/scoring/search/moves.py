"""The inputs to try. Mining has been over the reference already, so these go where the candidate is its own."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from types import CodeType
from typing import Any

from authoring.mining.inputs.knobs import knobs_of, position
from authoring.mining.inputs.provider import lottery
from authoring.mining.inputs.space import Space
from authoring.mining.search import stretching
from authoring.mining.search.branch_distance import Boundary
from authoring.mining.search.coverage import Explorer
from authoring.oracle.samples import Sample
from authoring.scoring.search.duel import Duel
from authoring.values import replaced

_MOVES = lottery({"explore": 8, "push": 4, "walk": 3, "constant": 3, "far": 2, "draw": 1})
_TRIES_PER_MOVE = 80
_LONGEST = 1500


class Moves:
    def __init__(self, space: Space, duel: Duel, starts: Sequence[Sample], constants: Sequence[float]) -> None:
        """`constants` are the numbers that only the candidate has."""
        self.space, self.duel, self.random, self.constants = space, duel, space.random, constants
        self.starts = starts
        self.explorer = Explorer(space, duel, starts)
        self._nearest: dict[Boundary, tuple[float, Sample]] = {}
        self._sides: dict[Boundary, set[bool]] = {}
        self._pushes: Counter[Boundary] = Counter()
        for sample in starts:
            self._note(sample)

    def __iter__(self) -> Iterator[Sample | None]:
        """Without end. Each has been tried by the time it is given."""
        while True:
            allowance = self.space.budget.allow(_TRIES_PER_MOVE)
            for sample in getattr(self, "_" + self.random.choice(_MOVES))():
                if sample:
                    self._note(sample)
                yield sample
                if not allowance.lasts():
                    break
            yield None

    def _note(self, sample: Sample) -> None:
        gaps = self.explorer.trace(sample).gaps
        for boundary in self.duel.novel.intersection(gaps):
            gap = gaps[boundary]
            if gap:
                self._sides.setdefault(boundary, set()).add(gap > 0)
            if boundary not in self._nearest or abs(gap) <= self._nearest[boundary][0]:
                self._nearest[boundary] = abs(gap), sample

    def _parent(self) -> Sample:
        return self.random.choice(self.random.choice([self.explorer.corpus or self.starts, self.starts]))

    def _explore(self) -> Iterator[Sample | None]:
        return self.explorer.inputs(_TRIES_PER_MOVE)

    def _draw(self) -> Iterator[Sample | None]:
        while True:
            yield self.space.draw(far=self.random.random() < 0.3)

    def _changed(self, sample: Sample) -> Sample | None:
        way = self.random.randrange(8)
        if way < 3:
            return stretching.grown_a_little(self.space, sample)
        if way == 3:
            return stretching.far_turned(self.space, sample)
        return self.space.mutated(sample, self._parent())

    def _walk(self) -> Iterator[Sample | None]:
        """Changes pile up, as a fault in a class's state may need."""
        held = self._parent()
        while True:
            yield (sample := self._changed(held))
            held = sample if sample and not sample.doubt else held

    def _push(self) -> Iterator[Sample | None]:
        """Go for a boundary that no input has crossed, by any change that comes no further from it."""
        uncrossed = sorted(each for each in self._nearest if len(self._sides.get(each, ())) < 2)
        if not uncrossed:
            return
        boundary = min(uncrossed, key=lambda each: self._pushes[each])
        before = self._nearest[boundary][0]
        self._pushes[boundary] += 2
        while True:
            yield self._changed(self._nearest[boundary][1])
            if self._nearest[boundary][0] < before:
                self._pushes[boundary] -= 2
                before = -1

    def _far(self) -> Iterator[Sample | None]:
        """Rounding errors and caps show on large numbers, and often only on a boundary."""
        while True:
            parent = self._parent()
            yield (far := stretching.far_turned(self.space, parent))
            if far and (reached := list(self.explorer.trace(far).gaps)):
                yield from self.explorer.climb(far, (self.random.choice(reached), 0))
            if not self.random.randrange(4):
                yield from stretching.with_a_huge_number(self.space, parent)

    def _constant(self) -> Iterator[Sample | None]:
        """Put a number or a length on one of the candidate's constants, or just past it."""
        space, random = self.space, self.random
        while self.constants:
            parent, wanted = self._parent(), random.choice(self.constants) + random.choice((0, 1, 1, -1, 2))
            genes = space.genes(parent)
            places = list(space.shape.places(genes)) if space.by_value(parent) and 2 < wanted < _LONGEST else []
            places = [each for each in places if stretching.can_grow(each[2], each[0]) and len(each[2]) < wanted]
            if places and random.getrandbits(1):
                shape, path, value = random.choice(places)
                args = replaced(genes, path, stretching.with_more(space, value, shape, int(wanted) - len(value)))
                yield space.oracle.sample(args) if space.shape.admits(args) else None
            elif knobs := knobs_of(genes):
                knob = random.choice(knobs)
                yield space.turned(parent, knob, wanted - position(genes, knob))
            else:
                yield None


def constants_in(code: str) -> list[float]:
    """As Python folds them, so that `2**31` counts."""
    found: list[Any] = []
    with suppress(SyntaxError, ValueError, RecursionError):
        waiting: list[Any] = [compile(code, "<candidate>", "exec", dont_inherit=True)]
        while waiting:
            value = waiting.pop()
            if isinstance(value, CodeType | tuple | frozenset):
                waiting += value.co_consts if isinstance(value, CodeType) else value
            elif type(value) in (int, float) and abs(value) < 2**70:
                found.append(value)
    return sorted(set(found))
