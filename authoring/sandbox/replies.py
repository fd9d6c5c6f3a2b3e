"""Carry a job's result to the command, which must not trust it: the job may have run other people's code.

It is a pickle in which one function can be named, `_rebuilt`. So a reply can hold plain data and our own kinds of
record, whose fields are set without calling anything of theirs, and nothing else.
"""

import dataclasses
import enum
import io
import pickle
from collections import Counter
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from pathlib import PosixPath
from typing import Any

from authoring.errors import AuthoringError

# How each kind from the standard library is taken apart, so that calling it on the part makes it again.
_STANDARD: dict[type, Callable[[Any], Any]] = {PosixPath: str, Counter: dict, complex: str}


def encoded(reply: Any) -> bytes:
    file = io.BytesIO()
    _Writer(file, protocol=5).dump(reply)
    return file.getvalue()


def decoded(data: bytes | bytearray) -> Any:
    """Raises ValueError for anything that `encoded` could not have written."""
    try:
        return _Reader(io.BytesIO(data)).load()
    except Exception as error:
        raise ValueError(f"{type(error).__name__}: {error}") from None


class _Writer(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        """Pickle asks about everything but plain data."""
        if value is _rebuilt:
            return NotImplemented
        kind = _allowed(type(value).__module__, type(value).__qualname__)
        return _rebuilt, (kind.__module__, kind.__qualname__, _parts(kind, value))


class _Reader(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (module, name) != (__name__, _rebuilt.__name__):
            raise TypeError(f"a reply cannot name {module}.{name}")
        return partial(_rebuilt)  # a pickle can set attributes of what it names, so it gets a wrapper


@cache
def _allowed(module: str, name: str) -> Any:
    for standard in _STANDARD:
        if (standard.__module__, standard.__qualname__) == (module, name):
            return standard
    if module.startswith("authoring.") and "__" not in module:
        kind = getattr(import_module(module), name, None)
        is_ours = isinstance(kind, type) and kind.__module__ == module
        if is_ours and (_fields(kind) is not None or issubclass(kind, (enum.Enum, AuthoringError))):  # type: ignore[arg-type]
            return kind
    raise TypeError(f"a reply holds plain data and fm-author's own records, not {module}.{name}")


@cache
def _fields(kind: Any) -> tuple[str, ...] | None:
    """Those of a dataclass or a named tuple."""
    if dataclasses.is_dataclass(kind):
        return tuple(field.name for field in dataclasses.fields(kind))
    return getattr(kind, "_fields", None)


def _parts(kind: Any, value: Any) -> Any:
    if kind in _STANDARD:
        return _STANDARD[kind](value)
    if isinstance(value, enum.Enum):
        return value.name
    if isinstance(value, AuthoringError):
        return value.problems
    return [getattr(value, field) for field in _fields(kind) or ()]


def _rebuilt(module: str, name: str, parts: Any) -> Any:
    kind = _allowed(module, name)
    if kind in _STANDARD:
        return kind(parts)
    if issubclass(kind, enum.Enum):
        return kind[parts]
    if issubclass(kind, AuthoringError):
        return kind(*parts)
    if issubclass(kind, tuple):
        return tuple.__new__(kind, parts)
    record = object.__new__(kind)
    for field, part in zip(_fields(kind) or (), parts, strict=True):
        object.__setattr__(record, field, part)
    return record
