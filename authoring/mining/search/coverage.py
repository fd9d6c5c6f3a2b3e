"""A coverage-guided stream of inputs that seeks out new branches and exact boundaries."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle

from authoring import tuning
from authoring.mining.inputs.knobs import Knob, knobs_of
from authoring.mining.inputs.space import Space
from authoring.mining.search.branch_distance import Boundary, Trace
from authoring.mining.search.climbing import Climb
from authoring.mining.search.tracing import Tracer
from authoring.oracle.samples import Sample

Target = tuple[Boundary, int]
"""A boundary, and the gap to reach: on it, or one to either side."""

_GOALS = (0, 1, -1)
_KEPT_STARTS = 30
_KEPT_HITS = 10
_NEIGHBOURS = 6
_CONTESTANTS = 6
_MOST_TRACES = 3000


class Explorer:
    def __init__(self, space: Space, tracer: Tracer, starts: Iterable[Sample]) -> None:
        self.space, self.tracer, self.random, self.budget = space, tracer, space.random, space.budget
        self.corpus: list[Sample] = []
        """Each input that was the first to do something."""
        self.hits: dict[Target, list[Sample]] = {}
        self._covered = 0
        self._traces: dict[Sample, Trace] = {}
        self._boundaries: list[Boundary] = []
        self._reaching: dict[Boundary, list[Sample]] = {}
        self._climbs: Counter[Target] = Counter()
        self._slopes: dict[Boundary, dict[Knob, float]] = {}
        self._mismatches: list[tuple[Sample, str, str]] = []
        self._favourites: dict[int, list[Sample]] = {}
        self._starts = list(starts)
        for sample in self._starts:
            self.trace(sample)

    def trace(self, sample: Sample) -> Trace:
        if sample not in self._traces:
            if len(self._traces) > _MOST_TRACES:
                self._traces.clear()
            self._traces[sample] = trace = self.tracer.trace(sample)
            if not sample.doubt:
                self._learn(sample, trace)
        return self._traces[sample]

    def _learn(self, sample: Sample, trace: Trace) -> None:
        if trace.features & ~self._covered:
            self._covered |= trace.features
            self.corpus.append(sample)
            self._mismatches += [(sample, *pair) for pair in dict.fromkeys(trace.mismatches)]
        renews = self.random.random() < tuning.RENEW
        for boundary, gap in trace.gaps.items():
            if boundary not in self._reaching:
                self._boundaries.append(boundary)
            self._keep(self._reaching.setdefault(boundary, []), sample, _KEPT_STARTS, renews)
            if gap in _GOALS:
                self._keep(self.hits.setdefault((boundary, int(gap)), []), sample, _KEPT_HITS, renews)

    def _keep(self, kept: list[Sample], sample: Sample, most: int, renews: bool = True) -> None:
        if len(kept) < most:
            kept.append(sample)
        elif renews:
            kept[self.random.randrange(most)] = sample

    def favour(self, sample: Sample) -> None:
        """Look around this input more often. Runs of each length get an equal share, however rare."""
        self._keep(self._favourites.setdefault((sample.steps**4).bit_length(), []), sample, _KEPT_HITS)

    def climb(self, start: Sample, target: Target) -> Climb:
        def gap_of(sample: Sample) -> float | None:
            gap = self.trace(sample).gaps.get(target[0])
            return None if gap is None else gap - target[1]

        return Climb(self.space, start, gap_of, self._slopes.setdefault(target[0], {}))

    def inputs(self, tries: float) -> Iterator[Sample]:
        """New inputs, until the tries are spent. Some repeat."""
        allowance, climbs = self.budget.allow(tries), self.budget.uses("climbing")
        while allowance.lasts():
            is_climb = climbs and self._boundaries and self.random.random() < tuning.CLIMB
            for sample in self._towards_a_boundary() if is_climb else self._around(self._parent()):
                yield sample
                if not allowance.lasts():
                    return

    def near(self, boundaries: Sequence[Boundary], starts: Sequence[Sample], tries: float) -> Iterator[Sample]:
        """From some inputs, move to each of some boundaries in turn, and look around."""
        allowance = self.budget.allow(tries)
        known = [each for each in boundaries if each in self._reaching and self.budget.uses("climbing")]
        # Landing on a boundary matters more than landing beside it.
        targets = [(boundary, goal) for boundary in known for goal in (0, *_GOALS)]
        moves: list[Target | None] = [*targets, *[None] * (1 + len(targets) // 3)]
        for target in cycle(self.random.sample(moves, len(moves))):
            start = self.random.choice(starts)
            if target:
                options = self.random.sample(starts, len(starts))
                start = next((each for each in options if target[0] in self.trace(each).gaps), start)
            for sample in self._climb_and_look(start, target, 1) if target else self._around(start):
                yield sample
                if not allowance.lasts():
                    return
            if not allowance.lasts():
                return

    def _parent(self) -> Sample:
        random = self.random
        if self._favourites and random.getrandbits(1):
            return random.choice(random.choice(list(self._favourites.values())))
        on_a_boundary = self.hits.get((random.choice(self._boundaries or [0]), random.choice(_GOALS)))
        groups = [on_a_boundary or self._starts] * 2 + [self.corpus or self._starts] * 2 + [self._starts]
        return random.choice(random.choice(groups))

    def _around(self, parent: Sample, count: int = _NEIGHBOURS) -> Iterator[Sample]:
        random, space, uses = self.random, self.space, self.budget.uses
        for _ in range(count):
            if self._mismatches and random.random() < tuning.SUBSTITUTE and uses("substitution"):
                source, *texts = self._mismatches.pop(random.randrange(len(self._mismatches)))
                sample = space.substituted(source, *random.sample(texts, 2))
            elif random.random() < tuning.PLANT and uses("planting") and (values := self.trace(parent).looked_up):
                sample = space.planted(parent, random.choice(values))
            else:
                sample = space.mutated(parent, random.choice(self._starts))
            if sample:
                self.trace(sample)
                yield sample
                # A short walk reaches what one change cannot.
                parent = sample if random.random() < tuning.WALK_ON else parent

    def _towards_a_boundary(self) -> Iterator[Sample]:
        random = self.random
        disputed = [each for each in self._boundaries if each in self.tracer.disputed] if self.tracer.disputed else []
        boundaries = disputed if disputed and random.getrandbits(1) else self._boundaries
        contestants = [(random.choice(boundaries), random.choice((0, *_GOALS))) for _ in range(_CONTESTANTS)]
        target = min(contestants, key=lambda each: self._climbs[each] + len(self.hits.get(each, ())))
        self._climbs[target] += 1
        # Starting on one boundary and climbing to another finds inputs that sit on both.
        start = self._parent() if random.random() < tuning.CLIMB_FROM_ELSEWHERE else None
        if start is None or target[0] not in self.trace(start).gaps:
            start = random.choice(self._reaching[target[0]])
        return self._climb_and_look(start, target)

    def _climb_and_look(self, start: Sample, target: Target, looks: int = _NEIGHBOURS) -> Iterator[Sample]:
        if self.trace(start).gaps.get(target[0]) == target[1]:
            start = self._displaced(start, target)
        climb = self.climb(start, target)
        yield from climb
        if not climb.gap:
            yield from self._around(climb.best, looks)

    def _displaced(self, start: Sample, target: Target) -> Sample:
        """The input pushed off a boundary, so that climbing back reaches another point on it."""
        random, knobs = self.random, knobs_of(self.space.genes(start))
        moving = [each for each in knobs if each in self._slopes.get(target[0], ())]
        for knob in random.sample(moving or knobs, min(len(moving or knobs), _NEIGHBOURS // 2)):
            moved = self.space.turned(start, knob, random.choice((1, -1)) * tuning.DISPLACE ** random.random())
            if moved and self.trace(moved).gaps.get(target[0], target[1]) != target[1]:
                return moved
        return start
