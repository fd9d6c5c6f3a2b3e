"""Hunt for inputs that kill each of the reference's mutants, several times over."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import cycle, islice, takewhile

from authoring import tuning
from authoring.mining.fixtures.bit_sets import bit_set, bits
from authoring.mining.inputs.provider import lottery
from authoring.mining.search.aiming import a_period_on, with_signs
from authoring.mining.search.context import Search
from authoring.mining.search.coverage import Explorer
from authoring.mining.search.stretching import enlarged, far_turned, grown_a_little, with_a_huge_number
from authoring.oracle.samples import Sample
from authoring.oracle.units import Unit

_Inputs = Callable[[list[int], list[Sample], float], Iterator[Sample]]

_STARTS_PER_LINE = 12
_CLIMB_BACK = 12
_DRIFT_STEPS = 8
_DRIFT_MOVES = lottery(tuning.DRIFT_MOVES)
_SHRINK_TRIES = 60
_DIVISOR = re.compile(r"(?:%|//) (\d+)\b")


class Killers:
    def __init__(self, search: Search, explorer: Explorer) -> None:
        self.search, self.explorer, self.mutants = search, explorer, search.mutants
        self.of: list[list[Sample]] = [[] for _ in self.mutants.entries]
        """For each mutant, the trusted inputs that were kept because they kill it."""
        self.walk_ends: list[Sample] = []
        self.killed = 0
        self._wanting = self.mutants.everything
        self._offers = 0
        self._on_line: dict[tuple[int, int], list[int]] = {}
        for index, entry in enumerate(self.mutants.entries):
            self._on_line.setdefault((entry.unit, entry.line), []).append(index)
        self._satisfied_at: dict[int, int] = {}

    @property
    def alive(self) -> int:
        return self.mutants.everything & ~self.killed & ~self.mutants.stopped

    def offer(self, sample: Sample, among: int, *, only: bool = False) -> bool:
        """Keep an input if it kills one of `among` that wants killers. It is then tried on the rest, unless `only`."""
        self._offers += 1
        if (
            sample.doubt
            or not self.mutants.kills(sample, among & self._wanting)
            or not self.search.oracle.trusts(sample)
        ):
            return False
        for index in bits(self.mutants.kills(sample, self._wanting & (among if only else -1))):
            if sample not in self.of[index]:
                self.of[index].append(sample)
                self.killed |= 1 << index
            if len(self.of[index]) == tuning.KILLERS:
                self._wanting &= ~(1 << index)
                self._satisfied_at[index] = self._offers
        return True

    def offer_all(self, samples: Sequence[Sample], among: int, patience: float) -> None:
        """A mutant that outlives many of them is left to the hunt, or a large program's cost would grow as a square."""
        tried: Counter[int] = Counter()
        patient = among
        for sample in samples:
            self.offer(sample, patient, only=True)
            for index in bits(self._wanting & patient & self.mutants.reached_by(sample)):
                tried[index] += 1
                if tried[index] >= patience:
                    patient &= ~(1 << index)

    def hunt(self) -> None:
        wanted = self.mutants.everything & ~self.mutants.for_hidden_checks
        self._try(self.explorer.inputs(tuning.HUNT * self.search.size), wanted)

    def hunt_far(self) -> None:
        """Some mutants, such as those that cap a loop or compute with floats, differ only on large inputs."""
        search, random = self.search, self.search.random

        def far_inputs(boundaries: list[int], starts: list[Sample], tries: float) -> Iterator[Sample]:
            allowance = search.budget.allow(tries)
            while allowance.lasts():
                if far := far_turned(search.space, random.choice(starts)):
                    yield far
                    yield from self.explorer.near(boundaries, [far], _CLIMB_BACK)

        self._line_by_line(tuning.FAR_HUNT, far_inputs, self.mutants.for_hidden_checks)
        self._line_by_line(tuning.FAR_HUNT, self._exact_hits, ~self.mutants.for_hidden_checks)
        for (unit, line), neighbours in self._on_line.items():
            if starts := self._starts_for(neighbours):
                self._aim(search.oracle.units[unit], line, neighbours, starts)

    def _aim(self, unit: Unit, line: int, neighbours: list[int], starts: list[Sample]) -> None:
        """Some survivors say which inputs to try."""
        space, first = self.search.space, starts[: tuning.KILLERS]

        def made_by(*prefixes: str) -> int:
            return bit_set(i for i in neighbours if self.mutants.entries[i].mutant.operator.name.startswith(prefixes))

        # A number too large for a float shows every way of using one, and not only the ways that our mutants have.
        floats = made_by("float")
        for sample in (each for start in first for each in with_a_huge_number(space, start)) if floats else ():
            if self._wanting & floats:
                self.offer(sample, floats)
        if self.alive & (rounded := made_by("float-product", "float-ratio")):
            boundaries = self.search.tracer.boundaries_on(unit, line)
            self._try(self._exact_hits(boundaries, starts, tuning.ROUNDING_HUNT), rounded)
        if self.alive & (loose := made_by("loose-parsing")):
            self._try((each for start in starts for each in with_signs(space, start)), loose)
        periods = sorted(set(map(int, _DIVISOR.findall(unit.split("\n")[line - 1]))))
        if len(periods) > 1:
            self._try((each for start in starts for each in a_period_on(space, start, periods)), bit_set(neighbours))

    def _exact_hits(self, boundaries: list[int], starts: list[Sample], tries: float) -> Iterator[Sample]:
        """A walk from one exact hit to the next. Rounding errors show only there, and on few of those."""
        space, random = self.search.space, self.search.random
        allowance, held = self.search.budget.allow(tries), starts[0]
        while boundaries and allowance.lasts():
            held = random.choice(starts) if random.random() < tuning.RENEW else held
            moved = far_turned(space, held) if random.randrange(4) else space.mutated(held, held)
            gaps = self.explorer.trace(moved).gaps if moved and moved.steps < 2 * starts[0].steps + 50 else {}
            if moved and (reached := [each for each in boundaries if each in gaps]):
                climb = self.explorer.climb(moved, (random.choice(reached), 0))
                yield from islice(climb, _CLIMB_BACK)
                yield (held := climb.best)

    def _line_by_line(self, tries: float, inputs: _Inputs, wanted: int) -> None:
        """Start from inputs that kill a survivor's neighbours, which already make the line matter."""
        search, entries = self.search, self.mutants.entries
        # A line's share grows with how likely its survivors' slips are.
        weights: Counter[tuple[int, int]] = Counter()
        for entry in (entries[index] for index in bits(self.alive & wanted)):
            weights[entry.unit, entry.line] += entry.mutant.operator.likelihood or 1
        for (unit, line), weight in weights.items():
            share = min(tuning.HUNT_PER_WEIGHT * weight, tries * search.size * weight / weights.total())
            boundaries, targets = (
                search.tracer.boundaries_on(search.oracle.units[unit], line),
                bit_set(self._on_line[unit, line]),
            )
            before = 0
            # A line's hunt goes on for as long as it pays.
            while (alive := self.alive & targets & wanted) and alive != before:
                before = alive
                if starts := self._starts_for(self._on_line[unit, line]):
                    self._try(inputs(boundaries, starts, share), targets)

    def _starts_for(self, neighbours: list[int]) -> list[Sample]:
        """The rarest kills first: those inputs are nearest to whatever a survivor needs."""
        killers = dict.fromkeys(each for index in sorted(neighbours, key=self._ease) for each in self.of[index])
        reaching = (each for each in self.explorer.corpus if self.mutants.reached_by(each) >> neighbours[0] & 1)
        return list(islice(killers or reaching, _STARTS_PER_LINE))

    def _try(self, samples: Iterable[Sample], targets: int) -> None:
        for sample in samples:
            if not self.alive & targets:
                return
            if self.offer(sample, self.alive & targets):
                self.explorer.corpus.append(sample)

    def _ease(self, index: int) -> float:
        return -self._satisfied_at.get(index, self._offers)

    def _rarest_first(self) -> list[int]:
        """Killed mutants. Of those that fell to the same input, only the hardest to kill."""
        rarest = {self.of[index][0]: index for index in sorted(bits(self.killed), key=self._ease, reverse=True)}
        return sorted(rarest.values(), key=self._ease)

    def enlarged(self) -> Iterator[Sample]:
        """Killers of rare mutants, with all else large. A wrong repair may fail only where the two meet."""
        allowance = self.search.budget.allow(tuning.ENLARGE * self.search.size)
        for index in takewhile(lambda _: allowance.lasts(), self._rarest_first()):
            yield enlarged(self.search.space, self.of[index][-1], partial(self._kills, 1 << index))

    def drift(self) -> list[Sample]:
        """Walk far from the killers of rare mutants while still killing them.

        A wrong repair may be right at a boundary for small values and wrong for others, or the other way round.
        """
        search, random = self.search, self.search.random
        allowance, found = search.budget.allow(tuning.DRIFT * search.size), list[Sample]()
        for index in cycle(self._rarest_first()):
            held = random.choice(self.of[index])
            for _ in range(_DRIFT_STEPS):
                if not allowance.lasts():
                    return found
                if (sample := self._step(held, index)) and sample is not held:
                    found.append(held := sample)
                    self.offer(sample, self.alive | 1 << index)
            self.walk_ends.append(held)
        return found

    def _step(self, held: Sample, index: int) -> Sample | None:
        """A move that keeps the kill. A far one may need a climb back to the boundary that the kill depends on."""
        search, space, entry = self.search, self.search.space, self.mutants.entries[index]
        move, donor = search.random.choice(_DRIFT_MOVES), search.random.choice(search.pool.starts)
        sample = {
            "far": lambda: far_turned(space, held),
            "grow": lambda: grown_a_little(space, held),
            "extreme": lambda: space.at_an_extreme(held),
            "mutate": lambda: space.mutated(held, donor),
        }[move]()
        if sample and move == "far" and not self._kills(1 << index, sample) and search.budget.uses("climbing"):
            gaps = self.explorer.trace(held).gaps
            on_line = search.tracer.boundaries_on(search.oracle.units[entry.unit], entry.line)
            if hits := [(each, 0) for each in on_line if gaps.get(each) == 0]:
                climb = self.explorer.climb(sample, min(hits, key=lambda hit: len(self.explorer.hits.get(hit, ()))))
                list(islice(climb, _CLIMB_BACK))
                sample = climb.best
        return sample if sample and not sample.doubt and self._kills(1 << index, sample) else None

    def _kills(self, mutant: int, sample: Sample) -> bool:
        return bool(self.mutants.kills(sample, mutant))

    def readable_killers(self) -> dict[int, Sample]:
        """For each mutant that a visible check could kill, such a check. A long killer is cut down if it can be."""
        search, found = self.search, {}
        shrunk: list[Sample] = []
        for index in bits(self.killed & ~self.mutants.for_hidden_checks & ~self.mutants.stopped):
            options = (each for each in (*self.of[index], *shrunk) if each.is_given or search.can_show(each))
            killer = next((each for each in options if self.mutants.kills(each, 1 << index)), None)
            if not killer:
                start = min(self.of[index], key=lambda each: len(each.text))
                smaller = search.space.shrunk(start, partial(self._kills, 1 << index), _SHRINK_TRIES)
                if search.can_show(smaller):
                    shrunk.append(killer := smaller)
            if killer:
                found[index] = killer
        return found
