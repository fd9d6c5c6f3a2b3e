"""Survive an author's or a mutant's hangs and crashes while calling them in this process, a worker's.

A process for each call would cost a thousand times the call. Instead a timer interrupts a call that takes
too long, and a crash replays the deterministic work since the last fork, without the call that caused it.
That call is known by its number, so a replay must make every other call just as before.
"""

import mmap
import os
import resource
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from authoring import limits
from authoring.errors import Problem
from authoring.sandbox.guest.confinement import die_with_parent
from authoring.sandbox.jobs import JobEnded, packed, unpacked
from authoring.sandbox.memory import address_space_in_use

Result = TypeVar("Result")

CALL, BUSY = 0, 1
_TICK_SECONDS = 0.05
_SLEEP_SECONDS = 10


class Interrupted(BaseException):
    """Raised inside a call that has used up its time."""


class Watchdog:
    """Callers count up `pulse[CALL]`, and keep `pulse[BUSY]` non-zero for as long as a call lasts."""

    def __init__(self, allowance: float) -> None:
        self.pulse = memoryview(mmap.mmap(-1, 16)).cast("q")
        self.allowance = allowance
        self.fatal_calls: set[int] = set()
        self._watched = (-1, 0.0, 0.0)

    def isolated(self, work: Callable[[], Result]) -> Result:
        """Do some work in a fork, which leaves this process's state as it was."""
        calls = self.pulse[CALL]
        self._disarm()
        while True:
            reader, writer = os.pipe()
            pid = os.fork()
            if pid == 0:
                self._work_and_exit(work, writer)
            os.close(writer)
            with open(reader, "rb") as pipe:
                data = pipe.read()
            _, status = os.waitpid(pid, 0)
            fatal_call, was_busy = self.pulse
            self.pulse[CALL], self.pulse[BUSY] = calls, 0
            if not was_busy or fatal_call in self.fatal_calls:
                break
            self.fatal_calls.add(fatal_call)
        self.fatal_calls = {call for call in self.fatal_calls if call <= calls}
        self._arm()
        if status or not data:
            raise JobEnded(Problem(f"its worker ended unexpectedly (status {status})", kind="failure"))
        result: Result = unpacked(data)
        return result

    def _work_and_exit(self, work: Callable[[], Any], writer: int) -> None:
        try:
            die_with_parent()
            self._arm()
            data = packed(work)
            self._disarm()
            with open(writer, "wb") as pipe:
                pipe.write(data)
        finally:
            os._exit(0)

    def _arm(self) -> None:
        signal.signal(signal.SIGALRM, self._tick)
        signal.setitimer(signal.ITIMER_REAL, _TICK_SECONDS, _TICK_SECONDS)
        self.allow(self.allowance)  # a fork has no timers, and a C call may stick before the first tick

    def _disarm(self) -> None:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.setitimer(signal.ITIMER_PROF, 0)

    def _tick(self, signal_number: int, frame: Any) -> None:
        # Inside a long C call no tick is handled, so this timer runs out, and its signal is fatal.
        signal.setitimer(signal.ITIMER_PROF, self.allowance + 0.5)
        call, cpu, clock = self.pulse[CALL], time.process_time(), time.monotonic()
        watched_call, cpu_then, clock_then = self._watched
        if call != watched_call or not self.pulse[BUSY]:
            self._watched = (call, cpu, clock)
            return
        share = max((cpu - cpu_then) / self.allowance, (clock - clock_then) / max(_SLEEP_SECONDS, self.allowance))
        if share > 1.5:
            os._exit(1)  # it catches every interruption
        if share > 1:
            raise Interrupted

    def allow(self, seconds: float) -> None:
        self.allowance = seconds
        signal.setitimer(signal.ITIMER_PROF, seconds + 0.5)


def limit_growth() -> None:
    """Cap further memory, so that endless allocation ends early, and make room for deep recursion."""
    with suppress(OSError, ValueError):  # macOS has no limit on address space
        in_use = address_space_in_use()
        for limit, value in (
            (resource.RLIMIT_AS, in_use + limits.SEARCH_MEMORY_BYTES),
            (resource.RLIMIT_STACK, 64 * limits.MB),
        ):
            resource.setrlimit(limit, (value, resource.getrlimit(limit)[1]))
