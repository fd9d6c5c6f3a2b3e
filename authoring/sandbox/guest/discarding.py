"""A stream for what nobody will read."""

import io
from typing import Any


class Discarded(io.TextIOBase):
    """Standard output during a call: it has what the real one has, and keeps nothing."""

    encoding = "utf-8"
    write = staticmethod(str.__len__)

    @property
    def buffer(self) -> io.BytesIO:
        return io.BytesIO()

    def fileno(self) -> int:
        return 1

    def reconfigure(self, **settings: Any) -> None:
        pass
