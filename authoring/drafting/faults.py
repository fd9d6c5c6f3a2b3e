"""Choose the slips that make the best faults, spread over the program."""

import heapq
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from authoring.drafting.absurdities import new_absurdities, unused_variables
from authoring.drafting.attempts import Attempt, Broken, attempts_at
from authoring.drafting.slips import slips_in
from authoring.drafting.versions import Bench, Failures
from authoring.execution.samples import Sample
from authoring.source.mutants import Mutant

_TRIES_PER_FAULT = 5000
_ATTEMPTS_KEPT = 3
_GOOD_ATTEMPT = 3
_LAST_RESORT = -20
_USUAL_FAILING_SHARE = 0.5
_REGIONS = 8
# What each earlier fault that shares a trait takes from a slip's appeal.
_REPEATS = {"line": 2, "operator": 1.5, "failing": 2, "region": 0.7}


@dataclass
class Candidate:
    slip: Mutant
    appeal: float
    """It starts as the most that the slip could have, and falls as more is known."""
    traits: dict[str, object]
    broken: Broken | None = None
    attempts: list[Attempt] = field(default_factory=list)


class Chooser:
    """A best-first search that runs a slip, and then seeks its attempt, only once it leads the rest."""

    def __init__(self, bench: Bench) -> None:
        self.bench = bench
        self._used: Counter[tuple[str, object]] = Counter()
        self._behaviours: list[Failures] = []
        self._has_faults = False

    def avoid(self, failures: Failures | None) -> None:
        """No later fault will behave like this."""
        if failures:
            self._behaviours.append(self._on_the_bench(failures))

    def take(self, candidate: Candidate) -> None:
        self._used.update(candidate.traits.items())
        self._has_faults = True
        assert candidate.broken
        self.avoid(candidate.broken.failures)
        self.avoid(candidate.attempts[0].failures)

    def candidates(self, count: int) -> Iterator[Candidate]:
        """From the best, given those that have been taken."""
        bench, search = self.bench, self.bench.search
        allowance = search.budget.allow(_TRIES_PER_FAULT * (count + 1) * search.size)
        lines = bench.reference.text.count("\n") + 1
        waiting = []
        for slip in slips_in(bench.reference):
            traits = {"line": slip.line, "operator": slip.operator.name, "region": slip.line * _REGIONS // lines}
            candidate = Candidate(slip, slip.operator.likelihood - len(slip.splice.text) / 200, traits)
            waiting.append((-candidate.appeal, search.random.random(), candidate))
        heapq.heapify(waiting)
        while waiting:
            rank, lot, candidate = heapq.heappop(waiting)
            if -rank > self._appeal(candidate):
                is_left = True
            elif candidate.broken and self._on_the_bench(candidate.broken.failures) in self._behaviours:
                is_left = False
            elif candidate.attempts:
                is_left = False
                if not (self._has_faults and candidate.appeal < _LAST_RESORT / 2):
                    yield candidate
            elif self._has_faults and candidate.appeal < _LAST_RESORT / 2:
                return
            else:
                is_left = allowance.lasts() and (self._attempt if candidate.broken else self._run)(candidate)
            if is_left:
                heapq.heappush(waiting, (-self._appeal(candidate), lot, candidate))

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
        right, wrong = reference.unlike(version), version.unlike(reference)
        if 2 * len(shown) < len(failures) or new_absurdities(right, wrong):
            return False
        crashes = sum(self._crashes(sample, failures) for sample in shown)
        share = len(failures) / len(bench.samples)
        candidate.appeal += (
            _LAST_RESORT * (share == 1)
            - 6 * max(0, share - _USUAL_FAILING_SHARE)
            - 4 * (crashes / len(shown)) * min(1, 0.5 + 2 * share)
            - 2 * bench.ordinary.isdisjoint(shown)
            - 3 * bool(unused_variables(wrong) - unused_variables(right))
        )
        candidate.traits["failing"] = frozenset(failures)
        line = reference.source.line_of(candidate.slip.splice.start)
        candidate.broken = Broken(version, program, failures, line)
        return True

    def _is_promised(self, sample: Sample) -> bool:
        """A reader can know of an exception only if the contract or an example tells of it."""
        mechanism, convention = self.bench.mechanism, self.bench.subject.convention
        if not convention.is_reserved(sample.expected):
            return True
        raised = convention.unobserved(sample.expected)
        in_examples = any(convention.unobserved(each.expected) == raised for each in self.bench.examples)
        return in_examples or raised.removeprefix("raised ") in mechanism.contract

    def _crashes(self, sample: Sample, failures: Failures) -> bool:
        actual = self.bench.subject.codec.result(failures[sample])
        return str(actual).count("raised ") > str(sample.expected).count("raised ")

    def _attempt(self, candidate: Candidate) -> bool:
        assert candidate.broken
        candidate.attempts = attempts_at(self.bench, candidate.broken, _ATTEMPTS_KEPT)
        if candidate.attempts:
            merit = candidate.attempts[0].merit
            candidate.appeal += _LAST_RESORT if merit < 0 else min(0, merit - _GOOD_ATTEMPT)
        return bool(candidate.attempts)
