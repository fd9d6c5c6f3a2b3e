"""Find a failed fix: a change that someone would try on the broken code, which fixes some inputs and is still wrong."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from math import inf
from typing import NamedTuple

from authoring.generation.drafting.absurdities import new_absurdities, unused_variables
from authoring.generation.drafting.bench import Bench, Version
from authoring.generation.drafting.differences import contrast, differing, tokens, words
from authoring.generation.drafting.leaks import holds_repair
from authoring.generation.drafting.overlay import changes
from authoring.generation.drafting.workarounds import Workarounds
from authoring.mutation.mutants import Mutant, written_mutants
from authoring.oracle.outcome import Raised, Stop
from authoring.oracle.samples import Sample, in_order
from authoring.source.diffs import extent
from authoring.source.pieces import compile_error
from authoring.source.text import Splice, overlap, spliced

GOOD_MERIT, FAIR_MERIT = 3, 1.5

_MOST_TRIED = 70
_FEWEST_FAILURES, _MOST_FAILURES, _FIRST_LOOK = 12, 40, 10
_MOST_RESTORED_TOKENS, _MOST_PARTS, _NEAR_LINES = 30, 6, 4


class Kind(NamedTuple):
    appeal: float
    """How readily a person tries it."""
    least_mended: float
    """The share of the failures that it must fix, or it fixes them by luck."""
    most_spoiled: float
    """The share of all inputs that it may break, before whoever tried it would have seen that at once."""


HALF_MEASURE = Kind(4, 0, 0.3)
"""It puts back a part of what is lost, or fixes one of the places that have the mistake."""
OVERSHOOT = Kind(3.5, 0.5, 0.5)
"""It finds the right place, and misses the right limit, rounding or function."""
TRADE = Kind(3, 0.3, 0.6)
"""It handles the case that was left out, in place of the one that was handled."""
WORKAROUND = Kind(3, 0, 0)
"""It treats the symptom and leaves the fault."""
COMPENSATION = Kind(2.5, 0.6, 0.25)
"""It offsets the fault at another place, which is right for many inputs."""
LITTLE_GOOD = Kind(0, 0, 0.3)
"""One of the above that fixes few inputs or none."""
ANY = Kind(-3, 0, 1)
"""A last resort, which nobody need find believable."""


@dataclass(frozen=True)
class Attempt:
    version: Version
    fixed: list[Sample]
    unfixed: list[Sample]
    spoiled: list[Sample]
    """Inputs that the broken code got right."""
    kind: Kind
    merit: float


class Attempts:
    def __init__(self, bench: Bench, broken: Version) -> None:
        self._bench, self._broken = bench, broken
        self._line = contrast(bench.reference, broken.code).new_line
        # An attempt is known by the failures that it fixes, so there must be several, and small ones.
        small = [bench.small_example([*broken.failures], broken)]
        near = bench.near([*broken.failures, *small] if len(broken.failures) < _FEWEST_FAILURES else small)
        found = bench.failures(broken.program, [*small, *near], may_hang=True) or {}
        self._failures = broken.failures | {each: found[each] for each in found if bench.search.can_show(each)}
        self._failing = _spread(in_order(self._failures), _MOST_FAILURES)
        self._passing = [each for each in bench.samples if each not in self._failures]
        self._may_hang = any(isinstance(each, Stop) for each in broken.failures.values())
        self._workarounds = Workarounds(bench, broken, self._line, self._failing)
        self._tried = cache(self._try)

    def brought(self, code: str) -> Attempt | None:
        """One that somebody really made needn't look natural, but it must fix something and hold back the repair."""
        attempt = self._measured(code, ANY)
        codes = self._bench.reference, self._broken.code, code
        return attempt if attempt and attempt.fixed and not holds_repair(*differing(*codes)) else None

    def best_first(self) -> Iterator[Attempt]:
        """Options are tried from the most natural, and only until one is good enough."""
        found: list[Attempt] = []
        for code, kind in self._options[:_MOST_TRIED]:
            while found and found[-1].merit >= kind.appeal - 0.5:
                yield found.pop()
            if attempt := self._tried(code, kind):
                found = sorted([attempt, *found], key=lambda each: each.merit)
        yield from reversed(found)

    def last_resorts(self, *, is_known_bug: bool = False) -> Iterator[Attempt]:
        """Purposeful changes that do little good, and then other mistakes in the fault's place.

        Lest a known bug be lost, any mutation will do for it, and at the very last a hard-coded answer.
        """
        code, purposeful = self._broken.code, [each for each, kind in self._options if kind is not WORKAROUND]
        found = filter(None, (self._tried(each, LITTLE_GOOD) for each in purposeful[:_MOST_TRIED]))
        yield from sorted(found, key=lambda each: (not each.fixed, -each.merit))
        rivals = sorted(self._rewrites(), key=lambda each: (not each[1].is_natural, len(each[0]) < len(code)))
        others = [each.apply(code) for each in written_mutants(code)] if is_known_bug else []
        answers = [spliced(code, [each]) for each in self._workarounds.hard_coded()] if is_known_bug else []
        yield from filter(None, (self._tried(each, ANY) for each in (*dict(rivals), *others, *answers)))

    @cached_property
    def _options(self) -> list[tuple[str, Kind]]:
        workarounds = [(spliced(self._broken.code, [each]), WORKAROUND) for each in self._workarounds.all()]
        options = sorted([*self._near_misses(), *self._adjustments(), *workarounds], key=lambda each: each[1].appeal)
        return sorted(dict(options).items(), key=lambda each: (-each[1].appeal, len(each[0])))

    @cached_property
    def _partial_repairs(self) -> list[str]:
        repair = changes(self._broken.code, self._bench.reference)[:_MOST_PARTS]
        return [code for each in repair if not compile_error(code := spliced(self._broken.code, [each]))]

    def _rewrites(self) -> Iterator[tuple[str, Mutant]]:
        """Someone finds the right place, and repairs it with a mistake of their own."""
        for repaired in self._partial_repairs:
            start, end, _, _ = extent(words(repaired), words(self._broken.code))
            first, last = _span(repaired, start, end)
            lines = range(repaired.count("\n", 0, first) + 1, repaired.count("\n", 0, last) + 2)
            for mutant in written_mutants(repaired, lines) if end - start <= _MOST_RESTORED_TOKENS else ():
                if _touches(repaired, mutant.splice, first, last) and not compile_error(mutant.apply(repaired)):
                    yield mutant.apply(repaired), mutant

    def _near_misses(self) -> Iterator[tuple[str, Kind]]:
        has = Counter(words(self._broken.code))
        for code in self._partial_repairs if len(self._partial_repairs) > 1 else ():
            # Where a step was moved, people add it in the right place and overlook the other.
            if not Counter(words(code)) < has or has != Counter(words(self._bench.reference)):
                yield code, HALF_MEASURE
        for code, mutant in self._rewrites():
            taken_out = (has - Counter(words(code))).total() if mutant.is_natural else inf
            if mutant.operator.is_partial and taken_out <= 1:
                yield code, TRADE if taken_out else HALF_MEASURE
            elif mutant.operator.is_tuning and taken_out <= 2:
                yield code, OVERSHOOT

    def _adjustments(self) -> Iterator[tuple[str, Kind]]:
        """Someone blames a limit or a call near the fault, and tunes that."""
        code = self._broken.code
        for mutant in written_mutants(code, range(self._line - _NEAR_LINES, self._line + _NEAR_LINES + 1)):
            if mutant.is_natural and mutant.operator.is_tuning:
                yield mutant.apply(code), COMPENSATION
        yield from ((spliced(code, [each]), COMPENSATION) for each in self._workarounds.offsets())
        yield from ((spliced(code, [each]), OVERSHOOT) for each in self._workarounds.overshoots())

    def _try(self, code: str, kind: Kind) -> Attempt | None:
        attempt = self._measured(code, kind)
        if not attempt or not (attempt.fixed or kind.appeal <= 0):
            return None
        if kind is WORKAROUND and not self._is_harmless(code):
            return None
        is_new = attempt.fixed or not self._bench.are_alike(attempt.version, self._broken)
        return attempt if is_new and self._is_presentable(attempt) else None

    def _measured(self, code: str, kind: Kind) -> Attempt | None:
        bench, old, failing = self._bench, self._failures, self._failing
        if not (program := bench.load(code)):
            return None
        glimpse = _spread(failing, _FIRST_LOOK)
        if kind.appeal > 0 and all(program.stops or bench.fails(program, each) for each in glimpse):
            return None
        if (left := bench.failures(program, failing, may_hang=self._may_hang or kind is ANY)) is None:
            return None
        fixed = [each for each in failing if each not in left and not bench.fails(program, each)]
        fixed = [each for each in fixed if bench.is_plain_to_see(each, old[each])]
        if len(fixed) < kind.least_mended * len(failing):
            return None
        if (broke := bench.failures(program, self._passing, most=kind.most_spoiled * len(bench.samples))) is None:
            return None
        unfixed, spoiled = ([s for s in found if bench.is_plain_to_see(s, found[s])] for found in (left, broke))
        if not (unfixed or (spoiled and fixed)):
            return None
        merit = kind.appeal - max(0, 1 - 3 * len(fixed) / len(failing)) - 2 * len(spoiled) / len(bench.samples)
        if any(each.is_given for each in spoiled):
            merit -= 0.5
        if any(isinstance(outcome, Raised) and old.get(each) != outcome for each, outcome in (left | broke).items()):
            merit -= 2
        return Attempt(Version(code, program, left | broke), fixed, unfixed, spoiled, kind, merit)

    def _is_harmless(self, code: str) -> bool:
        """A guard or a clamp that makes sense leaves the reference right. One around the fault can't be tried."""
        broken = self._broken.code
        both = [*changes(broken, code), *changes(broken, self._bench.reference)]
        program = None if overlap(both) else self._bench.load(spliced(broken, both))
        return not program or self._bench.failures(program, self._failing, most=0) is not None

    def _is_presentable(self, attempt: Attempt) -> bool:
        right, wrong, tried = differing(self._bench.reference, self._broken.code, attempt.version.code)
        is_absurd = new_absurdities(wrong, tried) or unused_variables(tried) - unused_variables(wrong)
        return not is_absurd and not holds_repair(right, wrong, tried)


def _span(code: str, start: int, end: int) -> tuple[int, int]:
    """Where some tokens are in the text."""
    first = tokens(code)[min(start, len(tokens(code)) - 1)].start
    return first, max(first, tokens(code)[end - 1].end - 1)


def _touches(code: str, splice: Splice, first: int, last: int) -> bool:
    start, end, _, _ = extent(code[splice.start : splice.end], splice.text)
    return splice.start + start <= last + 1 and first <= splice.start + end


def _spread(samples: list[Sample], most: int) -> list[Sample]:
    """The simplest, and some of every size."""
    simplest, rest = samples[: most // 2], samples[most // 2 :]
    return simplest + rest[:: 1 + len(rest) // (most // 2 + 1)]
