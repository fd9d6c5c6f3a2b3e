"""Landlock for files, and a seccomp allow-list for everything else. Prepared once, entered by each child."""

import ctypes
import errno
import os
import struct
from typing import Any

_libc = ctypes.CDLL(None, use_errno=True)

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_READ_FILE, _READ_DIR, _EVERY_ACCESS = 1 << 2, 1 << 3, (1 << 13) - 1
_PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS, _SECCOMP_MODE_FILTER = 22, 38, 2

_ARCHITECTURES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
# Numbers on (x86-64, arm64). There is no call here to start, signal or trace a process, or to open a socket.
# fmt: off
_ALLOWED = {
    "read": (0, 63), "write": (1, 64), "close": (3, 57), "lseek": (8, 62), "pread64": (17, 67),
    "readv": (19, 65), "writev": (20, 66), "dup": (32, 23), "dup2": (33, None), "dup3": (292, 24),
    "stat": (4, None), "fstat": (5, 80), "lstat": (6, None), "newfstatat": (262, 79), "statx": (332, 291),
    "getdents64": (217, 61), "getcwd": (79, 17),
    "mmap": (9, 222), "mprotect": (10, 226), "munmap": (11, 215), "brk": (12, 214), "mremap": (25, 216),
    "madvise": (28, 233), "futex": (202, 98), "set_robust_list": (273, 99), "rseq": (334, 293),
    "rt_sigaction": (13, 134), "rt_sigprocmask": (14, 135), "rt_sigreturn": (15, 139),
    "sigaltstack": (131, 132), "alarm": (37, None), "setitimer": (38, 103), "restart_syscall": (219, 128),
    "nanosleep": (35, 101), "clock_nanosleep": (230, 115), "pselect6": (270, 72), "sched_yield": (24, 124),
    "clock_gettime": (228, 113), "clock_getres": (229, 114), "gettimeofday": (96, 169), "time": (201, None),
    "times": (100, 153), "getrusage": (98, 165), "getrandom": (318, 278), "uname": (63, 160),
    "getpid": (39, 172), "gettid": (186, 178), "getuid": (102, 174), "geteuid": (107, 175),
    "getgid": (104, 176), "getegid": (108, 177), "sched_getaffinity": (204, 123),
    "exit": (60, 93), "exit_group": (231, 94),
}
# fmt: on
_OPEN, _OPENAT, _FCNTL, _CLONE, _CLONE3 = (2, None), (257, 56), (72, 25), (56, 220), (435, 435)
_O_TRUNC, _CLONE_THREAD, _F_SETFL, _F_DUPFD_CLOEXEC = 0x200, 0x10000, 4, 1030
_LOAD, _IF_EQUAL, _IF_ABOVE, _IF_BITS, _RETURN = 0x20, 0x15, 0x25, 0x45, 0x06
_ALLOW = (_RETURN, 0, 0, 0x7FFF0000)
_DENY = (_RETURN, 0, 0, 0x50000 | errno.EACCES)
_UNKNOWN = (_RETURN, 0, 0, 0x50000 | errno.ENOSYS)

_Instruction = tuple[int, int, int, int]


class _FilterProgram(ctypes.Structure):
    _fields_ = [("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p)]


def _checked(function: Any, *args: Any) -> int:
    result: int = function(*(ctypes.c_long(each) if isinstance(each, int) else each for each in args))
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def _argument(index: int) -> _Instruction:
    return (_LOAD, 0, 0, 16 + 8 * index)


def _filter() -> list[_Instruction]:
    column, architecture = _ARCHITECTURES[os.uname().machine]
    rules: list[tuple[tuple[int, int | None], list[_Instruction]]] = [
        *((numbers, [_ALLOW]) for numbers in _ALLOWED.values()),
        # Early Landlock lets a read-only open truncate a file.
        (_OPEN, [_argument(1), (_IF_BITS, 0, 1, _O_TRUNC), _DENY, _ALLOW]),
        (_OPENAT, [_argument(2), (_IF_BITS, 0, 1, _O_TRUNC), _DENY, _ALLOW]),
        (
            _FCNTL,
            [_argument(1), (_IF_EQUAL, 2, 0, _F_DUPFD_CLOEXEC), (_IF_ABOVE, 0, 1, _F_SETFL), _DENY, _ALLOW],
        ),
        # Threads only. A filter can't read clone3's flags, so libc is made to fall back on clone.
        (_CLONE, [_argument(0), (_IF_BITS, 0, 1, _CLONE_THREAD), _ALLOW, _DENY]),
        (_CLONE3, [_UNKNOWN]),
    ]
    program = [(_LOAD, 0, 0, 4), (_IF_EQUAL, 1, 0, architecture), _DENY, (_LOAD, 0, 0, 0)]
    for numbers, decision in rules:
        if (number := numbers[column]) is not None:
            program += [(_IF_EQUAL, 0, len(decision), number), *decision]
    return [*program, _DENY]


def _ruleset(readable: list[str], listable: list[str]) -> int:
    ruleset = _checked(_libc.syscall, _CREATE_RULESET, struct.pack("Q", _EVERY_ACCESS), 8, 0)
    for paths, access in ((readable, _READ_FILE | _READ_DIR), (listable, _READ_DIR)):
        for path in paths:
            descriptor = os.open(path, os.O_PATH)
            rule = struct.pack("=Qi", access if os.path.isdir(path) else _READ_FILE, descriptor)
            _checked(_libc.syscall, _ADD_RULE, ruleset, 1, rule, 0)
            os.close(descriptor)
    return ruleset


class Confinement:
    """`landlock` is the readable and the listable paths, or None where bubblewrap already hides the rest."""

    def __init__(self, landlock: list[list[str]] | None) -> None:
        self.ruleset = _ruleset(*landlock) if landlock else None
        instructions = _filter()
        self.program = _FilterProgram(len(instructions), b"".join(struct.pack("HBBI", *i) for i in instructions))

    def enter(self) -> None:
        _checked(_libc.prctl, _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
        if self.ruleset is not None:
            _checked(_libc.syscall, _RESTRICT_SELF, self.ruleset, 0)
            os.close(self.ruleset)
        _checked(_libc.prctl, _PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.byref(self.program), 0, 0)
