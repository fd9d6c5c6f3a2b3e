"""A call's outcome as a line of JSON. It is what `runtime.outcome` gives, with fewer trips through JSON."""

import io
import json
import re
from collections.abc import Callable
from typing import Any

from authoring import runtime

_encode = json.JSONEncoder().encode
_encode_strictly = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode
_DEEPEST = 100
# The encoder makes text of a key that is a number, a boolean or None, where the runtime refuses it.
_MAY_BE_COERCED_KEY = re.compile(rb'"(?:-?\d[\d.e+-]*|true|false|null)": ')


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


def as_line(value: Any) -> bytes:
    return _encode(value).encode()


def outcome_line(function: Callable[..., Any], args: list[Any]) -> bytes:
    try:
        value = function(*args)
        return _shortcut(value) or as_line(runtime.as_result(runtime.unpack(value)))
    except runtime.NotJSON:
        return b'"returned non-JSON"'
    except BaseException as error:
        return as_line("raised " + type(error).__name__)


def _shortcut(value: Any) -> bytes | None:
    """The value's JSON, if it is sure to hold nothing that the runtime would change or refuse."""
    try:
        line = b"%d" % value if type(value) is int else _encode_strictly(value).encode()
    except (TypeError, ValueError, RecursionError):
        return None
    if isinstance(value, str):
        return None if runtime.is_reserved(value) else line
    may_be_too_deep = line.count(b"[") + line.count(b"{") > _DEEPEST
    # The encoder takes a subclass of dict that keeps its items elsewhere for an empty one.
    return None if may_be_too_deep or b"{}" in line or _MAY_BE_COERCED_KEY.search(line) else line
