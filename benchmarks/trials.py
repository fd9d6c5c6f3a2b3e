"""Find which programs are wrong, and which sets of checks catch them. It all runs in one job."""

import gc
import json
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from authoring.sandbox.jobs import run_job
from authoring.spec.mechanism import Mechanism
from benchmarks import oracle
from benchmarks.judging import Check, Judge, Program
from benchmarks.oracle import Input
from benchmarks.released import CHECKOUT

_MEMORY_BYTES = 2**30


class Oracle(NamedTuple):
    known: list[Input]
    """Inputs that are known to be in the contract's domain."""
    guesses: Sequence[Input] = ()
    """Inputs to use if `valid` accepts them."""
    draws: int = 0
    neighbours: int = 0


class Wrong(NamedTuple):
    witness: Input
    actual: Any
    caught: list[bool]
    """By each set of checks."""


def try_programs(
    mechanism: Mechanism, programs: Sequence[str], inputs: Oracle, suites: Sequence[Sequence[Input]] = ()
) -> list[Wrong | None]:
    """None stands for a program that does not load, or that no input of the oracle shows to be wrong."""
    limits = {"confined": mechanism.is_foreign, "readable": [CHECKOUT], "memory_bytes": _MEMORY_BYTES}
    found = run_job(f"{__name__}:job", mechanism, programs, inputs, suites, **limits)
    return [each and Wrong(*each) for each in found]


def job(mechanism: Mechanism, programs: list[str], inputs: Oracle, suites: list[list[Input]]) -> list[Any]:
    judge = Judge(mechanism)
    deciding = [*inputs.known, *oracle.further_inputs(mechanism, *inputs)]
    checks = {text: judge.check(json.loads(text)) for text in dict.fromkeys(deciding).keys() | set().union(*suites)}
    binding = sorted((checks[text] for text in dict.fromkeys(deciding)), key=lambda check: len(check.packed) // 200)
    binding = [check for check in binding if oracle.is_binding(mechanism, check)]
    sets = [dict.fromkeys(checks[text] for text in suite) for suite in suites]
    gc.freeze()  # so that no call's short time goes on collecting the checks
    killers: Counter[Check] = Counter()
    found: list[Any] = []
    for code in programs:
        trial = (program := judge.loaded(code)) and _Trial(judge, program)
        if trial and (witness := trial.first_failed([*(check for check, _ in killers.most_common()), *binding])):
            killers[witness] += 1
            found.append((json.dumps(witness.args), trial.failed[witness], list(map(trial.is_caught_by, sets))))
        else:
            found.append(None)
    return found


class _Trial:
    """One program, which is run at most once on each input."""

    def __init__(self, judge: Judge, program: Program) -> None:
        self._judge, self._program = judge, program
        self._passed: set[Check] = set()
        self.failed: dict[Check, Any] = {}

    def first_failed(self, checks: Iterable[Check]) -> Check | None:
        for check in checks:
            if check not in self._passed:
                for actual in self._judge.failure(self._program, check):
                    self.failed[check] = actual
                    return check
                self._passed.add(check)
        return None

    def is_caught_by(self, checks: dict[Check, None]) -> bool:
        return any(check in checks for check in self.failed) or bool(self.first_failed(checks))
