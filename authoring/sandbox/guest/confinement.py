"""Landlock for files, and a seccomp allow-list for everything else. Prepared once, entered by each child."""

import ctypes
import os
import signal
import struct
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from authoring.sandbox.guest.syscalls import INSTRUCTION, PR_SET_PDEATHSIG, SECCOMP, seccomp_filter

_libc = ctypes.CDLL(None, use_errno=True)

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF, _ASK_FOR_VERSION = 444, 445, 446, 1
_WRITE_FILE, _READ_FILE, _READ_DIR, _FIRST_ACCESSES, _MOVE_BETWEEN_FOLDERS = 2, 4, 8, (1 << 13) - 1, 1 << 13
_PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS, _SECCOMP_MODE_FILTER = 22, 38, 2
_PR_SET_CHILD_SUBREAPER, _SET_MODE_FILTER, _WITH_LISTENER = 36, 1, 8
_CAPABILITY_VERSION, _CAP_DAC_READ_SEARCH, _CAP_DAC_OVERRIDE = 0x20080522, 1 << 2, 1 << 1


class _FilterProgram(ctypes.Structure):
    _fields_ = [("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p)]

    def __init__(self, instructions: bytes) -> None:
        super().__init__(len(instructions) // INSTRUCTION.size, instructions)


def die_with_parent() -> None:
    if sys.platform == "linux":
        _libc.prctl(PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)


def _checked(what: str, function: Any, *args: Any) -> int:
    result: int = function(*(ctypes.c_long(each) if isinstance(each, int) else each for each in args))
    if result < 0:
        raise OSError(f"the kernel refused {what} ({os.strerror(ctypes.get_errno())})")
    return result


def _ruleset(readable: list[str], listable: list[str], writable: list[str]) -> int:
    version = _checked("Landlock", _libc.syscall, _CREATE_RULESET, 0, 0, _ASK_FOR_VERSION)
    everything = _FIRST_ACCESSES | (_MOVE_BETWEEN_FOLDERS if version > 1 else 0)
    ruleset = _checked("Landlock", _libc.syscall, _CREATE_RULESET, struct.pack("Q", everything), 8, 0)
    for paths, access in ((readable, _READ_FILE | _READ_DIR), (listable, _READ_DIR), (writable, everything)):
        for path in paths:
            try:
                descriptor = os.open(path, os.O_PATH)
            except OSError:
                continue  # what we cannot reach, confined code cannot either
            rule = struct.pack(
                "=Qi", access if os.path.isdir(path) else access & (_READ_FILE | _WRITE_FILE), descriptor
            )
            _checked(f"a Landlock rule for {path}", _libc.syscall, _ADD_RULE, ruleset, 1, rule, 0)
            os.close(descriptor)
    return ruleset


def _without(path: str, hidden: str) -> Iterator[str]:
    """Landlock can only allow, so a folder that holds the hidden one is allowed entry by entry."""
    if not f"{hidden}/".startswith(f"{path}/"):
        yield path
    elif path != hidden:
        for name in os.listdir(path):
            yield from _without(f"{path}/{name}", hidden)


def _drop_privileges() -> None:
    """Root could raise its limits. It keeps only its right to open other users' files, such as Python's."""
    header = ctypes.create_string_buffer(struct.pack("Ii", _CAPABILITY_VERSION, 0))
    held = (ctypes.c_uint32 * 6)()
    _checked("to list capabilities", _libc.capget, header, held)
    kept = held[0] & (_CAP_DAC_READ_SEARCH | _CAP_DAC_OVERRIDE)
    _checked("to drop capabilities", _libc.capset, header, (ctypes.c_uint32 * 6)(kept, kept))
    _checked("to drop privileges", _libc.prctl, _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)


class Confinement:
    """`landlock` has the `readable`, `listable` and `hidden` paths. It is None where bubblewrap hides the rest."""

    def __init__(self, landlock: dict[str, Any] | None, *, may_fork: bool, has_scratch: bool) -> None:
        self.paths = None
        if landlock:
            allowed = [os.path.realpath(path) for path in landlock["readable"]]
            readable = [part for path in allowed for part in _without(path, landlock["hidden"])]
            self.paths = readable, [*landlock["listable"], *set(allowed).difference(readable)]
        self.ruleset = None if has_scratch else self._ruleset_with()
        self.may_fork = may_fork
        self.filter = _FilterProgram(seccomp_filter(may_fork=may_fork, has_scratch=has_scratch))
        if may_fork:
            self.asking = _FilterProgram(seccomp_filter(may_fork=True, has_scratch=has_scratch, asks_to_fork=True))
            _libc.prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # so that orphans are counted too
        _drop_privileges()

    def _ruleset_with(self, *writable: str) -> int | None:
        return _ruleset(*self.paths, [os.devnull, *writable]) if self.paths else None

    def enter(self, scratch: str | None) -> int | None:
        """Returns the descriptor on which each fork will ask for leave, if the kernel gives one."""
        ruleset = self._ruleset_with(scratch) if scratch else self.ruleset
        if ruleset is not None:
            _checked("Landlock", _libc.syscall, _RESTRICT_SELF, ruleset, 0)
            os.close(ruleset)
        if self.may_fork:
            with suppress(OSError):
                order = SECCOMP[os.uname().machine], _SET_MODE_FILTER, _WITH_LISTENER, ctypes.byref(self.asking)
                return _checked("a listener", _libc.syscall, *order)
        _checked("seccomp", _libc.prctl, _PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.byref(self.filter), 0, 0)
        return None
