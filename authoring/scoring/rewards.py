"""Scores as rewards for training."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from authoring import limits
from authoring.errors import AuthoringError
from authoring.sandbox.tasks import Executors
from authoring.scoring.cases import find_case, harness_of
from authoring.scoring.fresh import FreshChecks
from authoring.scoring.harness import Harness
from authoring.scoring.judging import Trial
from authoring.scoring.replies.messages import reply_text

CALL_SECONDS = 0.75


@dataclass
class Rewarder:
    root: Path
    fault_credit: float
    precision_weight: float
    fresh: FreshChecks | None
    call_seconds: float | None
    sandbox: bool
    executors: Executors

    def rewards(self, cases: Sequence[Any], completions: Sequence[Any]) -> list[float]:
        """A reply that is given twice for a case is run once."""
        samples = [(find_case(case, self.root), reply_text(each)) for case, each in zip(cases, completions)]
        harnesses = {case: self.fresh.added_to(case) if self.fresh else harness_of(case) for case in dict(samples)}
        results = dict(self.executors.map(lambda each: self.reward(harnesses[each[0]], each[1]), set(samples)))
        rewards = []
        for sample in samples:
            if isinstance(result := results[sample], AuthoringError):
                raise result
            rewards.append(result)
        return rewards

    def reward(self, harness: Harness, text: str) -> float:
        gives_credit = bool(self.fault_credit and harness.parts)
        # A mechanism with a raised step limit has more time for all calls, and so for each.
        seconds = self.call_seconds or CALL_SECONDS * harness.cpu_seconds / limits.CPU_SECONDS
        trial = Trial(harness, text, sandbox=self.sandbox, call_seconds=seconds, stop_early=not gives_credit)
        if trial.verdict == "repaired":
            fixed, reward = harness.faults, 1.0
        elif gives_credit:
            # One that mends every part and breaks something else must still get less than a repair.
            fixed = trial.faults_fixed()
            reward = self.fault_credit * min(fixed, harness.faults - 1) / harness.faults
        else:
            return 0.0
        if self.precision_weight:
            reward *= 1 - self.precision_weight * (1 - trial.edit_precision(fixed))
        return reward
