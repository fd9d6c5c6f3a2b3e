"""The proposer that needs nothing but the reference: the mutations that make the best faults, spread over it."""

import heapq
import re
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain

from authoring.generation.drafting.absurdities import new_absurdities, unused_variables
from authoring.generation.drafting.attempts import ANY, GOOD_MERIT
from authoring.generation.drafting.bench import Version
from authoring.generation.drafting.differences import differing
from authoring.generation.drafting.overlay import laid_over
from authoring.generation.drafting.proposals import Draft, Proposal, Request
from authoring.generation.drafting.validation import Refused, Validator
from authoring.mutation.mutants import Mutant, written_mutants
from authoring.oracle.samples import Sample

_TRIES_PER_FAULT = 2200
_TRIES_FOR_THE_FIRST = 20_000
_UNNATURAL, _ALWAYS_WRONG = -12, -60
_POOR, _ENOUGH_FAULTS = -0.5, 4
_USUAL_FAILING_SHARE = 0.5
_REGIONS = 8
# Code that raises one of these on most inputs has never been run.
_ILL_TYPED = {"TypeError", "AttributeError", "NameError", "UnboundLocalError"}
# What each earlier fault that shares a trait takes from a mutation's appeal.
_REPEATS = {"line": 2, "operator": 1.5, "failing": 2, "attempt": 1, "region": 0.7}
# A mutation without a good attempt counts as this much of a fault, so that the search turns to other kinds and places.
_DEAD_END = 0.25


@dataclass
class _Candidate:
    mutant: Mutant
    appeal: float
    """It starts as the most that the mutation could have, and falls as more is known."""
    traits: dict[str, object]
    broken: Version | None = None


class MutationProposer:
    """A best-first search that runs a mutation, and then seeks its attempt, only once it leads the rest."""

    def __init__(self, validator: Validator, request: Request) -> None:
        self._validator, self._bench, self._request = validator, validator.bench, request
        self._used: defaultdict[tuple[str, object], float] = defaultdict(float)
        self._drafts: list[Draft] = []

    def drafts(self) -> list[Draft]:
        """From the best."""
        search, request, lines = self._bench.search, self._request, self._bench.reference.count("\n") + 1
        effort = (request.count + 1) * (1 if request.is_unattended else 3)
        allowance = search.budget.allow(_TRIES_PER_FAULT * effort * search.size)
        first = search.budget.allow(_TRIES_FOR_THE_FIRST * search.size)
        waiting: list[tuple[float, float, _Candidate]] = []
        for mutant in written_mutants(self._bench.reference):
            appeal = mutant.operator.likelihood + (0 if mutant.is_natural else _UNNATURAL)
            traits = {"line": mutant.line, "operator": mutant.operator, "region": mutant.line * _REGIONS // lines}
            waiting.append((-appeal, search.random.random(), _Candidate(mutant, appeal, traits)))
        heapq.heapify(waiting)
        while waiting and len(self._drafts) < request.count:
            rank, lot, candidate = heapq.heappop(waiting)
            if not self._is_worth_it(candidate):
                continue
            if -rank <= self._appeal(candidate):
                if "attempt" in candidate.traits:
                    self._propose(candidate)
                    continue
                may_go_on = allowance.lasts() or (not self._drafts and first.lasts())
                if not (may_go_on and (self._attempt if candidate.broken else self._run)(candidate)):
                    continue
            heapq.heappush(waiting, (-self._appeal(candidate), lot, candidate))
        return self._drafts

    @property
    def _lacks_faults(self) -> bool:
        return len(self._drafts) < max(1, self._request.combine)

    def _is_worth_it(self, candidate: _Candidate) -> bool:
        request, taken = self._request, len(self._drafts)
        if self._lacks_faults or candidate.traits.get("attempt") is ANY:
            return self._lacks_faults
        if request.is_unattended:
            return candidate.mutant.is_natural and candidate.appeal >= (_POOR if taken >= _ENOUGH_FAULTS else -30)
        return candidate.appeal > _ALWAYS_WRONG / 2

    def _propose(self, candidate: _Candidate) -> None:
        assert candidate.broken
        with suppress(Refused):
            self._drafts.append(self._validator.finish(Proposal(candidate.broken.code), candidate.broken))
            self._use(candidate, 1)

    def _use(self, candidate: _Candidate, share: float) -> None:
        for trait in candidate.traits.items():
            self._used[trait] += share

    def _appeal(self, candidate: _Candidate) -> float:
        return candidate.appeal - sum(_REPEATS[trait[0]] * self._used[trait] for trait in candidate.traits.items())

    def _run(self, candidate: _Candidate) -> bool:
        """A good fault is right most of the time, fails quietly, and does so on ordinary inputs."""
        bench = self._bench
        broken = bench.run(candidate.mutant.apply(bench.reference))
        if not (broken and (failures := broken.failures)):
            return False
        shown = [each for each in failures if bench.is_plain_to_see(each, failures[each]) and self._is_promised(each)]
        right, wrong = differing(bench.reference, broken.code)
        if 2 * len(shown) < len(failures) or new_absurdities(right, wrong):
            return False
        share, crashes = bench.share(broken), [name for each in shown for name in self._crashes(broken, each)[:1]]
        if not _ILL_TYPED.isdisjoint(crashes) and len(wrong) >= len(right):  # a lost guard may raise them too
            return False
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
        candidate.broken = Version(laid_over(self._bench.reference, broken.code), broken.program, broken.failures)
        attempts = self._validator.attempts_at(candidate.broken)
        attempt = next(chain(attempts.best_first(), attempts.last_resorts() if self._lacks_faults else ()), None)
        if attempt:
            candidate.traits["attempt"] = attempt.kind
            candidate.appeal += min(0, attempt.merit - GOOD_MERIT)
        if not attempt or attempt.merit < 0:
            self._use(candidate, _DEAD_END)
        return bool(attempt)
