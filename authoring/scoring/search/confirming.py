"""Decide whether a suspect input counts against the candidate. When in doubt, it does not."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from statistics import median

from authoring import tuning
from authoring.errors import AuthoringError
from authoring.mining.inputs.space import Space
from authoring.oracle.samples import Sample
from authoring.scoring.harness import Harness
from authoring.scoring.judging import FailedCheck, NoDecision, Trial
from authoring.scoring.search.duel import Duel, Failure, is_noise, largest_number, numbers_in
from authoring.source.program import Program
from authoring.values import to_json

_SHRINKING = {Failure.WRONG: 1500, Failure.STUCK: 20_000}
_MOST_FALSE_ALARMS = 3
_OUT_OF_ROOM = ("raised MemoryError", "raised RecursionError", "raised OverflowError")


class Confirmer:
    """`usual` are ordinary inputs, and `named` has the numbers in the candidate's code."""

    def __init__(
        self,
        harness: Harness,
        program: Program,
        space: Space,
        duel: Duel,
        usual: Sequence[Sample],
        named: Collection[float],
    ) -> None:
        self.harness, self.program, self.space, self.duel = harness, program, space, duel
        self._modest, self._named = max(tuning.OPEN_NUMBER, median(map(largest_number, usual))), named
        self._usual_length = median(len(each.text) for each in usual)
        self._false_alarms = 0

    def confirmed(self, suspect: Sample, failure: Failure) -> FailedCheck | None:
        if failure is Failure.STUCK:
            return self._endless(suspect)
        if not self.duel.fails(suspect, failure):
            return None
        for sample in dict.fromkeys([self._shrunk(suspect, failure), suspect]):
            if found := self._fresh_failure(sample, failure):
                return found
        self._false_alarms += 1
        if self._false_alarms == _MOST_FALSE_ALARMS and self.duel.opponent.has_probes:
            self.duel.opponent.drop_probes()
        return None

    def _shrunk(self, suspect: Sample, failure: Failure) -> Sample:
        duel = self.duel
        smallest = [suspect]

        def holds(sample: Sample) -> bool:
            if fails := not duel.opponent.is_lost and duel.fails(sample, failure):
                smallest.append(sample)
            return fails

        with suppress(AuthoringError):  # the author's strategy raised
            self.space.shrunk(suspect, holds, _SHRINKING[failure])
        return smallest[-1]

    def _endless(self, suspect: Sample) -> FailedCheck | None:
        """Shrinking takes a slow program to where it only just runs out, and the fresh run has a thousand times the
        room. An endless one stays endless.
        """
        opponent = self.duel.opponent
        is_slow_to_shrink = opponent.losses and not self._is_modest(suspect)
        if is_slow_to_shrink or not self.duel.fails(suspect, Failure.STUCK):
            return None
        allowance = self.space.budget.allow(_SHRINKING[Failure.STUCK])
        shrunk = self._shrunk(suspect, Failure.STUCK)
        # One that crashes, or hangs where no step is counted, is lost before the shrinking ends.
        is_small = len(shrunk.text) <= self._usual_length if opponent.is_lost else allowance.lasts()
        return self._fresh_failure(shrunk, Failure.STUCK) if is_small and self._is_modest(shrunk) else None

    def _is_modest(self, sample: Sample) -> bool:
        """Trial division of a huge prime cannot be shrunk, and is merely slow."""
        return all(
            number <= self._modest or any(abs(number - abs(each)) <= 1 for each in self._named)
            for number in numbers_in(sample)
        )

    def _fresh_failure(self, sample: Sample, failure: Failure) -> FailedCheck | None:
        """Judge it as a stored check is judged. Within this job, whatever runs is confined as the job is."""
        args, expected = to_json(sample.args), to_json(sample.expected)
        check = replace(self.harness, labels=["hidden"], args=[args], expected=[expected], parts=[])
        try:
            reference = replace(check, withheld="")
            if Trial(reference, check.fixed, sandbox=False, hash_seed=1).verdict != "repaired":
                return None
            trial = Trial(check, self.program, sandbox=False)
        except NoDecision:
            return None
        if trial.verdict in ("timeout", "error"):
            is_due = failure is Failure.STUCK and trial.has_loaded
            return FailedCheck("hidden", sample.args, "did not return", sample.expected) if is_due else None
        [found] = trial.visible_outcomes()
        if not found or is_noise(sample, found.actual):
            return None
        return None if failure is Failure.WRONG and any(each in repr(found.actual) for each in _OUT_OF_ROOM) else found
