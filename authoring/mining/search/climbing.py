"""Turn an input's numbers until it lands on a boundary."""

from collections.abc import Callable, Iterator

from authoring.mining.inputs.knobs import Knob, knobs_of, position
from authoring.mining.inputs.space import Space
from authoring.oracle.samples import Sample

Gap = Callable[[Sample], float | None]

_ROUNDS = 5
_KNOBS_PER_ROUND = 8
_KNOWN_KNOBS = 2
_SHAKES = 6
_HALVINGS = 6
_FAR = 2**53


class Climb:
    """Measures each knob's slope and jumps by it, as Newton's method does. Iterate to see each input tried."""

    def __init__(self, space: Space, start: Sample, gap_of: Gap, known: dict[Knob, float] | None = None) -> None:
        """`known` has the slopes that earlier climbs to this boundary measured, and gains this one's."""
        self.known = {} if known is None else known
        self.space = space
        self.gap_of = gap_of
        self.best = start
        self.gap = gap_of(start) or 0
        self._last_gap: float | None = None

    def __iter__(self) -> Iterator[Sample]:
        yield from self._by_a_known_slope()
        for _ in range(_ROUNDS if self.gap else 0):
            before = self.gap
            knobs = knobs_of(self.space.genes(self.best))
            for knob in self.space.random.sample(knobs, min(len(knobs), _KNOBS_PER_ROUND)):
                if not self.gap:
                    return
                yield from self._along(knob)
            if self.gap == before:
                yield from self._shake()
            if self.gap == before and len(knobs) <= _KNOBS_PER_ROUND:
                return

    def _by_a_known_slope(self) -> Iterator[Sample]:
        knobs = [each for each in self.known if position(self.space.genes(self.best), each) is not None]
        for knob in self.space.random.sample(knobs, min(len(knobs), _KNOWN_KNOBS)):
            if self.gap and abs(jump := self.gap / self.known[knob]) < _FAR:
                yield from self._try(self.space.turned(self.best, knob, -jump))

    def _try(self, sample: Sample | None, *, keep: bool = True) -> Iterator[Sample]:
        """Without `keep`, it is only a measurement, and moves the climb only if it arrives."""
        self._last_gap = self.gap_of(sample) if sample else None
        if sample:
            if self._last_gap is not None and (abs(self._last_gap) < abs(self.gap) if keep else not self._last_gap):
                self.best, self.gap = sample, self._last_gap
            yield sample

    def _along(self, knob: Knob) -> Iterator[Sample]:
        slope = 0.0
        # Longer steps see past the flat treads of a floor division.
        for step in (1, -1, 16, -256):
            yield from self._try(self.space.turned(self.best, knob, step), keep=False)
            if not self.gap:
                return
            if self._last_gap is not None and (slope := (self._last_gap - self.gap) / step):
                break
        if not slope:
            return
        jump, before = -self.gap / slope, self.gap
        for _ in range(_HALVINGS):
            if not 0 < abs(jump) < _FAR or self.gap != before:
                return
            yield from self._try(self.space.turned(self.best, knob, jump))
            if not self.gap:
                self.known[knob] = slope
            jump = jump / 2 if abs(jump) > 1 else 0

    def _shake(self) -> Iterator[Sample]:
        """No number helps, so try other changes: a length or a count may be what is compared."""
        for _ in range(_SHAKES):
            if self.gap:
                yield from self._try(self.space.mutated(self.best, self.best))
