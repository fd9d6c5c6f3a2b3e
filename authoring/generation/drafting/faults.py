"""Choose the slips that make the best faults, spread over the program."""

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from authoring.generation.drafting.absurdities import new_absurdities, unused_variables
from authoring.generation.drafting.attempts import GOOD_MERIT, Attempt, Attempts
from authoring.generation.drafting.differences import differing
from authoring.generation.drafting.drafts import Request
from authoring.generation.drafting.slips import is_odd, slips_in
from authoring.generation.drafting.versions import Bench, Broken, Failures
from authoring.mutation.mutants import Mutant
from authoring.oracle.samples import Sample

_TRIES_PER_FAULT = 2200
_TRIES_FOR_THE_FIRST = 20_000
_ODD, _ALWAYS_WRONG = 12, -60
_POOR, _ENOUGH_FAULTS = -0.5, 4
_LAST_RESORT = -15
_USUAL_FAILING_SHARE = 0.5
_REGIONS = 8
# Code that raises one of these has never been run, unless what it lacks is a guard.
_ILL_TYPED = {"TypeError", "AttributeError", "NameError", "UnboundLocalError"}
_LOST_GUARDS = {"dropped-statement", "dropped-condition", "single-branch"}
# What each earlier fault that shares a trait takes from a slip's appeal.
_REPEATS = {"line": 2, "operator": 1.5, "failing": 2, "attempt": 1.5, "region": 0.7}
# A slip without a good attempt counts as this much of a fault, so that the search turns to other kinds and places.
_DEAD_END = 0.25


@dataclass
class Candidate:
    slip: Mutant
    appeal: float
    """It starts as the most that the slip could have, and falls as more is known."""
    traits: dict[str, object]
    is_odd: bool
    broken: Broken | None = None
    attempt: Attempt | None = None
    is_last_resort: bool = False
    """Its attempt is a poor one, such as a hard-coded answer. That is only better than no fault at all."""


