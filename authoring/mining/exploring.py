"""A coverage-guided stream of inputs that seeks out new branches and exact boundaries."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import cycle
from math import log2
from typing import Any

from authoring.mining.climbing import Climb
from authoring.mining.samples import Sample
from authoring.mining.spaces import DrawnSpace
from authoring.mining.tracing import Boundary, Trace, Tracer
from authoring.values import leaves

_STARTS_PER_BOUNDARY = 40
_HITS_PER_GAP = 12
_GOALS = (0, 1, -1)


class Explorer:
    def __init__(self, space: DrawnSpace, tracer: Tracer, starts: Iterable[Sample]) -> None:
        self.space = space
        self.tracer = tracer
        self.random = space.random
        self.corpus: list[Sample] = []
        """Each input that was the first to do something."""
        self.hits: dict[tuple[Boundary, float], list[Sample]] = {}
        self._features: set[tuple[Any, ...]] = set()
        self._reaching: dict[Boundary, list[Sample]] = {}
        self._nearest: dict[Boundary, tuple[float, Sample]] = {}
        self._climbs: Counter[tuple[Boundary, int]] = Counter()
        self._gaps: dict[Sample, dict[Boundary, float]] = {}
        self._looked_up: dict[Sample, list[int | str]] = {}
        self._wanted: list[tuple[Sample, str, str]] = []
        self._favourites: dict[int, list[Sample]] = {}
        self._starts = list(starts)
        for sample in self._starts:
            self.gaps(sample)

    def gaps(self, sample: Sample) -> dict[Boundary, float]:
        if sample not in self._gaps:
            trace = self.tracer.trace(sample)
            self._gaps[sample] = trace.gaps
            if trace.looked_up:
                self._looked_up[sample] = trace.looked_up
            self._learn(sample, trace)
        return self._gaps[sample]

    def _learn(self, sample: Sample, trace: Trace) -> None:
        if not trace.features <= self._features:
            self._features |= trace.features
            self.corpus.append(sample)
            self._wanted += [(sample, *pair) for pair in dict.fromkeys(trace.wanted_texts)]
        for boundary, gap in trace.gaps.items():
            self._keep(self._reaching.setdefault(boundary, []), sample, _STARTS_PER_BOUNDARY)
            if gap in _GOALS:
                self._keep(self.hits.setdefault((boundary, gap), []), sample, _HITS_PER_GAP)
            if boundary not in self._nearest or abs(gap) <= self._nearest[boundary][0]:
                self._nearest[boundary] = (abs(gap), sample)

    def _keep(self, kept: list[Sample], sample: Sample, most: int) -> None:
        if len(kept) < most:
            kept.append(sample)
        elif self.random.random() < 0.03:
            kept[self.random.randrange(most)] = sample

    def favour(self, sample: Sample) -> None:
        """Look around this input more often. Runs of each length get an equal share, however rare."""
        self._keep(self._favourites.setdefault(int(4 * log2(sample.steps + 1)), []), sample, _HITS_PER_GAP)

    def climb(self, start: Sample, boundary: Boundary, goal: int) -> Climb:
        def gap_of(sample: Sample) -> float | None:
            gap = self.gaps(sample).get(boundary)
            return None if gap is None else gap - goal

        return Climb(self.space, start, gap_of)

    def inputs(self, tries: float) -> Iterator[Sample]:
        """New inputs, until the tries are spent. Some repeat."""
        subject = self.space.subject
        limit = subject.spent + tries
        while subject.spent < limit:
            subject.spent += 1
            climbing = self._reaching and self.random.random() < 0.25
            for sample in self._towards_a_boundary() if climbing else self._around(self._parent(), 6):
                yield sample
                if subject.spent >= limit:
                    return

    def near_line(self, line: int, starts: list[Sample], tries: float) -> Iterator[Sample]:
        """From inputs for which a line matters, move to each of its boundaries, and look around."""
        subject = self.space.subject
        limit = subject.spent + tries
        boundaries = [each for each in self.tracer.boundaries_on(line) if each in self._reaching]
        targets = [(boundary, goal) for boundary in boundaries for goal in _GOALS]
        for target in cycle([*self.random.sample(targets, len(targets)), None]):
            subject.spent += 1
            start = self.random.choice(starts)
            for sample in self.climb(start, *target) if target else self._around(start, 6):
                yield sample
                if subject.spent >= limit:
                    break
            if subject.spent >= limit:
                return

    def run(self, tries: float) -> None:
        for _ in self.inputs(tries):
            pass

    def _parent(self) -> Sample:
        if self._favourites and self.random.random() < 0.5:
            return self.random.choice(self.random.choice(list(self._favourites.values())))
        roll = self.random.random()
        if roll < 0.35 and self.hits:
            return self.random.choice(self.random.choice(list(self.hits.values())))
        return self.random.choice(self.corpus if roll < 0.8 and self.corpus else self._starts)

    def _around(self, parent: Sample, count: int) -> Iterator[Sample]:
        for _ in range(count):
            if self._wanted and self.random.random() < 0.15:
                source, *texts = self._wanted.pop(self.random.randrange(len(self._wanted)))
                sample = self.space.substituted(source, *self.random.sample(texts, 2))
            elif self.random.random() < (0.3 if parent in self._looked_up else 0.03):
                computed = self._looked_up.get(parent) or [value for _, value in leaves(parent.expected)] or [0]
                sample = self.space.planted(parent, self.random.choice(computed))
            else:
                sample = self.space.vary(parent, self.random.choice(self._starts))
            if sample:
                self.gaps(sample)
                yield sample
                # A short walk reaches what one change cannot.
                parent = sample if self.random.random() < 0.2 else parent

    def _towards_a_boundary(self) -> Iterator[Sample]:
        targets = [(boundary, goal) for boundary in self._reaching for goal in _GOALS]
        [(boundary, goal)] = self.random.choices(targets, [self._appeal(*target) for target in targets])
        self._climbs[boundary, goal] += 1
        roll = self.random.random()
        # Starting on one boundary and climbing to another finds inputs that sit on both.
        start = self._parent() if roll < 0.3 else self._nearest[boundary][1] if roll < 0.45 else None
        if start is None or boundary not in self.gaps(start):
            start = self.random.choice(self._reaching[boundary])
        climb = self.climb(start, boundary, goal)
        yield from climb
        if not climb.gap:
            yield from self._around(climb.best, 5)

    def _appeal(self, boundary: Boundary, goal: int) -> float:
        hits = len(self.hits.get((boundary, goal), ()))
        weight = (4 if goal == 0 else 1) * (8 if boundary in self.tracer.disputed else 1)
        return float(weight * (6 if not hits else 1 / hits**0.5) / (1 + self._climbs[boundary, goal]) ** 0.5)
