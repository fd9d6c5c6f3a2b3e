"""Find a failed fix: a change that someone would try on the broken code, which fixes some inputs and is still wrong."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from authoring.generation.drafting.absurdities import new_absurdities, unused_variables
from authoring.generation.drafting.bench import Bench, Version
from authoring.generation.drafting.differences import changed_words, rough_words
from authoring.generation.drafting.leaks import holds_repair
from authoring.generation.drafting.members import differing, is_valid
from authoring.generation.drafting.overlay import changes
from authoring.generation.drafting.workarounds import Workarounds
from authoring.mutation.mutants import Mutant, written_mutants
from authoring.oracle.outcome import Stop
from authoring.oracle.samples import Sample, in_order
from authoring.source.diffs import extent
from authoring.source.text import Splice, overlap, spliced

GOOD_MERIT = 3

_MOST_TRIED = 50
_FEWEST_FAILURES, _MOST_FAILURES, _FIRST_LOOK = 12, 40, 10
_MOST_RESTORED_WORDS, _MOST_TAKEN_OUT, _MOST_PARTS, _NEAR_LINES = 40, 2, 6, 4


class Kind(NamedTuple):
    name: str
    appeal: float
    """How readily a person tries it."""
    least_fixed: float
    """The share of the failures that it must fix, or it fixes them by luck."""
    most_spoiled: float
    """The share of all inputs that it may break, before whoever tried it would have seen that at once."""


HALF_MEASURE = Kind("half measure", 4, 0, 0)
"""It puts back a part of what is lost, or fixes one of the places that are wrong."""
NEAR_MISS = Kind("near miss", 3.5, 0.3, 0.12)
"""It writes what is missing, with the wrong limit, rounding or function."""
WRONG_CHOICE = Kind("wrong choice", 3, 0.3, 0.04)
"""It finds the wrong operator or function, and picks another that is better but not right."""
GUARD = Kind("guard", 2.8, 0, 0)
"""It handles the edge on which the failure was seen."""
WORKAROUND = Kind("workaround", 2.8, 0.25, 0)
"""It treats the symptom and leaves the fault."""
POOR = Kind("poor", 0, 0, 0.3)
"""A purposeful change that overshoots, blames the wrong place or does little good."""
ANY = Kind("any", -3, 0, 1)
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
    crashes: bool
    """Whether it raises an exception that the broken code didn't."""


