"""The proposer that needs nothing but the reference: the mutations that make the best faults, spread over it."""

import ast
import heapq
import re
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass

from authoring.generation.drafting.absurdities import new_absurdities, unused_variables
from authoring.generation.drafting.attempts import FAIR_MERIT, GOOD_MERIT, LITTLE_GOOD, Attempt
from authoring.generation.drafting.bench import Version
from authoring.generation.drafting.differences import differing
from authoring.generation.drafting.overlay import laid_over
from authoring.generation.drafting.proposals import Draft, Proposal, Request
from authoring.generation.drafting.validation import Refused, Validator
from authoring.mutation.mutants import Mutant, written_mutants
from authoring.oracle.samples import Sample
from authoring.source.pieces import shared_source
from authoring.source.stripping import is_bare_string
from authoring.source.text import overlap, spliced

_TRIES_PER_FAULT = 2200
_TRIES_FOR_THE_FIRST = 20_000
_UNNATURAL, _ALWAYS_WRONG = -6, -60
_TEN_LINES, _ITS_FAULTS = 10, 3
_MOST_PLACES, _HABIT = 3, 4
_USUAL_FAILING_SHARE, _MOST_FAILING = 0.5, 0.9
_FOR_MERIT = 2
_REGIONS = 8
# Code that raises one of these has never been run, unless what it lacks is a guard.
_ILL_TYPED = {"TypeError", "AttributeError", "NameError", "UnboundLocalError"}
# What each earlier fault that shares a trait takes from a mutation's appeal.
_REPEATS = {"line": 2, "operator": 1.5, "failing": 2, "attempt": 0.3, "places": 2, "region": 0.7}
# A mutation without a good attempt counts as this much of a fault, so that the search turns to other kinds and places.
_DEAD_END = 0.25


@dataclass
class _Candidate:
    mutants: list[Mutant]
    """More than one if the same mistake is made in several places."""
    appeal: float
    """It starts as the most that the mutation could have, and falls as more is known."""
    traits: dict[str, object]
    is_natural: bool
    broken: Version | None = None
    attempt: Attempt | None = None
    needs_a_last_resort: bool = False


