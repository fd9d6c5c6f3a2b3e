"""The inputs to try. Mining has been over the reference already, so these go where the candidate is its own."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain
from types import CodeType
from typing import Any

from authoring.errors import AuthoringError
from authoring.mining.inputs.knobs import knobs_of, position
from authoring.mining.inputs.provider import lottery
from authoring.mining.inputs.space import Space
from authoring.mining.search import stretching
from authoring.mining.search.branch_distance import Boundary
from authoring.mining.search.coverage import Explorer
from authoring.oracle.outcome import freeze
from authoring.oracle.samples import Sample
from authoring.scoring.search.duel import Duel
from authoring.scoring.search.places import Args, places_in
from authoring.scoring.search.reshaping import Reshaper
from authoring.scoring.search.straying import Strayer
from authoring.values import replaced
from authoring.values.convention import Convention
from authoring.values.showing import is_no

# The first two only compare results, and the others follow the traces of both programs.
_MOVES = lottery({"reshape": 12, "vary": 4, "explore": 2, "push": 2, "constant": 1, "far": 1})
_WIDER_MOVES = [*_MOVES, *["stray"] * 2 * len(_MOVES)]
_FIRST_MOVES = ["push", "reshape", "constant", "reshape", "explore", "reshape"]
_TRIES_PER_MOVE = 60
_CHANGES_PER_PUSH, _VAIN_PUSHES = 6, 8
_BATCH, _LARGEST_KNOWN = 18, 8
_LONGEST = 1500


class Moves:
    def __init__(
        self, space: Space, duel: Duel, starts: Sequence[Sample], stored: Sequence[Args], constants: Sequence[float]
    ) -> None:
        """`stored` are the stored checks' inputs, from the shortest. Only the candidate has the `constants`."""
        self.space, self.duel, self.random, self.constants = space, duel, space.random, constants
        self.starts, self.stored = starts, stored
        self.explorer = Explorer(space, duel, starts)
        known = [*self.random.sample(stored, min(len(stored), 2 * len(starts))), *stored[-_LARGEST_KNOWN:]]
        self.reshaper = Reshaper(space, [*known, *(each.args for each in starts)], constants)
        self._nearest: dict[Boundary, tuple[float, Sample]] = {}
        self._sides: dict[Boundary, set[float]] = {}
        self._stored_sample = cache(lambda at: space.adopted(space.oracle.sample(stored[at])))
        self._paths: Counter[tuple[bytes, int]] = Counter()
        self._by_path: list[Sample] = []
        self._pushes: Counter[Boundary] = Counter()
        self._moves = _MOVES
        for sample in starts:
            self._note(sample)

    def widen(self, candidate: str) -> None:
        """Go beyond what the strategy draws, from the inputs that are known by now."""
        mechanism = self.space.oracle.mechanism
        known = [*self.stored, *(each.args for each in self.starts)]
        ordinary = [*self._by_path, *self.starts]
        usual = [each.args for each in ordinary if not _is_refusal(each.expected, mechanism.convention)]
        self._strayer = Strayer(self.random, known, usual, mechanism.reference, candidate, mechanism.convention)
        self._ordinary, self._moves = [usual or known, [each.args for each in self._by_path] or known], _WIDER_MOVES

    def __iter__(self) -> Iterator[None]:
        """Without end. It pauses whenever the duel may have a new suspect."""
        for moves in chain([_FIRST_MOVES], iter(lambda: self.random.sample(self._moves, len(_MOVES)), None)):
            for move in moves:
                allowance = self.space.budget.allow(_TRIES_PER_MOVE)
                with suppress(AuthoringError):  # the author's strategy raised, which costs only this move
                    for sample in getattr(self, "_" + move)():
                        if sample:
                            self._note(sample)
                        yield
                        if not allowance.lasts():
                            break
                yield

    def _note_path(self, sample: Sample) -> None:
        """Each way through the reference gets one parent, however rare it is."""
        if not sample.doubt:
            if not self._paths[path := _path_of(sample)]:
                self._by_path.append(sample)
            self._paths[path] += 1

    def _note(self, sample: Sample) -> None:
        self._note_path(sample)
        gaps = self.explorer.trace(sample).gaps
        for boundary in self.duel.novel.intersection(gaps):
            gap = gaps[boundary]
            self._sides.setdefault(boundary, set()).add(gap and math.copysign(1, gap))
            if boundary not in self._nearest or abs(gap) <= self._nearest[boundary][0]:
                self._nearest[boundary] = abs(gap), sample

    def _parent(self) -> Sample:
        """Mining chose each stored check for some boundary, tie or extreme, so what is near one is telling too."""
        random = self.random
        is_stored = self.stored and not random.randrange(4)
        if is_stored and (sample := self._stored_sample(int(len(self.stored) * random.random() ** 2))):
            self._note_path(sample)
            return sample
        if self._by_path and random.getrandbits(1):
            # The less often a path has been taken, the less of it has been compared.
            rarest = min(random.choices(self._by_path, k=3), key=lambda each: self._paths[_path_of(each)])
            self._paths[_path_of(rarest)] += 1
            return rarest
        group = random.choice([self.explorer.corpus, self.starts]) or self.starts
        return min(random.choices(group, k=random.randint(1, 2)), key=lambda each: len(each.frozen))

    def _explore(self) -> Iterator[Sample | None]:
        return self.explorer.inputs(_TRIES_PER_MOVE)

    def _screened(self, make: Callable[[], Sample | None]) -> Iterator[Sample | None]:
        """One of each batch is traced too, in case it leads somewhere new."""
        while True:
            batch = [sample for _ in range(_BATCH) if (sample := make())]
            self.duel.screen(batch)
            for sample in batch:
                self._note_path(sample)
            yield batch[-1] if batch else None

    def _reshape(self) -> Iterator[Sample | None]:
        space = self.space

        def reshaped() -> Sample | None:
            if space.by_value(parent := self._parent()) and self.reshaper.ways:
                sample = space.oracle.sample(self.reshaper.reshaped(parent.args))
                # Where `valid` is strict, as for a checksum, only the strategy keeps to it.
                if sample or self.random.randrange(6):
                    return sample
            return space.draw(far=self.random.random() < 0.5)

        return self._screened(reshaped)

    def _stray(self) -> Iterator[Sample | None]:
        """Many strays are refused at once by the code, and lead nowhere, so most start from an ordinary input."""
        space, random = self.space, self.random

        def strayed() -> Sample | None:
            parent = random.choice(random.choice(self._ordinary)) if random.randrange(3) else self._parent().args
            args = self._strayer.strayed(parent)
            # `valid` takes the drawn types for granted.
            is_fit = space.shape.admits(args) or space.oracle.model.if_preserved(args, freeze(args)) is not None
            return space.adopted(space.oracle.sample(args)) if is_fit else None

        return self._screened(strayed)

    def _vary(self) -> Iterator[Sample | None]:
        """Changes pile up, as a fault in a class's state may need."""
        held = self._parent()

        def varied() -> Sample | None:
            nonlocal held
            sample = self._changed(held)
            held = sample if sample and not sample.doubt and self.random.randrange(5) else self._parent()
            return sample

        return self._screened(varied)

    def _changed(self, sample: Sample) -> Sample | None:
        way = self.random.randrange(8)
        if way < 3:
            return stretching.grown_a_little(self.space, sample)
        if way == 3:
            return stretching.far_turned(self.space, sample)
        return self.space.mutated(sample, self._parent())

    def _push(self) -> Iterator[Sample | None]:
        """Go for a boundary that no input has hit or crossed, by any change that comes no further from it."""
        random = self.random
        while unmet := [each for each in sorted(self._nearest) if self._is_worth_a_push(each)]:
            boundary = min(unmet, key=lambda each: (self._pushes[each], len(self._sides[each])))
            self._pushes[boundary] += 1
            before, sides = self._nearest[boundary][0], len(self._sides[boundary])
            for _ in range(_CHANGES_PER_PUSH):
                gap, nearest = self._nearest[boundary]
                if random.randrange(3):
                    yield self._moved(nearest, random.choice((gap, -gap)) + random.choice((0, 1, -1)), is_relative=True)
                else:
                    yield self._changed(nearest)
            if self._nearest[boundary][0] < 0.9 * before or len(self._sides[boundary]) > sides:
                self._pushes[boundary] -= 1

    def _is_worth_a_push(self, boundary: Boundary) -> bool:
        """Many have a side that no input reaches, as a length is never negative."""
        return len(self._sides[boundary]) < 3 and self._pushes[boundary] < _VAIN_PUSHES

    def _far(self) -> Iterator[Sample | None]:
        """Rounding errors and caps show on large numbers, and often only on a boundary."""
        while True:
            parent = self._parent()
            yield (far := stretching.far_turned(self.space, parent))
            if far and (reached := list(self.explorer.trace(far).gaps)):
                yield from self.explorer.climb(far, (self.random.choice(reached), self.random.choice((0, 0, 1, -1))))
            if not self.random.randrange(4):
                yield from stretching.with_a_huge_number(self.space, parent)

    def _constant(self) -> Iterator[Sample | None]:
        """Put a number or a length on one of the candidate's constants, or just past it."""
        while self.constants:
            wanted = self.random.choice(self.constants) + self.random.choice((0, 0, 1, 1, -1, 2))
            yield self._moved(self._parent(), wanted, is_relative=False)

    def _moved(self, parent: Sample, amount: float, *, is_relative: bool) -> Sample | None:
        """The input with one number or one length changed, by an amount or to it."""
        space, random, genes = self.space, self.random, self.space.genes(parent)
        if space.by_value(parent) and 0 < amount < _LONGEST and not random.randrange(3):
            places = [each for each in places_in(genes, space.shape) if stretching.can_grow(each.value, each.shape)]
            if places:
                shape, _, path, value = random.choice(places)
                count = int(amount) if is_relative else int(amount) - len(value)
                new = stretching.with_more(space, value, shape, count) if count > 0 else value
                args = replaced(genes, path, new[: len(value) + count] if type(new) is not dict else new)
                return space.oracle.sample(args) if space.shape.admits(args) else None
        if not (knobs := knobs_of(genes)):
            return None
        # A lone argument gets as many turns as all the items of a list.
        argument = random.choice(sorted({each.path[0] for each in knobs}))
        knob = random.choice([each for each in knobs if each.path[0] == argument])
        return space.turned(parent, knob, amount if is_relative else amount - position(genes, knob))


def _is_refusal(result: Any, rules: Convention) -> bool:
    return result is None or is_no(result) or rules.is_reserved(result)


def _path_of(sample: Sample) -> tuple[bytes, int]:
    return sample.blocks, (sample.steps**2).bit_length()


def constants_in(code: str) -> list[float]:
    """As Python folds them, so that `2**31` counts."""
    found: list[Any] = []
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        waiting: list[Any] = [compile(code, "<candidate>", "exec", dont_inherit=True)]
        while waiting:
            value = waiting.pop()
            if isinstance(value, CodeType | tuple | frozenset):
                waiting += value.co_consts if isinstance(value, CodeType) else value
            elif type(value) in (int, float) and abs(value) < 2**70:
                found.append(value)
    return sorted(set(found))
