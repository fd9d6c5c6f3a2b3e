"""Hunt for inputs that kill each of the reference's mutants, several times over."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import cycle, islice

from authoring import tuning
from authoring.execution.samples import Sample
from authoring.fixtures.bit_sets import bit_set, bits
from authoring.search.context import Search
from authoring.search.coverage import Explorer
from authoring.search.stretching import far_turned

_Inputs = Callable[[list[int], list[Sample], float], Iterator[Sample]]

_STARTS_PER_LINE = 12
_CLIMB_BACK = 12
_DRIFT_STEPS = 6
_SHRINK_TRIES = 60


class Killers:
    def __init__(self, search: Search, explorer: Explorer) -> None:
        self.search, self.explorer, self.mutants = search, explorer, search.mutants
        self.of: list[list[Sample]] = [[] for _ in self.mutants.entries]
        """For each mutant, the trusted inputs that were kept because they kill it."""
        self.drifted: dict[int, list[Sample]] = {}
        """For each rare mutant, where walks from its killers ended."""
        self.killed = 0
        self._wanting = self.mutants.everything
        self._offers = 0
        self._satisfied_at: dict[int, int] = {}

    @property
    def alive(self) -> int:
        return self.mutants.everything & ~self.killed & ~self.mutants.stopped

    def offer(self, sample: Sample, among: int = -1) -> bool:
        """Keep an input if it kills one of `among` that still wants killers."""
        self._offers += 1
        if (
            sample.doubt
            or not self.mutants.kills(sample, among & self._wanting)
            or not self.search.subject.trusts(sample)
        ):
            return False
        for index in bits(self.mutants.kills(sample, self._wanting)):
            if sample not in self.of[index]:
                self.of[index].append(sample)
                self.killed |= 1 << index
            if len(self.of[index]) == tuning.KILLERS:
                self._wanting &= ~(1 << index)
                self._satisfied_at[index] = self._offers
        return True

    def hunt(self) -> None:
        """Line by line, start from inputs that kill a survivor's neighbours, which already make the line matter."""
        search, explorer = self.search, self.explorer
        wanted = self.mutants.everything & ~self.mutants.for_hidden_checks
        self._try(explorer.inputs(tuning.HUNT * search.size), wanted)
        if search.budget.uses("line-hunt"):
            self._line_by_line(tuning.LINE_HUNT, explorer.near, wanted)

    def hunt_far(self) -> None:
        """Some mutants, such as those that compute with floats, differ only on large numbers."""

        def far_inputs(boundaries: list[int], starts: list[Sample], tries: float) -> Iterator[Sample]:
            allowance, random = self.search.budget.allow(tries), self.search.random
            while allowance.lasts():
                huge = random.random() < tuning.HUGE
                if far := far_turned(self.search.space, random.choice(starts), huge=huge):
                    yield far
                    yield from self.explorer.near(boundaries, [far], _CLIMB_BACK) if not huge else ()

        self._line_by_line(tuning.FAR_HUNT, far_inputs, self.mutants.for_hidden_checks)

    def _line_by_line(self, tries: float, inputs: _Inputs, wanted: int) -> None:
        search, entries = self.search, self.mutants.entries
        on_line: dict[tuple[int, int], list[int]] = {}
        for index, entry in enumerate(entries):
            on_line.setdefault((entry.unit, entry.line), []).append(index)
        lines = dict.fromkeys((entries[index].unit, entries[index].line) for index in bits(self.alive & wanted))
        share = min(tuning.LINE_HUNT_EACH, tries * search.size / (len(lines) or 1))
        for unit, line in lines:
            boundaries, targets = (
                search.tracer.boundaries_on(search.subject.units[unit], line),
                bit_set(on_line[unit, line]),
            )
            before = 0
            # A line's hunt goes on for as long as it pays.
            while (alive := self.alive & targets & wanted) and alive != before:
                before = alive
                if starts := self._starts_for(on_line[unit, line]):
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

    def drift(self) -> list[Sample]:
        """Walk far from the killers of rare mutants while still killing them.

        A wrong repair may be right at a boundary for small values and wrong for others, or the other way round.
        """
        search, random = self.search, self.search.random
        rare = {self.of[index][0]: index for index in sorted(bits(self.killed), key=self._ease, reverse=True)}
        allowance, found = search.budget.allow(tuning.DRIFT * search.size), list[Sample]()
        for index in cycle(sorted(rare.values(), key=self._ease)):
            held = random.choice(self.of[index])
            for _ in range(_DRIFT_STEPS):
                if not allowance.lasts():
                    return found
                if (sample := self._step(held, 1 << index)) and sample is not held:
                    held = sample
                    found.append(sample)
                    self.offer(sample, 1 << index)
            if held is not self.of[index][0]:
                self.drifted.setdefault(index, []).append(held)
        return found

    def _step(self, held: Sample, mutant: int) -> Sample | None:
        space, random = self.search.space, self.search.random
        move = random.choice(("far", "far", "extreme", "join", "mutate"))
        donor = random.choice(self.search.pool.starts)
        if move == "far":
            sample = far_turned(space, held)
        else:
            sample = (
                space.at_an_extreme(held)
                if move == "extreme"
                else space.joined(held, donor)
                if move == "join"
                else space.mutated(held, donor)
            )
        if not sample or sample.doubt:
            return None
        if self.mutants.kills(sample, mutant):
            return sample
        entry = self.mutants.entries[mutant.bit_length() - 1]
        gaps = self.explorer.trace(held).gaps
        on_line = self.search.tracer.boundaries_on(self.search.subject.units[entry.unit], entry.line)
        hits = [(each, 0) for each in on_line if gaps.get(each) == 0]
        if move != "far" or not hits or not self.search.budget.uses("climbing"):
            return None
        climb = self.explorer.climb(sample, min(hits, key=lambda hit: len(self.explorer.hits.get(hit, ()))))
        list(islice(climb, _CLIMB_BACK))
        return climb.best if self.mutants.kills(climb.best, mutant) else None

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
