"""Progress on standard error: a bar on a terminal, and a line for each tenth in a log."""

import sys
import time

from authoring.cli.output import tell
from authoring.sandbox.tasks import Progress

_BAR = 30
_REDRAW_SECONDS = 0.1
_QUIET_SECONDS = 2


class TerminalProgress(Progress):
    def __init__(self) -> None:
        self.activity, self.done, self.total, self.shown_at = "", 0, 0, 0.0

    def start(self, activity: str, total: int) -> None:
        self.activity, self.done, self.total = activity, 0, total
        if total:
            self._show()

    def advance(self, count: int = 1) -> None:
        before, self.done = self.done, self.done + count
        waited = time.monotonic() - self.shown_at
        if self.done >= self.total:
            is_due = True
        elif sys.stderr.isatty():
            is_due = waited > _REDRAW_SECONDS
        else:
            is_due = waited > _QUIET_SECONDS and 10 * self.done // self.total > 10 * before // self.total
        if is_due and self.total:
            self._show()

    def say(self, message: str) -> None:
        tell(message)

    def _show(self) -> None:
        self.shown_at = time.monotonic()
        count = f"{self.done:,}/{self.total:,}"
        if sys.stderr.isatty():
            bar = ("#" * (_BAR * self.done // self.total)).ljust(_BAR, ".")
            line = f"{self.activity} [{bar}] {count}" if self.done < self.total else ""
            print(f"\r\x1b[K{line}", end="", file=sys.stderr, flush=True)
        else:
            tell(f"{self.activity} {count}")
