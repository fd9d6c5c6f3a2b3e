"""Find a failed fix: a change that someone would try on the broken code, which mends some inputs and not all."""

from collections.abc import Iterator
from dataclasses import dataclass

from authoring.drafting.absurdities import new_absurdities, unused_variables
from authoring.drafting.differences import differing
from authoring.drafting.edit_finding import difference
from authoring.drafting.leaks import holds_repair
from authoring.drafting.remedies import HARD_CODED, Remedies
from authoring.drafting.tweaks import Option, near_misses, tweaks
from authoring.drafting.versions import Bench, Broken, Failures, Version, by_simplicity
from authoring.execution.lab import Program
from authoring.execution.outcome import Raised
from authoring.execution.samples import Sample
from authoring.source.text import Splice

GOOD_MERIT = 3

_MOST_TRIED = 70
_FEWEST_FAILURES, _MOST_FAILURES, _FIRST_LOOK = 12, 40, 10
_MOST_SPOILED = 0.25
_FOR_MENDING = 2
# Of the results that a change alters, it must mend this share, or it mends them by luck. People try less sure
# changes at the slip itself.
_PRECISION_AT_THE_SLIP, _PRECISION_ELSEWHERE, _GOOD_PRECISION = 0.3, 0.5, 0.75


@dataclass(frozen=True)
class Attempt:
    version: Version
    program: Program
    failures: Failures
    mended: list[Sample]
    unmended: list[Sample]
    doing: str
    """What it does, if quoting the change would not say that well."""
    merit: float


class Attempts:
    def __init__(self, bench: Bench, broken: Broken) -> None:
        self.bench, self.broken = bench, broken
        # An attempt is known by the failures that it mends, so there must be several.
        near = bench.near([*broken.failures]) if len(broken.failures) < _FEWEST_FAILURES else []
        found = bench.failures(broken.program, near) or {}
        self.failures = broken.failures | {each: found[each] for each in found if bench.search.can_show(each)}
        self.failing = _spread(by_simplicity(self.failures), _MOST_FAILURES)
        self.passing = [each for each in bench.samples if each not in self.failures]

    def best_first(self, *, may_hard_code: bool = False) -> Iterator[Attempt]:
        """Options are tried from the most natural, and only until one is good enough."""
        found: list[Attempt] = []
        for index, option in enumerate(self._options()):
            while found and found[-1].merit >= min(GOOD_MERIT + 1, option.appeal + _FOR_MENDING / 2):
                yield found.pop()
            if (index < _MOST_TRIED if option.appeal > HARD_CODED else may_hard_code) and (
                attempt := self._tried(option)
            ):
                found = sorted([attempt, *found], key=lambda each: each.merit)
        yield from reversed(found)

    def _options(self) -> list[Option]:
        bench, broken = self.bench, self.broken
        options = [*tweaks(bench.reference, broken), *near_misses(bench.reference, broken)]
        remedies = Remedies(bench, broken, {each: self.failures[each] for each in by_simplicity(self.failures)}).all()
        options += [Option(each.appeal, broken.version.changed(each.splice), remedy=each) for each in remedies]
        distinct = {each.version.text: each for each in sorted(options, key=lambda each: each.appeal)}
        return sorted(distinct.values(), key=lambda each: (-each.appeal, len(each.version.text)))

    def _tried(self, option: Option) -> Attempt | None:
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
        least = _PRECISION_AT_THE_SLIP if option.is_at_the_slip else _PRECISION_ELSEWHERE
        if not (mended and unmended) or len(mended) < least * altered:
            return None
        # Whoever tried it would have seen at once if it did more harm than good. A guard or a clamp may do none.
        stands_for = len(old) / len(self.failing)
        most = 0 if remedy else min((len(mended) / least - altered) * stands_for, _MOST_SPOILED * len(self.passing))
        spoiled = bench.failures(program, self.passing, most=most)
        if spoiled is None or not self._is_presentable(option.version):
            return None
        if remedy and not self._is_harmless(remedy.splice, mended):
            return None
        precision = len(mended) / (altered + len(spoiled) / stands_for)
        merit = (
            option.appeal
            + _FOR_MENDING * min(1, 2 * len(mended) / len(self.failing))
            - 2 * (1 - precision)
            - 2.5 * (precision < _GOOD_PRECISION and not option.is_at_the_slip)
            - 2 * any(each.is_given for each in spoiled)
            - 2 * any(isinstance(each, Raised) for each in spoiled.values())
        )
        return Attempt(option.version, program, left | spoiled, mended, unmended, remedy.doing if remedy else "", merit)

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
        return not any(bench.fails(program, each) and bench.subject.trusts(each) for each in bench.near(mended))


def _spread(samples: list[Sample], most: int) -> list[Sample]:
    """The simplest, and some of every size."""
    simplest, rest = samples[: most // 2], samples[most // 2 :]
    return simplest + rest[:: 1 + len(rest) // (most // 2 + 1)]
