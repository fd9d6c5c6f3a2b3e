"""The search's one account of its work. It counts tries, not seconds, so a slower machine finds the same inputs."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from authoring import tuning


@dataclass
class Budget:
    factor: int = 1
    """The user's --budget."""
    without: frozenset[tuning.Heuristic] = frozenset()
    """What the ablation benchmark has switched off."""
    spent: float = 0
    log: list[str] = field(default_factory=list)

    def uses(self, heuristic: tuning.Heuristic) -> bool:
        return heuristic not in self.without

    def spend(self, tries: float, steps: int = 0) -> None:
        self.spent += tries + steps / tuning.STEPS_PER_TRY

    def allow(self, tries: float) -> "Allowance":
        return Allowance(self, self.spent + tries * self.factor)

    @contextmanager
    def phase(self, name: str) -> Iterator[dict[str, object]]:
        """Log what a phase cost, with the findings that it puts in the dictionary."""
        found: dict[str, object] = {}
        spent, began = self.spent, time.process_time()
        yield found
        findings = "".join(f", {value} {what}" for what, value in found.items())
        self.log.append(f"{name}: {self.spent - spent:,.0f} tries in {time.process_time() - began:.3f} s{findings}")


@dataclass(frozen=True, slots=True)
class Allowance:
    budget: Budget
    limit: float

    def lasts(self) -> bool:
        """Asking costs a little, so that a loop ends even if it finds nothing to try."""
        self.budget.spent += tuning.MUTANT_CALL
        return self.budget.spent < self.limit
