"""Decide when a run has had its time, in the same way on an idle machine and on a busy one.

Two things count: CPU time, and time asleep. Waiting for a core or for the caller counts as neither.
"""

import math
import mmap
import operator
import select
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from authoring.sandbox.guest.forks import Descendants

# Linux holds RLIMIT_CPU against samples taken at each tick, which on a busy core are far from the time really used.
_HAS_EXACT_CLOCK = sys.platform == "linux"
_LOOKS_PER_LIMIT = 20
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.005, 1.0

# A run counts its calls here, in memory that it shares with the server.
calls_begun = memoryview(mmap.mmap(-1, 8)).cast("q")


def kernel_cpu_limit(cpu_seconds: float) -> int:
    """Where the timer can read a run's clock, this only stops the run's own forks."""
    return math.ceil(3 * cpu_seconds + 1 if _HAS_EXACT_CLOCK else cpu_seconds)


class Allowance(NamedTuple):
    """In seconds. The last is for one call, of CPU time and time asleep together."""

    cpu: float
    asleep: float
    call: float


class Timer:
    """Watches this process's only child. `pipes` carry its request and output."""

    def __init__(self, pid: int, pipes: Sequence[int], processes: Descendants, allowed: Allowance) -> None:
        self.pid, self.pipes, self.processes, self.allowed = pid, pipes, processes, allowed
        self.pause = max(_SHORTEST_PAUSE, min(*allowed, _LONGEST_PAUSE * _LOOKS_PER_LIMIT) / _LOOKS_PER_LIMIT)
        self._asleep = 0.0
        self._call, self._used_before_call = 0, 0.0

    def has_run_out(self) -> bool:
        """Call it after each `pause`. A pause that lasted longer, as when a laptop's lid was shut, is not charged."""
        cpu = self._cpu_used()
        if not self.processes.has_work(self.pid) and not self._waits_for_caller():
            self._asleep += self.pause
        if self._call != calls_begun[0]:
            self._call, self._used_before_call = calls_begun[0], cpu + self._asleep
        used = Allowance(cpu, self._asleep, cpu + self._asleep - self._used_before_call)
        return any(map(operator.ge, used, self.allowed))

    def _cpu_used(self) -> float:
        if _HAS_EXACT_CLOCK:
            with suppress(OSError):
                return time.clock_gettime(~self.pid << 3 | 2)  # as clock_getcpuclockid(3) numbers it
        return 0.0

    def _waits_for_caller(self) -> bool:
        """Its request has not all been sent, or what it wrote has not been read."""
        poller = select.poll()
        for pipe, event in zip(self.pipes, (select.POLLHUP, select.POLLOUT, select.POLLOUT)):
            poller.register(pipe, event)
        return len(poller.poll(0)) < len(self.pipes)
