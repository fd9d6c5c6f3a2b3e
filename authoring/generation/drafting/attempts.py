"""Find a failed fix: a change that someone would try on the broken code, which mends some inputs and is still wrong."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from authoring.generation.drafting.absurdities import new_absurdities, unused_variables
from authoring.generation.drafting.bench import Bench, Version
from authoring.generation.drafting.differences import contrast, differing, tokens, words
from authoring.generation.drafting.leaks import holds_repair
from authoring.generation.drafting.overlay import changes, laid_over
from authoring.generation.drafting.workarounds import Workarounds
from authoring.mutation.mutants import Mutant, written_mutants
from authoring.oracle.outcome import Raised, Stop
from authoring.oracle.samples import Sample, in_order
from authoring.source.diffs import extent
from authoring.source.pieces import compile_error
from authoring.source.text import Splice, spliced

GOOD_MERIT = 3

_MOST_TRIED = 70
_FEWEST_FAILURES, _MOST_FAILURES, _FIRST_LOOK = 12, 40, 10
_FOR_MENDING = 2
_MOST_RESTORED_TOKENS, _MOST_PARTS, _NEAR_LINES = 30, 6, 4


class Kind(NamedTuple):
    appeal: float
    """How readily a person tries it."""
    least_mended: float
    """Of the results that it alters, the share that it must mend, or it mends them by luck."""
    most_spoiled: float
    """The share of all inputs that it may break, before whoever tried it would have seen that at once."""


HALF_MEASURE = Kind(3.2, 0, 0.6)
"""It puts back a part of what is lost, or all of it with a slip."""
RIVAL = Kind(3, 0.3, 0.6)
"""Another wrong choice in the fault's place."""
WORKAROUND = Kind(2.9, 0.3, 0)
"""It treats the symptom and leaves the fault."""
WRONG_PLACE = Kind(0.5, 0.5, 0.15)
"""It moves a limit near the fault."""
ANY = Kind(-4, 0, 1)


@dataclass(frozen=True)
class Attempt:
    version: Version
    mended: list[Sample]
    unmended: list[Sample]
    spoiled: list[Sample]
    """Inputs that the broken code got right."""
    kind: Kind
    merit: float


class Attempts:
    def __init__(self, bench: Bench, broken: Version) -> None:
        self._bench, self._broken = bench, broken
        self._line = contrast(bench.reference, broken.code).new_line
        # An attempt is known by the failures that it mends, so there must be several, and small ones.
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
        """One that somebody really made needn't look natural, but it must mend something and hold back the repair."""
        attempt = self._measured(code, ANY)
        codes = self._bench.reference, self._broken.code, code
        return attempt if attempt and attempt.mended and not holds_repair(*differing(*codes)) else None

    def best_first(self) -> Iterator[Attempt]:
        """Options are tried from the most natural, and only until one is good enough."""
        found: list[Attempt] = []
        for code, kind in self._options[:_MOST_TRIED]:
            while found and found[-1].merit >= min(GOOD_MERIT + 1, kind.appeal + _FOR_MENDING / 2):
                yield found.pop()
            if attempt := self._tried(code, kind):
                found = sorted([attempt, *found], key=lambda each: each.merit)
        yield from reversed(found)

    def last_resorts(self, *, may_hard_code: bool = False) -> Iterator[Attempt]:
        """Changes that do more harm than good, then any other choice in the fault's place, then hard-coded answers."""
        code = self._broken.code
        yield from filter(None, (self._tried(each, ANY) for each, _ in self._options))
        rivals = sorted(self._rewrites(), key=lambda each: (not each[1].is_natural, -len(each[0])))
        others = [each.apply(code) for each in written_mutants(code)] if may_hard_code else []
        answers = [spliced(code, [each]) for each in self._workarounds.hard_coded()] if may_hard_code else []
        for each in (*(rival for rival, _ in rivals), *others, *answers):
            attempt = self._measured(each, ANY)
            if attempt and not self._bench.are_alike(attempt.version, self._broken) and self._is_presentable(attempt):
                yield attempt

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
        for fixed in self._partial_repairs:
            start, end, _, _ = extent(words(fixed), words(self._broken.code))
            first, last = _span(fixed, start, end)
            lines = range(fixed.count("\n", 0, first) + 1, fixed.count("\n", 0, last) + 2)
            for mutant in written_mutants(fixed, lines) if end - start <= _MOST_RESTORED_TOKENS else ():
                if _touches(fixed, mutant.splice, first, last):
                    yield mutant.apply(fixed), mutant

    def _near_misses(self) -> Iterator[tuple[str, Kind]]:
        yield from ((code, HALF_MEASURE) for code in self._partial_repairs if len(self._partial_repairs) > 1)
        for code, mutant in self._rewrites():
            if mutant.is_natural and len(self._broken.code) < min(len(code), len(self._bench.reference) - 1):
                yield code, HALF_MEASURE
            elif mutant.is_natural and mutant.operator.is_tuning:
                yield code, RIVAL

    def _adjustments(self) -> Iterator[tuple[str, Kind]]:
        """Someone tunes a limit or a call of the broken code until the reported input passes."""
        code = self._broken.code
        first, last = _span(code, *extent(words(self._bench.reference), words(code))[2:])
        for mutant in written_mutants(code, range(self._line - _NEAR_LINES, self._line + _NEAR_LINES + 1)):
            if mutant.is_natural and mutant.operator.is_tuning:
                yield mutant.apply(code), RIVAL if _touches(code, mutant.splice, first, last) else WRONG_PLACE

    def _try(self, code: str, kind: Kind) -> Attempt | None:
        attempt = self._measured(code, kind)
        return attempt if attempt and attempt.mended and self._is_presentable(attempt) else None

    def _measured(self, code: str, kind: Kind) -> Attempt | None:
        bench, old, failing = self._bench, self._failures, self._failing
        if not (program := bench.load(code)):
            return None
        glimpse = _spread(failing, _FIRST_LOOK)
        if kind is not ANY and all(program.stops or bench.fails(program, each) for each in glimpse):
            return None
        if (left := bench.failures(program, failing, may_hang=self._may_hang or kind is ANY)) is None:
            return None
        mended = [each for each in failing if each not in left and not bench.fails(program, each)]
        mended = [each for each in mended if bench.is_plain_to_see(each, old[each])]
        altered = sum(left.get(each) != old[each] for each in failing) if kind.least_mended else len(mended)
        if len(mended) < kind.least_mended * altered:
            return None
        if (broke := bench.failures(program, self._passing, most=kind.most_spoiled * len(bench.samples))) is None:
            return None
        unmended, spoiled = ([s for s in found if bench.is_plain_to_see(s, found[s])] for found in (left, broke))
        if not (unmended or (spoiled and mended)):
            return None
        precision = len(mended) / max(1, altered + len(spoiled) * len(failing) / len(old))
        merit = kind.appeal + _FOR_MENDING * min(1, 2 * len(mended) / len(failing)) - 2 * (1 - precision)
        if any(each.is_given for each in spoiled):
            merit -= 1
        if any(isinstance(each, Raised) for each in broke.values()):
            merit -= 2
        version = Version(laid_over(self._broken.code, code), program, left | broke)
        return Attempt(version, mended, unmended, spoiled, kind, merit)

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
