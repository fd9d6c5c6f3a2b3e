"""A run's processes, and the limit on their number.

The kernel's own limit counts all of a user's processes, and spares root. So the seccomp filter holds each fork back
until the server has counted the run's.
"""

import errno
import fcntl
import os
import struct
from collections.abc import Iterator
from contextlib import suppress

MOST_PROCESSES = 64
_RECEIVE, _SEND, _NOTICE_BYTES, _CONTINUE = 0xC0502100, 0xC0182101, 80, 1


class Descendants:
    """Those of this process. `proc` is a descriptor of /proc, without which none is known."""

    def __init__(self, proc: int | None) -> None:
        self.proc = proc

    def count(self) -> int:
        return len({thread.partition("/")[0] for thread in self._threads_below()})

    def has_work(self, child: int) -> bool:
        """Whether any thread is running, or waiting for a core or a disk."""
        states = (self._read(f"{thread}/stat").rpartition(") ")[2] for thread in self._threads_below(child))
        return any(state.startswith(("R", "D")) for state in states)

    def answer_fork(self, listener: int) -> None:
        with suppress(OSError):  # whoever asked has ended
            notice = fcntl.ioctl(listener, _RECEIVE, bytes(_NOTICE_BYTES))
            error, flags = (0, _CONTINUE) if self.count() < MOST_PROCESSES else (-errno.EAGAIN, 0)
            fcntl.ioctl(listener, _SEND, notice[:8] + struct.pack("qiI", 0, error, flags))

    def _threads_below(self, child: int = 0) -> Iterator[str]:
        # Under bubblewrap, /proc knows the child by another number than ours.
        waiting = [each for thread in self._threads("self") for each in self._children(thread)] or [str(child)]
        while waiting:
            for thread in self._threads(waiting.pop()):
                yield thread
                waiting += self._children(thread)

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
        if self.proc is None:
            raise FileNotFoundError("/proc")
        return os.open(path, flags, dir_fd=self.proc)