class Attempts:
    def __init__(self, bench: Bench, broken: Version) -> None:
        self._bench, self._broken = bench, broken
        self._repair = changes(broken.code, bench.reference)
        self._line = _first_line(broken.code, self._repair)
        # An attempt is known by the failures that it fixes, so there must be several, and small ones.
        small = [bench.small_example([*broken.failures], broken)]
        near = bench.near([*broken.failures, *small] if len(broken.failures) < _FEWEST_FAILURES else small)
        found = bench.failures(broken.program, [*small, *near], may_hang=True) or {}
        self._failures = broken.failures | {each: found[each] for each in found if bench.search.can_show(each)}
        self._failing = _spread(in_order(self._failures), _MOST_FAILURES)
        self._passing = [each for each in bench.samples if each not in self._failures]
        self._may_hang = any(isinstance(each, Stop) for each in broken.failures.values())
        self._tried = cache(self._try)

    def brought(self, code: str) -> Attempt | None:
        """One that somebody really made needn't look natural, but it must fix something and hold back the repair."""
        attempt = self._measured(code, ANY)
        codes = self._bench.reference, self._broken.code, code
        return attempt if attempt and attempt.fixed and not holds_repair(*differing(*codes)) else None

    def partial(self, code: str, *, must_help: bool = True) -> Attempt | None:
        """Code that has only one of the fault's mistakes."""
        return self._tried(code, HALF_MEASURE if must_help else POOR)

    def believable(self) -> Iterator[Attempt]:
        """From the best. Options are tried from the most natural, and only until one is good enough."""
        found: list[Attempt] = []
        for code, kind in [each for each in self._options if each[1].appeal > 0][:_MOST_TRIED]:
            while found and found[-1].merit >= kind.appeal - 0.5:
                yield found.pop()
            if attempt := self._tried(code, kind):
                found = sorted([attempt, *found], key=lambda each: each.merit)
        yield from reversed(found)

    def poor(self) -> Iterator[Attempt]:
        """In the fault's place: missing code written wrongly, and then other purposeful changes that help."""
        additions = [code for code, kind in self._near_misses() if kind in (HALF_MEASURE, NEAR_MISS)]
        others = [code for code, kind in self._options if code not in additions and kind not in (GUARD, WORKAROUND)]
        for codes in (additions, others):
            found = filter(None, (self._tried(each, POOR) for each in codes[:_MOST_TRIED]))
            usable = [each for each in found if not each.crashes and (each.fixed or codes is additions)]
            yield from sorted(usable, key=lambda each: (not each.fixed, -each.merit))

    def last_resorts(self, *, is_known_bug: bool = False) -> Iterator[Attempt]:
        """Changes elsewhere that may help by luck, and then other mistakes in the fault's place.

        Lest a known bug be lost, any guard or mutation will do for it, and at the very last a hard-coded answer.
        """
        code = self._broken.code
        guards = [
            spliced(code, [each]) for each in self._workarounds.guards(any_edge=is_known_bug or self._lacks_an_exit)
        ]
        treatments = (each for each, kind in self._options if kind is WORKAROUND and self._is_harmless(each))
        elsewhere = [*guards, *treatments, *self._adjustments()]
        lucky = filter(None, (self._tried(each, POOR) for each in elsewhere[:_MOST_TRIED]))
        yield from sorted((each for each in lucky if each.fixed and not each.crashes), key=lambda each: -each.merit)
        rivals = sorted(self._rewrites, key=lambda each: (not each[1].is_natural, len(each[0]) < len(code)))
        found = filter(None, (self._tried(each, ANY) for each in dict(rivals)))
        yield from (each for each in found if not each.crashes)
        if is_known_bug:
            nearest_first = sorted(written_mutants(code), key=lambda each: abs(each.line - self._line))
            splices = [*(each.splice for each in nearest_first[: 4 * _MOST_TRIED]), *self._workarounds.hard_coded()]
            yield from filter(None, (self._tried(spliced(code, [each]), ANY) for each in splices))

    @cached_property
    def _options(self) -> list[tuple[str, Kind]]:
        around = self._workarounds
        splices = [
            *((each, GUARD) for each in around.guards(any_edge=self._lacks_an_exit)),
            *((each, WORKAROUND) for each in around.treatments()),
            *((each, POOR) for each in around.overshoots()),
        ]
        options = [*self._near_misses(), *((spliced(self._broken.code, [each]), kind) for each, kind in splices)]
        best_kinds = dict(sorted(options, key=lambda each: each[1].appeal))
        return sorted(best_kinds.items(), key=lambda each: (-each[1].appeal, len(each[0])))

    @property
    def _workarounds(self) -> Workarounds:
        """It holds a tree of all the code, so it is not kept."""
        return Workarounds(self._bench, self._broken, self._line, self._failing)

    @property
    def _lacks_an_exit(self) -> bool:
        lost, _ = changed_words(self._bench.reference, self._broken.code)
        return "return" in lost or "raise" in lost

    @cached_property
    def _partial_repairs(self) -> dict[Splice, str]:
        repaired = {each: spliced(self._broken.code, [each]) for each in self._repair[:_MOST_PARTS]}
        return {each: code for each, code in repaired.items() if is_valid(code)}

    @cached_property
    def _rewrites(self) -> list[tuple[str, Mutant]]:
        """Someone finds the right place, and repairs it with a mistake of their own."""
        found = []
        for (start, end, text), repaired in self._partial_repairs.items():
            _, _, first, last = (start + each for each in extent(self._broken.code[start:end], text))
            first += len(repaired[first:last]) - len(repaired[first:last].lstrip())
            lines = range(repaired.count("\n", 0, first) + 1, repaired.count("\n", 0, last) + 2)
            for mutant in written_mutants(repaired, lines) if len(rough_words(text)) <= _MOST_RESTORED_WORDS else ():
                if _touches(repaired, mutant.splice, first, last):
                    found.append((mutant.apply(repaired), mutant))
        return found

    def _near_misses(self) -> Iterator[tuple[str, Kind]]:
        broken = self._broken.code
        if not any(changed_words(broken, self._bench.reference)):
            return  # what is only in the wrong order can't be put half right
        if len(self._partial_repairs) > 1:
            yield from ((code, HALF_MEASURE) for code in self._partial_repairs.values())
        right_numbers = _numbers(self._bench.reference)
        for code, mutant in self._rewrites:
            (taken_out, added), operator = changed_words(broken, code), mutant.operator
            if not (added and mutant.is_natural and taken_out.total() <= _MOST_TAKEN_OUT):
                continue
            if operator.is_tuning and _numbers(code) != right_numbers:
                yield code, POOR  # whoever finds the place knows the number too, or at least doesn't make one up
            elif operator.is_tuning:
                yield code, WRONG_CHOICE if taken_out else NEAR_MISS
            elif operator.is_partial and not any(word[0].isalnum() for word in taken_out):
                yield code, HALF_MEASURE  # nobody trades a case that works for the one that doesn't

    def _adjustments(self) -> Iterator[str]:
        """Someone blames another part of the faulty line, or tunes a limit or a call near it."""
        code = self._broken.code
        for mutant in written_mutants(code, range(self._line - _NEAR_LINES, self._line + _NEAR_LINES + 1)):
            is_in_its_line = mutant.line == self._line and mutant.is_expression and not mutant.operator.is_partial
            if mutant.is_natural and (mutant.operator.is_tuning or is_in_its_line):
                yield mutant.apply(code)

    def _try(self, code: str, kind: Kind) -> Attempt | None:
        attempt = self._measured(code, kind)
        if not attempt or (kind.appeal > 0 and not attempt.fixed):
            return None
        if kind in (GUARD, WORKAROUND) and not self._is_harmless(code):
            return None
        if not attempt.fixed and changed_words(self._broken.code, code)[1].keys() <= {"pass"}:
            return None  # it only deletes code, and to no end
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
        if len(fixed) < kind.least_fixed * len(failing):
            return None
        if (broke := bench.failures(program, self._passing, most=kind.most_spoiled * len(bench.samples))) is None:
            return None
        unfixed, spoiled = ([s for s in found if bench.is_plain_to_see(s, found[s])] for found in (left, broke))
        if not (unfixed or (spoiled and fixed)):
            return None
        if kind is WRONG_CHOICE and len(spoiled) >= len(fixed) / len(failing) * len(self._broken.failures):
            return None
        merit = kind.appeal - max(0, 1 - 3 * len(fixed) / len(failing)) - 2 * len(spoiled) / len(bench.samples)
        if any(each.is_given for each in spoiled):
            merit -= 0.5
        crashes = any(
            bench.new_exceptions(now, each.expected, bench.oracle.codec.result(old.get(each, each.outcome)))
            for each, now in (left | broke).items()
        )
        if crashes:
            merit -= 1
        return Attempt(Version(code, program, left | broke), fixed, unfixed, spoiled, kind, merit, crashes)

    def _is_harmless(self, code: str) -> bool:
        """A guard or a clamp that makes sense leaves the reference right. One around the fault can't be tried."""
        broken = self._broken.code
        both = [*changes(broken, code), *self._repair]
        program = None if overlap(both) else self._bench.load(spliced(broken, both))
        return not program or self._bench.failures(program, [*self._failing, *self._passing], most=0) is not None

    def _is_presentable(self, attempt: Attempt) -> bool:
        right, wrong, tried = differing(self._bench.reference, self._broken.code, attempt.version.code)
        is_absurd = new_absurdities(wrong, tried) or unused_variables(tried) - unused_variables(wrong)
        return not is_absurd and not holds_repair(right, wrong, tried)


def _numbers(code: str) -> list[str]:
    return sorted(re.findall(r"\b\d+\b", code))


def _first_line(code: str, repair: list[Splice]) -> int:
    """That of the first wrong code. Where lines are missing, the one before them."""
    start, end, _ = repair[0] if repair else Splice(0, 0, "")
    wrong = code[start:end]
    return code.count("\n", 0, start + (len(wrong) - len(wrong.lstrip()) if wrong.strip() else 0)) + 1


def _touches(code: str, splice: Splice, first: int, last: int) -> bool:
    start, end, _, _ = extent(code[splice.start : splice.end], splice.text)
    return splice.start + start <= last and first <= splice.start + end


def _spread(samples: list[Sample], most: int) -> list[Sample]:
    """The simplest, and some of every size."""
    simplest, rest = samples[: most // 2], samples[most // 2 :]
    return simplest + rest[:: 1 + len(rest) // (most // 2 + 1)]
