"""The proposer that needs nothing but the reference: the mutations that make the best faults, spread over it."""

import ast
import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain

from authoring.generation.drafting import candidates
from authoring.generation.drafting.attempts import GOOD_MERIT, Attempt
from authoring.generation.drafting.bench import Version
from authoring.generation.drafting.candidates import Candidate
from authoring.generation.drafting.overlay import laid_over
from authoring.generation.drafting.proposals import Draft, Proposal, Request
from authoring.generation.drafting.validation import Refused, Validator
from authoring.source.stripping import is_bare_string, stripped
from authoring.source.text import Definition, Import, parse

_TRIES_PER_FAULT = 2200
_TRIES_FOR_THE_FEWEST = 12_000
_TEN_LINES, _FEW_STATEMENTS = 10, 3
_MOST_PAIRED = 12
_FOR_MERIT = 2
# What each earlier fault that shares a trait takes from a candidate's appeal.
_REPEATS = {"mistake": 2, "line": 2, "operator": 1.5, "failures": 2, "attempt": 0.3, "two mistakes": 2, "region": 0.7}
# A candidate that leads nowhere counts as this much of a fault, so that the search turns to other kinds and places.
_DEAD_END = 0.2

Finder = Callable[[Candidate, Version], Iterator[Attempt]]


