"""Find a failed fix: a change that someone would try on the broken code, which mends some inputs and is still wrong."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from authoring.generation.drafting.absurdities import new_absurdities, unused_variables
from authoring.generation.drafting.differences import differing
from authoring.generation.drafting.edit_finding import difference
from authoring.generation.drafting.leaks import holds_repair
from authoring.generation.drafting.remedies import HARD_CODED, Remedies
from authoring.generation.drafting.tweaks import Kind, Option, near_misses, nearby_limits, second_thoughts, tweaks
from authoring.generation.drafting.versions import Bench, Broken, Failures, Version, by_simplicity
from authoring.oracle.outcome import Raised
from authoring.oracle.runner import Loaded
from authoring.oracle.samples import Sample
from authoring.source.text import Splice

GOOD_MERIT = 3

_MOST_TRIED = 70
_FEWEST_FAILURES, _MOST_FAILURES, _FIRST_LOOK = 12, 40, 10
_SHRINKING = 40
_FOR_MENDING = 2
# Of the results that a change alters, the share that it must mend, or it mends them by luck. Then the share of all
# inputs that it may break, before whoever tried it would have seen that at once.
_DEMANDS = {
    Kind.REMEDY: (0.75, 0),
    Kind.GUESS: (0.5, 0.15),
    Kind.RIVAL: (0.3, 0.6),
    Kind.HALF_MEASURE: (0, 0.6),
    Kind.SECOND_THOUGHT: (0, 0.75),
}


@dataclass(frozen=True)
class Attempt:
    version: Version
    program: Loaded
    failures: Failures
    mended: list[Sample]
    unmended: list[Sample]
    spoiled: list[Sample]
    """Inputs that the broken code got right."""
    doing: str
    """What it does, if quoting the change would not say that well."""
    merit: float


class Attempts:
    def __init__(self, bench: Bench, broken: Broken) -> None:
        self.bench, self.broken = bench, broken
        # An attempt is known by the failures that it mends, so there must be several, and small ones.
        small = [self._shrunk(by_simplicity(broken.failures)[0])]
        near = bench.near([*broken.failures, *small] if len(broken.failures) < _FEWEST_FAILURES else small)
        found = bench.failures(broken.program, [*small, *near], may_hang=small) or {}
        self.failures = broken.failures | {each: found[each] for each in found if bench.search.can_show(each)}
        self.failing = _spread(by_simplicity(self.failures), _MOST_FAILURES)
        self.passing = [each for each in bench.samples if each not in self.failures]

    def _shrunk(self, start: Sample) -> Sample:
        bench, program = self.bench, self.broken.program
        return bench.search.space.shrunk(start, lambda each: bench.fails(program, each), _SHRINKING)

    def best_first(self) -> Iterator[Attempt]:
        """Options are tried from the most natural, and only until one is good enough."""
        found: list[Attempt] = []
        for option in self._options[:_MOST_TRIED]:
            while found and found[-1].merit >= min(GOOD_MERIT + 1, option.appeal + _FOR_MENDING / 2):
                yield found.pop()
            if option.appeal > HARD_CODED and (attempt := self._tried(option)):
                found = sorted([attempt, *found], key=lambda each: each.merit)
        yield from reversed(found)

    def last_resorts(self) -> Iterator[Attempt]:
        """Hard-coded answers, and then changes of the slip that may do more harm than good."""
        yield from filter(None, (self._tried(each) for each in self._options if each.appeal == HARD_CODED))
        changes = (each._replace(appeal=HARD_CODED - 3) for each in self._options if not each.remedy)
        yield from filter(None, (self._tried(each, may_harm=True) for each in changes))

    @cached_property
    def _options(self) -> list[Option]:
        bench, broken = self.bench, self.broken
        options = [
            each
            for find in (tweaks, near_misses, second_thoughts, nearby_limits)
            for each in find(bench.reference, broken)
        ]
        remedies = Remedies(bench, broken, {each: self.failures[each] for each in by_simplicity(self.failures)}).all()
        options += [Option(each.appeal, broken.version.changed(each.splice), Kind.REMEDY, each) for each in remedies]
        distinct = {each.version.text: each for each in sorted(options, key=lambda each: each.appeal)}
        return sorted(distinct.values(), key=lambda each: (-each.appeal, len(each.version.text)))

    def _tried(self, option: Option, *, may_harm: bool = False) -> Attempt | None:
        bench, old, remedy = self.bench, self.failures, option.remedy
        glimpse = self.failing if remedy and remedy.is_known_to_mend else _spread(self.failing, _FIRST_LOOK)
        if not (program := bench.load(option.version)):
            return None
        if all(bench.fails(program, sample) and not program.stops for sample in glimpse) or program.stops:
            return None
        if (left := bench.failures(program, self.failing, may_hang=old)) is None:
            return None
        mended = [each for each in self.failing if each not in left and bench.is_plain_to_see(each, old[each])]
        unmended = [each for each in left if bench.is_plain_to_see(each, left[each])]
        altered = sum(left.get(each) != old[each] for each in self.failing)
        least, most_broken = (0, 1) if may_harm else _DEMANDS[option.kind]
        if option.kind is Kind.HALF_MEASURE or (remedy and remedy.is_known_to_mend):
            altered = len(mended)
        if not mended or len(mended) < least * altered:
            return None
        broke = bench.failures(program, self.passing, most=most_broken * len(bench.samples))
        spoiled = [each for each in broke or () if bench.is_plain_to_see(each, (broke or {})[each])]
        if broke is None or not (unmended or spoiled) or not self._is_presentable(option.version):
            return None
        if remedy and not self._is_harmless(remedy.splice, mended):
            return None
        precision = len(mended) / (altered + len(spoiled) * len(self.failing) / len(old))
        merit = (
            option.appeal
            + _FOR_MENDING * min(1, 2 * len(mended) / len(self.failing))
            - 2 * (1 - precision)
            - any(each.is_given for each in spoiled)
            - 2 * any(isinstance(each, Raised) for each in broke.values())
        )
        doing = remedy.doing if remedy else ""
        return Attempt(option.version, program, left | broke, mended, unmended, spoiled, doing, merit)

    def _is_presentable(self, attempt: Version) -> bool:
        right, wrong, tried = differing(*(each.code for each in (self.bench.reference, self.broken.version, attempt)))
        is_absurd = new_absurdities(wrong, tried) or unused_variables(tried) - unused_variables(wrong)
        return not is_absurd and not holds_repair(right, wrong, tried)

    def _is_harmless(self, patch: Splice, mended: list[Sample]) -> bool:
        """A guard or a clamp that the contract justifies leaves the reference right. One on the slip can't be tried."""
        bench, reference = self.bench, self.bench.reference
        start, end, written = difference(reference.text, self.broken.version.text)
        if patch.end > start and patch.start <= start + len(written):
            return True
        shift = (end - start - len(written)) * (patch.end > start)
        program = bench.load(reference.changed(Splice(patch.start + shift, patch.end + shift, patch.text)))
        if program is None:
            return True
        if bench.failures(program, self.failing, most=0) is None:
            return False
        return not any(bench.fails(program, each) and bench.oracle.trusts(each) for each in bench.near(mended))


def _spread(samples: list[Sample], most: int) -> list[Sample]:
    """The simplest, and some of every size."""
    simplest, rest = samples[: most // 2], samples[most // 2 :]
    return simplest + rest[:: 1 + len(rest) // (most // 2 + 1)]
