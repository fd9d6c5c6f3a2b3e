"""A warm interpreter that forks once for each run.

It never sees a request or a result: the child reads and writes the caller's pipes. So no run can find
another's code or answers in the memory that it inherits.
"""

import _socket
import ctypes
import gc
import importlib
import json
import marshal
import os
import resource
import signal
import site
import struct
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from authoring.running.guest.confinement import Confinement

READY = b"\x06"
STATUS = struct.Struct("id")
_PIPES = struct.Struct("3i")
_PR_SET_PDEATHSIG = 1
_libc = ctypes.CDLL(None)


def die_with_parent() -> None:
    if sys.platform == "linux":
        _libc.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)


def serve() -> None:
    config = json.loads(sys.argv.pop())
    control = _socket.socket(fileno=config["socket"])
    if config["preload"]:
        gc.set_threshold(50_000)  # imports and the search make many objects, and hardly a cycle
    sys.path += config["path"]
    handler = importlib.import_module(config["handler"]).handle
    for module in config["preload"]:
        # Work that every fork would otherwise repeat.
        if before_forks := getattr(importlib.import_module(module), "before_forks", None):
            before_forks()
    confinement = Confinement(config["landlock"]) if config["confined"] else None
    if not config["preload"]:
        _forget_the_tool(config["home"])
    site.setquit()
    gc.freeze()
    with suppress(ConnectionError):
        while True:
            message, attached, _, _ = control.recvmsg(1, _socket.CMSG_LEN(_PIPES.size))
            if not message:
                return
            _run(control, _PIPES.unpack(attached[0][2]), handler, confinement)


def _forget_the_tool(home: str) -> None:
    sys.path.remove(home)
    for name in [name for name in sys.modules if name.partition(".")[0] == "authoring"]:
        del sys.modules[name]
    os.environ.clear()


def _run(control: Any, pipes: tuple[int, ...], handler: Callable[[Any], int], confinement: Confinement | None) -> None:
    folder = "/" if confinement else _scratch_folder()
    pid = os.fork()
    if pid == 0:
        code = 70
        try:
            control.close()
            code = handler(_enter(pipes, folder, confinement))
        except BaseException as error:
            os.write(2, f"{type(error).__name__}: {error}\n".encode(errors="replace"))
        finally:
            os._exit(code)
    try:
        for pipe in pipes:
            os.close(pipe)
        control.recv(1)  # the caller has all that it wants, or is gone
    finally:
        for kill in (os.killpg, os.kill):
            with suppress(OSError):
                kill(pid, signal.SIGKILL)
        _, status, usage = os.wait4(pid, 0)
        if not confinement:
            _remove(folder)
    control.send(STATUS.pack(os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime))


def _scratch_folder() -> str:
    folder = f"{os.getcwd()}/fm-author-{os.urandom(8).hex()}"
    os.mkdir(folder, 0o700)
    return folder


def _remove(folder: str) -> None:
    try:
        os.rmdir(folder)
    except OSError:
        importlib.import_module("shutil").rmtree(folder, ignore_errors=True)


def _enter(pipes: tuple[int, ...], folder: str, confinement: Confinement | None) -> Any:
    """Turn the child into a limited process of its own, and return its request."""
    os.setpgid(0, 0)
    die_with_parent()
    for standard, pipe in enumerate(pipes):
        os.dup2(pipe, standard)
        os.close(pipe)
    os.chdir(folder)
    with open(0, "rb", closefd=False) as stdin:
        cpu, memory, output, request = marshal.loads(stdin.read())
    for limit, value in (
        (resource.RLIMIT_CORE, 0),
        (resource.RLIMIT_CPU, cpu),
        (resource.RLIMIT_AS, memory),
        (resource.RLIMIT_FSIZE, output),
    ):
        # A tighter limit of the caller's stays, and macOS has no limit on memory to set.
        with suppress(ValueError, OSError):
            resource.setrlimit(limit, (value, value))
    if confinement:
        confinement.enter()
    os.write(1, READY)
    return request
