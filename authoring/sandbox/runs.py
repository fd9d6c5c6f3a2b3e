"""One run on a fork server, from the caller's side: send the request, collect the output, learn how it ended."""

import io
import marshal
import math
import os
import select
import signal
import socket
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, Literal

from authoring import limits
from authoring.sandbox.guest.server import ORDER, READY, STATUS

_PIPE_BYTES = 1 << 16
_ANSWER_SECONDS = 60
# To wake for each line that a run writes would cost more than most calls do.
_GATHERING_MILLISECONDS = 5


@dataclass(frozen=True)
class Limits:
    cpu_seconds: float = limits.CPU_SECONDS
    memory_bytes: int = limits.MEMORY_BYTES
    output_bytes: int = limits.OUTPUT_BYTES
    call_seconds: float = math.inf
    """For each call that the run reports, CPU time and time asleep together."""

    def as_order(self, *, may_sleep: bool = False) -> bytes:
        asleep_seconds = math.inf if may_sleep else self.cpu_seconds * limits.WALL_FACTOR
        return ORDER.pack(self.cpu_seconds, asleep_seconds, self.call_seconds, self.memory_bytes, self.output_bytes)


@dataclass
class Run:
    stdout: bytearray = field(default_factory=bytearray)
    stderr: bytearray = field(default_factory=bytearray)
    exit_code: int = 0
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    stopped_by: Literal["time", "output", None] = None


Listener = Callable[[bytes], bool]
"""Takes each piece of a run's standard output, and says whether more is wanted."""


def ending(run: Run) -> str:
    """How a run ended, as the rest of a sentence."""
    if run.stopped_by:
        return f"passed its limit on {run.stopped_by}"
    if run.exit_code < 0:
        return f"was ended by signal {-run.exit_code} ({signal.strsignal(-run.exit_code)})"
    return f"exited with code {run.exit_code}"


class Conversation:
    def __init__(self, allowed: Limits, listener: Listener | None) -> None:
        self.allowed, self.listener = allowed, listener
        self.leash, self._far_leash = socket.socketpair()
        self._run = Run()

    def stop(self) -> None:
        """End the run, from any thread."""
        with suppress(OSError):
            self.leash.send(b"e")

    def close(self) -> None:
        self.leash.close()
        self._far_leash.close()

    def hold(self, control: socket.socket, request: Any, on_readable: Mapping[int, Callable[[], None]]) -> Run:
        """`on_readable` has what to do, once, when some other descriptor becomes readable during the run.

        Raises OSError if the server fails, or the child does before its request is handled.
        """
        with ExitStack() as stack:
            with self._far_leash, ExitStack() as far_ends:
                its_stdin, stdin = _pipe(far_ends, stack)
                (stdout, its_stdout), (stderr, its_stderr) = _pipe(stack, far_ends), _pipe(stack, far_ends)
                descriptors = [end.fileno() for end in (its_stdin, its_stdout, its_stderr, self._far_leash)]
                socket.send_fds(control, [self.allowed.as_order()], descriptors)
            with stdin:
                _write_all(stdin.fileno(), marshal.dumps(request))
            status = self._collect(stdout.fileno(), stderr.fileno(), on_readable)
        run = self._run
        if not status or not run.stdout.startswith(READY):
            raise ConnectionError(run.stderr.decode(errors="replace").strip())
        del run.stdout[: len(READY)]
        run.exit_code, is_late, run.seconds, run.cpu_seconds = STATUS.unpack(status)
        run.stopped_by = run.stopped_by or ("time" if is_late else None)
        return run

    def _collect(self, stdout: int, stderr: int, on_readable: Mapping[int, Callable[[], None]]) -> bytes:
        """Read until the server gives the run's status and the pipes hold no more."""
        leash, status = self.leash.fileno(), None
        outputs = {stdout: self._run.stdout, stderr: self._run.stderr}
        everything, the_end = _poller(leash, *outputs, *on_readable), _poller(leash)
        while ready := everything.poll(None if status is None else 0):
            is_trickle = True
            for descriptor, _ in ready:
                if descriptor == leash:
                    status = self.leash.recv(STATUS.size)
                elif descriptor in on_readable:
                    on_readable[descriptor]()
                elif size := self._read(descriptor, outputs[descriptor]):
                    is_trickle &= size < _PIPE_BYTES // 4
                    continue
                everything.unregister(descriptor)
            if is_trickle and status is None:
                the_end.poll(_GATHERING_MILLISECONDS)
        return status or b""

    def _read(self, pipe: int, output: bytearray) -> int:
        """How many bytes came, or 0 if no more will be taken."""
        output += (chunk := os.read(pipe, _PIPE_BYTES))
        run, is_first = self._run, len(output) == len(chunk)
        if len(run.stdout) + len(run.stderr) > self.allowed.output_bytes:
            run.stopped_by = "output"
        elif output is run.stderr or not self.listener or self.listener(chunk[len(READY) :] if is_first else chunk):
            return len(chunk)
        self.stop()
        return 0


@contextmanager
def held_open(control: socket.socket, request: Any, allowed: Limits) -> Iterator[io.BufferedRWPair]:
    """A run whose standard output is a socket, on which the caller can also write. It ends when the caller leaves."""
    with ExitStack() as stack:
        with ExitStack() as far_ends:
            its_stdin, stdin = _pipe(far_ends, stack)
            (channel, its_channel), (leash, its_leash) = socket.socketpair(), socket.socketpair()
            stack.enter_context(channel)
            stack.enter_context(leash)
            ends: tuple[Any, ...] = its_stdin, its_channel, io.FileIO(os.devnull, "w"), its_leash
            descriptors = [far_ends.enter_context(end).fileno() for end in ends]
            # Its waits for us look like sleep, so we time those ourselves.
            socket.send_fds(control, [allowed.as_order(may_sleep=True)], descriptors)
        with stdin:
            _write_all(stdin.fileno(), marshal.dumps(request))
        if channel.recv(1) != READY:
            raise ConnectionError("its server did not start")
        channel.settimeout(_ANSWER_SECONDS)
        file = channel.makefile("rwb")
        try:
            yield file
        finally:
            with suppress(OSError):
                file.close()


def _poller(*descriptors: int) -> "select.poll":
    poller = select.poll()
    for descriptor in descriptors:
        poller.register(descriptor, select.POLLIN)
    return poller


def _pipe(readers: ExitStack, writers: ExitStack) -> tuple[io.FileIO, io.FileIO]:
    reader, writer = os.pipe()
    return readers.enter_context(io.FileIO(reader, "r")), writers.enter_context(io.FileIO(writer, "w"))


def _write_all(descriptor: int, data: bytes) -> None:
    left = memoryview(data)
    while left:
        left = left[os.write(descriptor, left) :]
