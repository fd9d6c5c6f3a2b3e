"""Scores as rewards for training."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from authoring import limits
from authoring.cases.case import Case
from authoring.errors import AuthoringError
from authoring.sandbox.tasks import Executors
from authoring.scoring.cases import find_case
from authoring.scoring.harness import Harness
from authoring.scoring.judging import Searched, Trial
from authoring.scoring.replies import NoCode
from authoring.scoring.scorer import Candidate, Scorer, as_candidate, as_judged
from authoring.source.program import Program

CALL_SECONDS = 0.75


@dataclass
class Rewarder:
    scorer: Scorer
    fault_credit: float
    precision_weight: float
    call_seconds: float | None
    executors: Executors

    def rewards(self, cases: Sequence[Any], completions: Sequence[Any]) -> list[float]:
        """A reply that is given twice for a case is run once."""
        samples = [(find_case(case, self.scorer.root), as_candidate(each)) for case, each in zip(cases, completions)]
        harnesses = {case: self.scorer.harness(case) for case in dict(samples)}
        results = dict(self.executors.map(lambda each: self._reward(*each, harnesses[each[0]]), set(samples)))
        rewards = []
        for sample in samples:
            if isinstance(result := results[sample], AuthoringError):
                raise result
            reward, searched = result
            if searched.why_not:
                message = (
                    f"a reply was rewarded on the stored checks alone, which a wrong one may pass: {searched.why_not}"
                )
                warnings.warn(message, stacklevel=4)
            rewards.append(reward)
        return rewards

    def _reward(self, case: Case, candidate: Candidate, harness: Harness) -> tuple[float, Searched]:
        trial = self.trial(harness, as_judged(case, candidate))
        searched = self.scorer.search_for(case).against(trial) if trial.verdict == "repaired" else Searched()
        return self.reward(trial, searched), searched

    def trial(self, harness: Harness, candidate: str | Program | NoCode) -> Trial:
        # A mechanism with a raised step limit has more time for all calls, and so for each.
        seconds = self.call_seconds or CALL_SECONDS * harness.cpu_seconds / limits.CPU_SECONDS
        stop_early = not (self.fault_credit and harness.parts)
        return Trial(harness, candidate, sandbox=self.scorer.sandbox, call_seconds=seconds, stop_early=stop_early)

    def reward(self, trial: Trial, searched: Searched) -> float:
        harness = trial.harness
        if trial.verdict == "repaired" and not searched.failure:
            fixed, reward = harness.faults, 1.0
        elif self.fault_credit and harness.parts:
            # One that mends every part and breaks something else must still get less than a repair.
            fixed = trial.faults_fixed(searched)
            reward = self.fault_credit * min(fixed, harness.faults - 1) / harness.faults
        else:
            return 0.0
        if self.precision_weight:
            reward *= 1 - self.precision_weight * (1 - trial.edit_precision(fixed))
        return reward
