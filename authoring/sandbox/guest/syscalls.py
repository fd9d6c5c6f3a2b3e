"""The seccomp filter: the system calls that confined code may make.

No call here starts a program, signals or traces a process, changes a file's mode or times, or opens a socket that
leads anywhere. Which files can be opened is for Landlock or bubblewrap to say.
"""

import errno
import os
import struct

_Numbers = tuple[int, int | None]  # on x86-64 and on arm64
_Instruction = tuple[int, int, int, int]  # operation, how many to skip if true, how many if false, operand

_ARCHITECTURES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
# fmt: off
_HARMLESS: dict[str, _Numbers] = {
    "read": (0, 63), "write": (1, 64), "close": (3, 57), "lseek": (8, 62), "pread64": (17, 67),
    "readv": (19, 65), "writev": (20, 66), "dup": (32, 23), "dup2": (33, None), "dup3": (292, 24),
    "stat": (4, None), "fstat": (5, 80), "lstat": (6, None), "newfstatat": (262, 79), "statx": (332, 291),
    "access": (21, None), "faccessat": (269, 48), "faccessat2": (439, 439),
    "readlink": (89, None), "readlinkat": (267, 78),
    "getdents64": (217, 61), "getcwd": (79, 17), "chdir": (80, 49), "fchdir": (81, 50), "umask": (95, 166),
    "mmap": (9, 222), "mprotect": (10, 226), "munmap": (11, 215), "brk": (12, 214), "mremap": (25, 216),
    "madvise": (28, 233), "futex": (202, 98), "set_robust_list": (273, 99), "rseq": (334, 293),
    "rt_sigaction": (13, 134), "rt_sigprocmask": (14, 135), "rt_sigreturn": (15, 139), "pause": (34, None),
    "sigaltstack": (131, 132), "alarm": (37, None), "setitimer": (38, 103), "getitimer": (36, 102),
    "restart_syscall": (219, 128), "nanosleep": (35, 101), "clock_nanosleep": (230, 115), "sched_yield": (24, 124),
    "clock_gettime": (228, 113), "clock_getres": (229, 114), "gettimeofday": (96, 169), "time": (201, None),
    "times": (100, 153), "getrusage": (98, 165), "getrlimit": (97, 163), "setrlimit": (160, 164),
    "getrandom": (318, 278), "uname": (63, 160), "sysinfo": (99, 179), "sched_getaffinity": (204, 123),
    "getpid": (39, 172), "getppid": (110, 173), "gettid": (186, 178), "getuid": (102, 174), "geteuid": (107, 175),
    "getgid": (104, 176), "getegid": (108, 177), "exit": (60, 93), "exit_group": (231, 94),
    # An event loop, which wakes itself through a pipe or a pair of sockets.
    "pipe": (22, None), "pipe2": (293, 59), "select": (23, None), "pselect6": (270, 72), "poll": (7, None),
    "ppoll": (271, 73), "epoll_create1": (291, 20), "epoll_ctl": (233, 21), "epoll_wait": (232, None),
    "epoll_pwait": (281, 22), "getsockname": (51, 204), "getsockopt": (55, 209), "sendto": (44, 206),
    "recvfrom": (45, 207),
}
_FOR_FORKS: dict[str, _Numbers] = {"wait4": (61, 260), "waitid": (247, 95), "sendmsg": (46, 211)}
_FOR_SCRATCH: dict[str, _Numbers] = {
    "mkdir": (83, None), "mkdirat": (258, 34), "rmdir": (84, None), "unlink": (87, None), "unlinkat": (263, 35),
    "rename": (82, None), "renameat": (264, 38), "renameat2": (316, 276), "symlink": (88, None),
    "symlinkat": (266, 36), "ftruncate": (77, 46), "pwrite64": (18, 68), "fsync": (74, 82), "fdatasync": (75, 83),
}
# fmt: on
_OPEN, _OPENAT, _FCNTL, _IOCTL, _SOCKETPAIR = (2, None), (257, 56), (72, 25), (16, 29), (53, 199)
_FORK, _CLONE, _CLONE3, _PRCTL, _PRLIMIT = (57, None), (56, 220), (435, 435), (157, 167), (302, 261)
SECCOMP = {"x86_64": 317, "aarch64": 277}