class MutationProposer:
    def __init__(self, validator: Validator, request: Request) -> None:
        self._validator, self._bench, self._request = validator, validator.bench, request
        self._drafts: dict[Candidate, Draft] = {}
        self._fewest = max(_usual_count(self._bench.reference), request.combine)

    def drafts(self, count: int) -> list[Draft]:
        """From the best. After the first round, each only makes up the fewest that are needed."""
        request, singles = self._request, candidates.singles(self._bench)
        natural = [each for each in singles if each.is_natural]
        twins = list(candidates.twins(self._bench.reference, natural))
        fewest = min(count, self._fewest) if request.is_unattended else count
        self._search([*twins, *natural], self._believable, count, is_strict=True)
        pairs = _pairs(natural)
        self._search([*twins, *natural, *pairs], self._believable, fewest)
        self._search([*natural, *pairs], self._poor, fewest)
        if len(self._drafts) < fewest:  # an unlikely mistake is still a real one to fix
            for each in sorted(singles, key=lambda each: -each.appeal)[: 4 * _MOST_PAIRED]:
                candidates.run(self._bench, each)
            mixed = [each for each in _pairs(singles) if each.mutants[0].is_natural != each.mutants[1].is_natural]
            self._search(mixed, self._believable, fewest)
        is_long = _is_long(self._bench.reference)
        self._search(singles, self._any, fewest if is_long or request.combine or not request.is_unattended else 1)
        return list(self._drafts.values())

    def _believable(self, candidate: Candidate, broken: Version) -> Iterator[Attempt]:
        if len(candidate.mutants) > 1:
            return self._halves(candidate, broken, must_help=True)
        return self._validator.attempts_at(broken).believable()

    def _poor(self, candidate: Candidate, broken: Version) -> Iterator[Attempt]:
        """Where nobody will read the draft, one that fixes nothing is a last resort."""
        if len(candidate.mutants) > 1:
            return self._halves(candidate, broken, must_help=False)
        found = self._validator.attempts_at(broken).poor()
        return (each for each in found if each.fixed or not self._request.is_unattended)

    def _any(self, candidate: Candidate, broken: Version) -> Iterator[Attempt]:
        attempts = self._validator.attempts_at(broken)
        return chain(attempts.believable(), attempts.poor(), attempts.last_resorts())

    def _halves(self, candidate: Candidate, broken: Version, *, must_help: bool) -> Iterator[Attempt]:
        """The mistake that shows more often is the one that gets fixed."""
        attempts, reference = self._validator.attempts_at(broken), self._bench.reference
        found = (attempts.partial(each.apply(reference), must_help=must_help) for each in candidate.mutants)
        return iter(sorted(filter(None, found), key=lambda each: -len(each.fixed)))

    def _search(self, among: Iterable[Candidate], find: Finder, goal: int, *, is_strict: bool = False) -> None:
        """Best first: a candidate is run, and then its attempt is sought, only once it leads the rest."""
        search, used = self._bench.search, defaultdict[tuple[str, object], float](float)
        effort = (goal - len(self._drafts) + 1) * (1 if self._request.is_unattended else 3)
        allowance = search.budget.allow(_TRIES_PER_FAULT * effort * search.size)
        for_the_fewest = search.budget.allow(_TRIES_FOR_THE_FEWEST * search.size)
        attempts: dict[Candidate, Attempt] = {}

        def use(candidate: Candidate, share: float) -> None:
            for trait in candidate.traits:
                used[trait] += share

        def appeal(candidate: Candidate) -> float:
            merit = attempts[candidate].merit if candidate in attempts else GOOD_MERIT
            repeats = sum(
                _REPEATS[trait[0]] * used[trait] for trait in sorted(candidate.traits, key=lambda each: each[0])
            )
            return round(candidate.appeal + _FOR_MERIT * min(0, merit - GOOD_MERIT) - repeats, 6)

        for each in self._drafts:
            use(each, 1)
        left = [each for each in among if each not in self._drafts and len(self._drafts) < goal]
        waiting = sorted((-appeal(each), search.random.random(), at) for at, each in enumerate(left))
        while waiting and len(self._drafts) < goal:
            rank, lot, at = heapq.heappop(waiting)
            candidate = left[at]
            if -rank <= appeal(candidate):
                if candidate in attempts:
                    use(candidate, 1 if self._propose(candidate, find) else _DEAD_END)
                    continue
                if not (allowance.lasts() or (len(self._drafts) < self._fewest and for_the_fewest.lasts())):
                    continue
                if not candidate.has_run:
                    candidates.run(self._bench, candidate)
                elif attempt := self._first_attempt(candidate, find, is_strict):
                    attempts[candidate] = attempt
                    candidate.traits.add(("attempt", attempt.kind))
                else:
                    use(candidate, _DEAD_END)
                    continue
            heapq.heappush(waiting, (-appeal(candidate), lot, at))

    def _first_attempt(self, candidate: Candidate, find: Finder, is_strict: bool) -> Attempt | None:
        broken = candidate.broken
        if not broken or (is_strict and candidate.is_glaring) or not self._validator.is_new(broken):
            return None
        # The mutant's own text has the quotes and brackets of `ast.unparse`.
        if (code := laid_over(self._bench.reference, broken.code)) != broken.code:
            broken = candidate.broken = Version(code, broken.program, broken.failures)
        return next(find(candidate, broken), None) if self._validator.clues(broken).is_enough else None

    def _propose(self, candidate: Candidate, find: Finder) -> bool:
        broken = candidate.broken
        assert broken
        with suppress(Refused):
            made = find(candidate, broken)
            self._drafts[candidate] = self._validator.finish(Proposal(broken.code), broken, candidate.mutants, made)
        return candidate in self._drafts


def _is_long(code: str) -> bool:
    return stripped(code).count("\n") >= _TEN_LINES


def _usual_count(code: str) -> int:
    """How many faults to make up if there are too few good ones."""
    statements = [each for each in ast.walk(parse(code)) if isinstance(each, ast.stmt)]
    steps = sum(not (isinstance(each, Definition | Import) or is_bare_string(each)) for each in statements)
    return 3 if steps >= _FEW_STATEMENTS or _is_long(code) else 2


def _pairs(singles: list[Candidate]) -> list[Candidate]:
    sound = sorted((each for each in singles if each.broken), key=lambda each: -each.appeal)
    return list(candidates.pairs(sound[:_MOST_PAIRED]))