class MutationProposer:
    """A best-first search that runs a mutation, and then seeks its attempt, only once it leads the rest."""

    def __init__(self, validator: Validator, request: Request) -> None:
        self._validator, self._bench, self._request = validator, validator.bench, request
        self._used: defaultdict[tuple[str, object], float] = defaultdict(float)
        self._drafts: list[Draft] = []
        statements = [
            each for each in ast.walk(shared_source(self._bench.reference).tree) if isinstance(each, ast.stmt)
        ]
        is_long = len({each.lineno for each in statements if not is_bare_string(each)}) >= _TEN_LINES
        self._fewest = max(_ITS_FAULTS if is_long else 1, request.combine)

    def drafts(self, count: int) -> list[Draft]:
        """From the best."""
        search, request, lines = self._bench.search, self._request, self._bench.reference.count("\n") + 1
        effort = (count + 1) * (1 if request.is_unattended else 3)
        allowance = search.budget.allow(_TRIES_PER_FAULT * effort * search.size)
        first = search.budget.allow(_TRIES_FOR_THE_FIRST * search.size)
        waiting: list[tuple[float, float, _Candidate]] = []
        for group in _groups(self._bench.reference):
            mutant = group[0]
            appeal = mutant.operator.likelihood + (0 if mutant.is_natural else _UNNATURAL)
            traits = {"line": mutant.line, "operator": mutant.operator, "region": mutant.line * _REGIONS // lines}
            if len(group) > 1:
                traits["places"] = True
            if self._bench.reaching(mutant.line):
                waiting.append((-appeal, search.random.random(), _Candidate(group, appeal, traits, mutant.is_natural)))
        heapq.heapify(waiting)
        while waiting and len(self._drafts) < count:
            rank, lot, candidate = heapq.heappop(waiting)
            if not self._is_worth_it(candidate):
                continue
            if -rank <= self._appeal(candidate):
                if candidate.attempt:
                    self._propose(candidate)
                    continue
                is_last_step = candidate.needs_a_last_resort
                may_go_on = is_last_step or allowance.lasts() or (not self._drafts and first.lasts())
                if not (may_go_on and (self._attempt if candidate.broken else self._run)(candidate)):
                    continue
            heapq.heappush(waiting, (-self._appeal(candidate), lot, candidate))
        return self._drafts

    @property
    def _lacks_faults(self) -> bool:
        return len(self._drafts) < self._fewest

    def _is_worth_it(self, candidate: _Candidate) -> bool:
        """Poor faults only make up the fewest. A person who picks among them may see more, but none that is absurd."""
        if self._drafts and candidate.appeal < _ALWAYS_WRONG / 2:
            return False
        has_a_fair_attempt = (
            candidate.attempt.merit >= FAIR_MERIT if candidate.attempt else not candidate.needs_a_last_resort
        )
        return self._lacks_faults or (has_a_fair_attempt and (candidate.is_natural or not self._request.is_unattended))

    def _propose(self, candidate: _Candidate) -> None:
        assert candidate.broken
        with suppress(Refused):
            self._drafts.append(
                self._validator.finish(Proposal(candidate.broken.code), candidate.broken, candidate.mutants)
            )
            self._use(candidate, 1)

    def _use(self, candidate: _Candidate, share: float) -> None:
        for trait in candidate.traits.items():
            self._used[trait] += share

    def _appeal(self, candidate: _Candidate) -> float:
        return candidate.appeal - sum(_REPEATS[trait[0]] * self._used[trait] for trait in candidate.traits.items())

    def _run(self, candidate: _Candidate) -> bool:
        """A good fault is right most of the time, fails quietly, and does so on ordinary inputs."""
        bench = self._bench
        broken = bench.run(spliced(bench.reference, [each.splice for each in candidate.mutants]))
        if not (broken and (failures := broken.failures)):
            return False
        shown = [each for each in failures if bench.is_plain_to_see(each, failures[each]) and self._is_promised(each)]
        right, wrong = differing(bench.reference, broken.code)
        if 2 * len(shown) < len(failures) or new_absurdities(right, wrong):
            return False
        share, crashes = bench.share(broken), [name for each in shown for name in self._crashes(broken, each)[:1]]
        always_crashes = len(crashes) >= len(bench.reaching(candidate.mutants[0].line))
        if not _ILL_TYPED.isdisjoint(crashes) and (always_crashes or len(wrong) >= len(right)):
            return False
        if share > _MOST_FAILING and candidate.is_natural:  # the first test would have shown it
            candidate.appeal, candidate.is_natural = candidate.appeal + _UNNATURAL / 2, False
        if share == 1 or len({failures.get(each, each.outcome) for each in bench.samples}) == 1:
            candidate.appeal += _ALWAYS_WRONG
        if bench.ordinary.isdisjoint(shown):
            candidate.appeal -= 2
        if unused_variables(wrong) - unused_variables(right):
            candidate.appeal -= 3
        candidate.appeal -= 6 * max(0, share - _USUAL_FAILING_SHARE)
        candidate.appeal -= 4 * len(crashes) / len(shown) * min(1, 0.5 + 2 * share)
        candidate.traits["failing"], candidate.broken = frozenset(failures), broken
        return True

    def _is_promised(self, sample: Sample) -> bool:
        """A reader can know of an exception only if the contract or an example tells of it."""
        convention = self._bench.oracle.convention
        if not convention.is_reserved(sample.expected):
            return True
        raised = convention.unobserved(sample.expected)
        in_examples = any(convention.unobserved(each.expected) == raised for each in self._bench.examples)
        return in_examples or raised.removeprefix("raised ") in self._bench.mechanism.contract

    def _crashes(self, broken: Version, sample: Sample) -> list[str]:
        results = self._bench.oracle.codec.result(broken.failures[sample]), sample.expected
        raised, expected = (Counter(re.findall(r"raised (\w+)", str(each))) for each in results)
        return list(raised - expected)

    def _attempt(self, candidate: _Candidate) -> bool:
        broken = candidate.broken
        if not (broken and self._validator.is_new(broken)):
            return False
        if candidate.needs_a_last_resort:
            attempt, assumed = next(self._validator.attempts_at(broken).last_resorts(), None), LITTLE_GOOD.appeal
        else:
            broken = Version(laid_over(self._bench.reference, broken.code), broken.program, broken.failures)
            if not self._validator.clues(broken).is_enough:
                return False
            attempt, assumed = next(self._validator.attempts_at(broken).best_first(), None), GOOD_MERIT
        if not attempt or attempt.merit < FAIR_MERIT:
            self._use(candidate, _DEAD_END)
        candidate.appeal += _FOR_MERIT * min(0, (attempt.merit if attempt else LITTLE_GOOD.appeal) - assumed)
        if attempt:
            candidate.traits["attempt"] = attempt.kind
        may_go_on = bool(attempt) or not candidate.needs_a_last_resort
        candidate.broken, candidate.attempt, candidate.needs_a_last_resort = broken, attempt, not attempt
        return may_go_on


def _groups(code: str) -> list[list[Mutant]]:
    """Each mutant alone, and those that make the same mistake together. A fix often reaches just one such place."""
    mutants, alike = written_mutants(code), defaultdict(list)
    for mutant in (each for each in mutants if each.is_natural and each.operator.likelihood >= _HABIT):
        old, new = (re.findall(r"\w+|\S", each) for each in (code[slice(*mutant.splice[:2])], mutant.splice.text))
        lost, added = Counter(old) - Counter(new), Counter(new) - Counter(old)
        if lost or added:
            alike[mutant.operator, *(tuple(sorted(each.items())) for each in (lost, added))].append(mutant)
    twins = [each for each in alike.values() if 1 < len(each) <= _MOST_PLACES and not overlap(m.splice for m in each)]
    return [*twins, *([each] for each in mutants)]