class Chooser:
    """A best-first search that runs a slip, and then seeks its attempt, only once it leads the rest."""

    def __init__(self, bench: Bench, request: Request) -> None:
        self.bench, self._request = bench, request
        self._used: defaultdict[tuple[str, object], float] = defaultdict(float)
        self._behaviours: list[Failures] = []
        self._taken = 0

    def avoid(self, failures: Failures | None) -> None:
        """No later fault will behave like this."""
        if failures:
            self._behaviours.append(self._on_the_bench(failures))

    def take(self, candidate: Candidate) -> None:
        self._use(candidate, 1)
        self._taken += 1
        assert candidate.broken
        self.avoid(candidate.broken.failures)

    def candidates(self) -> Iterator[Candidate]:
        """From the best, given those that have been taken."""
        bench, search = self.bench, self.bench.search
        effort = (self._request.count + 1) * (1 if self._request.is_choosy else 3)
        allowance = search.budget.allow(_TRIES_PER_FAULT * effort * search.size)
        first = search.budget.allow(_TRIES_FOR_THE_FIRST * search.size)
        lines = bench.reference.text.count("\n") + 1
        waiting = []
        for slip in slips_in(bench.reference):
            traits = {"line": slip.line, "operator": slip.operator.name, "region": slip.line * _REGIONS // lines}
            odd = is_odd(bench.reference, slip)
            candidate = Candidate(
                slip, slip.operator.likelihood - _ODD * odd - len(slip.splice.text) / 200, traits, odd
            )
            waiting.append((-candidate.appeal, search.random.random(), candidate))
        heapq.heapify(waiting)
        while waiting:
            rank, lot, candidate = heapq.heappop(waiting)
            if not self._is_worth_it(candidate):
                continue
            if -rank <= self._appeal(candidate):
                if candidate.attempt:
                    yield candidate
                    continue
                may_go_on = allowance.lasts() or (not self._taken and first.lasts())
                if not (may_go_on and (self._attempt if candidate.broken else self._run)(candidate)):
                    continue
            heapq.heappush(waiting, (-self._appeal(candidate), lot, candidate))

    @property
    def _lacks_faults(self) -> bool:
        return self._taken < max(1, self._request.combine)

    def _is_worth_it(self, candidate: Candidate) -> bool:
        if candidate.broken and self._on_the_bench(candidate.broken.failures) in self._behaviours:
            return False
        if not self._lacks_faults and (candidate.is_last_resort or (self._request.is_choosy and candidate.is_odd)):
            return False
        if self._request.is_choosy and self._taken >= max(_ENOUGH_FAULTS, self._request.combine):
            return candidate.appeal >= _POOR
        return not self._taken or candidate.appeal > _ALWAYS_WRONG / 2

    def _use(self, candidate: Candidate, share: float) -> None:
        for trait in candidate.traits.items():
            self._used[trait] += share

    def _appeal(self, candidate: Candidate) -> float:
        return candidate.appeal - sum(_REPEATS[trait[0]] * self._used[trait] for trait in candidate.traits.items())

    def _on_the_bench(self, failures: Failures) -> Failures:
        return {sample: failures[sample] for sample in self.bench.samples if sample in failures}

    def _run(self, candidate: Candidate) -> bool:
        """A good fault is right most of the time, fails quietly, and does so on ordinary inputs."""
        bench, reference = self.bench, self.bench.reference
        version = reference.changed(candidate.slip.splice)
        program = bench.load(version)
        if not (program and (failures := bench.failures(program, bench.samples))):
            return False
        shown = [each for each in failures if bench.is_plain_to_see(each, failures[each]) and self._is_promised(each)]
        right, wrong = differing(reference.code, version.code)
        if 2 * len(shown) < len(failures) or new_absurdities(right, wrong):
            return False
        crashes = [name for sample in shown for name in self._new_exceptions(sample, failures)[:1]]
        if not _ILL_TYPED.isdisjoint(crashes) and candidate.slip.operator.name not in _LOST_GUARDS:
            return False
        share = len(failures) / len(bench.samples)
        candidate.appeal += (
            _ALWAYS_WRONG * (share == 1 or len({failures.get(each, each.outcome) for each in bench.samples}) == 1)
            - 6 * max(0, share - _USUAL_FAILING_SHARE)
            - 4 * (len(crashes) / len(shown)) * min(1, 0.5 + 2 * share)
            - 2 * bench.ordinary.isdisjoint(shown)
            - 3 * bool(unused_variables(wrong) - unused_variables(right))
        )
        candidate.traits["failing"] = frozenset(failures)
        line = reference.source.line_of(candidate.slip.splice.start)
        candidate.broken = Broken(version, program, failures, line)
        return True

    def _is_promised(self, sample: Sample) -> bool:
        """A reader can know of an exception only if the contract or an example tells of it."""
        mechanism, convention = self.bench.mechanism, self.bench.oracle.convention
        if not convention.is_reserved(sample.expected):
            return True
        raised = convention.unobserved(sample.expected)
        in_examples = any(convention.unobserved(each.expected) == raised for each in self.bench.examples)
        return in_examples or raised.removeprefix("raised ") in mechanism.contract

    def _new_exceptions(self, sample: Sample, failures: Failures) -> list[str]:
        results = self.bench.oracle.codec.result(failures[sample]), sample.expected
        raised, expected = (Counter(re.findall(r"raised (\w+)", str(each))) for each in results)
        return list(raised - expected)

    def _attempt(self, candidate: Candidate) -> bool:
        assert candidate.broken
        attempts = Attempts(self.bench, candidate.broken)
        attempt = next(found := attempts.best_first(), None)
        if attempt and self._used["attempt", attempt.doing] >= 1:
            attempt = next((each for each in islice(found, 1) if each.merit >= GOOD_MERIT), attempt)
        if not attempt and self._lacks_faults:
            attempt, candidate.is_last_resort = next(attempts.last_resorts(), None), True
            candidate.appeal += _LAST_RESORT
        candidate.attempt = attempt
        if attempt:
            candidate.traits["attempt"] = attempt.doing or candidate.slip
            candidate.appeal += min(0, attempt.merit - GOOD_MERIT)
        if not attempt or attempt.merit < 0:
            self._use(candidate, _DEAD_END)
        return bool(attempt)
