"""Try many guesses against the published checks. This runs inside a job.

A process for each guess would cost more than its calls. So one fork tries them in turn, and when a guess hangs or
crashes it, the next fork goes on from the guess after.
"""

import mmap
import os
import signal
import sys
import types
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from authoring.spec.mechanism import Check
from authoring.values.convention import Convention
from authoring.values.state import saved_state


@dataclass(frozen=True)
class Screen:
    checks: Sequence[Check]
    accept: str | None
    convention: Convention
    seconds_per_call: float

    def first_to_pass(self, guesses: Sequence[str]) -> str | None:
        position = memoryview(mmap.mmap(-1, 8)).cast("q")  # shared with the forks
        while position[0] < len(guesses):
            if (pid := os.fork()) == 0:
                try:
                    self._advance(position, guesses)
                    os._exit(0)
                finally:
                    os._exit(1)
            if os.waitpid(pid, 0)[1] == 0:
                break
            position[0] += 1
        return guesses[position[0]] if position[0] < len(guesses) else None

    def _advance(self, position: memoryview, guesses: Sequence[str]) -> None:
        """Move on to the first guess that passes every check."""
        checks, is_right = list(self.checks), self._comparison()
        while position[0] < len(guesses):
            try:
                failed = self._first_failure(guesses[position[0]], checks, is_right)
            except Exception:  # it does not load
                failed = 0
            if failed is None:
                return
            checks.insert(0, checks.pop(failed))  # the next guess is much like this one, and will fail here too
            position[0] += 1

    def _first_failure(self, code: str, checks: Sequence[Check], is_right: Callable[..., bool]) -> int | None:
        signal.setitimer(signal.ITIMER_PROF, 10 * self.seconds_per_call)  # its signal ends the process
        namespace = _loaded(code, "guess")
        restore = saved_state()
        for index, (_, args, expected) in enumerate(checks):
            restore()
            signal.setitimer(signal.ITIMER_PROF, self.seconds_per_call)
            if not is_right(args, self.convention.outcome(namespace[self.convention.entry], args, namespace), expected):
                return index
        return None

    def _comparison(self) -> Callable[[Any, Any, Any], bool]:
        if not self.accept:
            return lambda args, actual, expected: self.convention.equal(actual, expected)
        namespace = _loaded(self.accept, "judge")
        accept = namespace["accept"]
        return lambda args, actual, expected: self.convention.accepted(accept, args, actual, expected, namespace)


def _loaded(code: str, name: str) -> dict[str, Any]:
    module = sys.modules[name] = types.ModuleType(name)  # a dataclass looks its module up
    exec(compile(code, name, "exec", dont_inherit=True), vars(module))
    return vars(module)