_F_DUPFD_TO_F_SETFL, _F_DUPFD_CLOEXEC = range(5), 1030
_TCGETS, _TIOCGWINSZ, _FIONBIO, _FIONCLEX, _FIOCLEX = 0x5401, 0x5413, 0x5421, 0x5450, 0x5451
_AF_UNIX, _SOCK_STREAM, _SOCKET_TYPE = 1, 1, 0xF
_CLONE_THREAD, _FLAGS_OF_FORK = 0x10000, 0x1200011
PR_SET_PDEATHSIG = 1

_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _IF_BITS, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x45, 0x06
_ALLOW = (_RETURN, 0, 0, 0x7FFF0000)
_DENY = (_RETURN, 0, 0, 0x50000 | errno.EACCES)
_ASK_THE_SERVER = (_RETURN, 0, 0, 0x7FC00000)
_UNKNOWN = (_RETURN, 0, 0, 0x50000 | errno.ENOSYS)
INSTRUCTION = struct.Struct("HBBI")


def seccomp_filter(*, may_fork: bool, has_scratch: bool, asks_to_fork: bool = False) -> bytes:
    machine = os.uname().machine
    if machine not in _ARCHITECTURES:
        raise OSError(f"there is no filter of system calls for {machine}, only for x86-64 and arm64")
    column, architecture = _ARCHITECTURES[machine]
    program = [(_LOAD, 0, 0, 4), (_IF_EQUAL, 1, 0, architecture), _DENY, (_LOAD, 0, 0, 0)]
    on_fork = _ASK_THE_SERVER if asks_to_fork else _ALLOW if may_fork else _DENY
    for numbers, decision in _conditional_calls(on_fork).items():
        if (number := numbers[column]) is not None:
            program += [(_IF_EQUAL, 0, len(decision), number), *decision]
    allowed = _HARMLESS | (_FOR_FORKS if may_fork else {}) | (_FOR_SCRATCH if has_scratch else {})
    program += _among(*(number for numbers in allowed.values() if (number := numbers[column]) is not None))
    return b"".join(INSTRUCTION.pack(*instruction) for instruction in program)


def _conditional_calls(on_fork: _Instruction) -> dict[_Numbers, list[_Instruction]]:
    forks = [(_IF_EQUAL, 1, 0, _FLAGS_OF_FORK), _DENY, on_fork]
    is_local = [_argument(0), (_IF_EQUAL, 1, 0, _AF_UNIX), _DENY]
    return {
        _OPEN: [_argument(1), *_unless_truncating_for_reading()],
        _OPENAT: [_argument(2), *_unless_truncating_for_reading()],
        _FCNTL: [_argument(1), *_among(*_F_DUPFD_TO_F_SETFL, _F_DUPFD_CLOEXEC)],
        _IOCTL: [_argument(1), *_among(_TCGETS, _TIOCGWINSZ, _FIONBIO, _FIONCLEX, _FIOCLEX)],
        # A datagram socket could send to any address, paired or not.
        _SOCKETPAIR: [*is_local, _argument(1), (_AND, 0, 0, _SOCKET_TYPE), *_among(_SOCK_STREAM)],
        _PRLIMIT: [_argument(0), *_among(0)],  # its own limits
        _PRCTL: [_argument(0), *_among(PR_SET_PDEATHSIG)],
        _FORK: [on_fork],
        _CLONE: [_argument(0), (_IF_BITS, 0, 1, _CLONE_THREAD), _ALLOW, *forks],
        _CLONE3: [_UNKNOWN],  # a filter can't read its flags, so libc is made to fall back on clone
    }


def _unless_truncating_for_reading() -> list[_Instruction]:
    """Early Landlock lets such an open empty a file."""
    writing = _among(os.O_WRONLY, os.O_RDWR)
    return [(_IF_BITS, 1, 0, os.O_TRUNC), _ALLOW, (_AND, 0, 0, os.O_ACCMODE), *writing]


def _argument(index: int) -> _Instruction:
    return (_LOAD, 0, 0, 16 + 8 * index)


def _among(*values: int) -> list[_Instruction]:
    """Allow the call if the loaded value is one of these.

    A binary search, because the kernel tries a new filter on every call's number, each time that a run starts.
    """
    if len(values) <= 8:
        return [*((_IF_EQUAL, len(values) - index, 0, value) for index, value in enumerate(values)), _DENY, _ALLOW]
    ordered, middle = sorted(values), len(values) // 2
    lower = _among(*ordered[:middle])
    return [(_IF_AT_LEAST, len(lower), 0, ordered[middle]), *lower, *_among(*ordered[middle:])]
