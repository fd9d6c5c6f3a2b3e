"""Decide when a run has had its time, in the same way on an idle machine and on a busy one.

Two things count: CPU time, and time asleep. Waiting for a core or for the caller counts as neither.
"""

import math
import mmap
import operator
import os
import select
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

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
    """Watches this process's only child. `proc` is a descriptor of /proc; `pipes` carry its request and output."""

    def __init__(self, pid: int, pipes: Sequence[int], proc: int | None, allowed: Allowance) -> None:
        self.pid, self.pipes, self.proc, self.allowed = pid, pipes, proc, allowed
        self.pause = max(_SHORTEST_PAUSE, min(*allowed, _LONGEST_PAUSE * _LOOKS_PER_LIMIT) / _LOOKS_PER_LIMIT)
        self._asleep = 0.0
        self._call, self._used_before_call = 0, 0.0

    def has_run_out(self) -> bool:
        """Call it after each `pause`. A pause that lasted longer, as when a laptop's lid was shut, is not charged."""
        cpu = self._cpu_used()
        if not self._is_runnable() and not self._waits_for_caller():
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

    def _is_runnable(self) -> bool:
        """Whether any thread of the child or of its forks has work to do. Without /proc, none is known to."""
        if self.proc is None:
            return False
        # Under bubblewrap, /proc knows the child by another number than ours.
        waiting = [child for thread in self._threads("self") for child in self._children(thread)] or [str(self.pid)]
        while waiting:
            for thread in self._threads(waiting.pop()):
                if self._read(f"{thread}/stat").rpartition(") ")[2].startswith(("R", "D")):
                    return True
                waiting += self._children(thread)
        return False

    def _children(self, thread: str) -> list[str]:
        return self._read(f"{thread}/children").split()

    def _threads(self, process: str) -> list[str]:
        with suppress(OSError):  # it has just ended
            folder = self._open(f"{process}/task", os.O_RDONLY)
            try:
                return [f"{process}/task/{thread}" for thread in os.listdir(folder)]
            finally:
                os.close(folder)
        return []

    def _read(self, path: str) -> str:
        with suppress(OSError), open(path, "rb", buffering=0, opener=self._open) as file:
            return file.read().decode("latin-1")
        return ""

    def _open(self, path: str, flags: int) -> int:
        return os.open(path, flags, dir_fd=self.proc)
