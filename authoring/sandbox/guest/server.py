"""A warm interpreter that forks once for each run.

It never sees a request or a result: the child reads and writes the caller's pipes. So no run can find
another's code or answers in the memory that it inherits.

An order is one message: the run's limits, with the child's three pipes and a socket, the leash. The run ends if
the caller writes to the leash or drops it, and its status goes back that way. Nothing else is said on the control
socket, so many processes can share it, and one that dies leaves no conversation half done.
"""

import _socket
import _thread
import gc
import importlib
import json
import marshal
import os
import resource
import select
import signal
import site
import struct
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from authoring.sandbox.guest.confinement import Confinement, die_with_parent
from authoring.sandbox.guest.forks import MOST_PROCESSES, Descendants
from authoring.sandbox.guest.timing import Allowance, Timer, calls_begun, kernel_cpu_limit

READY = b"\x06"
ORDER = struct.Struct("dddqq")  # an Allowance, bytes of memory, bytes in a file
STATUS = struct.Struct("i?dd")  # exit code, whether time ran out, seconds, seconds of CPU
_DESCRIPTORS, _DESCRIPTOR = struct.Struct("4i"), struct.Struct("i")
_THREAD_STACK_BYTES = 8 * 1024 * 1024
# Numerical libraries would start a thread for each core, which costs memory and changes how sums round.
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}


def serve() -> None:
    server = _Server(json.loads(sys.argv.pop()))
    site.setquit()
    gc.freeze()
    with suppress(ConnectionError):
        while True:
            order, attached, _, _ = server.control.recvmsg(ORDER.size, _socket.CMSG_LEN(_DESCRIPTORS.size))
            if not order:
                os._exit(0)  # tidying up would take as long as many runs
            *pipes, leash = _DESCRIPTORS.unpack(attached[0][2])
            status = server.run(ORDER.unpack(order), pipes, leash)
            with suppress(OSError):  # the caller is gone
                os.write(leash, status)
            for descriptor in (*pipes, leash):
                os.close(descriptor)


class _Server:
    def __init__(self, config: dict[str, Any]) -> None:
        self.control = _socket.socket(fileno=config["socket"])
        self.processes = Descendants(config["proc"])
        self.listeners, self.for_listeners = _socket.socketpair()
        self.has_scratch: bool = config["scratch"]
        is_job = bool(config["preload"])
        if is_job:
            gc.set_threshold(50_000)  # imports and the search make many objects, and hardly a cycle
        self.after_standard_library = sys.path.index(config["home"])
        sys.path += config["path"]
        self.handler = importlib.import_module(config["handler"])
        if is_job:
            self.handler.prepare(config["preload"], config["sandbox"], config["helpers"])
        self.confinement = None
        if config["sandbox"] != "none":
            may_fork = getattr(self.handler, "FORKS", False)
            self.confinement = Confinement(config["landlock"], may_fork=may_fork, has_scratch=self.has_scratch)
        if not is_job:
            _forget_the_tool(config["home"])
        self.third_party: list[str] = config["third_party"]
        _thread.stack_size(_THREAD_STACK_BYTES)  # by default it follows the user's `ulimit -s`
        self.child_ended, self.wakeup = os.pipe()
        os.set_blocking(self.wakeup, False)
        signal.set_wakeup_fd(self.wakeup)
        signal.signal(signal.SIGCHLD, lambda *_: None)

    def run(self, order: tuple[Any, ...], pipes: Sequence[int], leash: int) -> bytes:
        scratch = _scratch_folder() if self.has_scratch else None
        calls_begun[0] = 0
        began = time.perf_counter()
        pid = os.fork()
        if pid == 0:
            code = 70
            try:
                self._leave_server(leash)
                code = self.handler.handle(self._enter(order, pipes, scratch))
            except BaseException as error:
                os.write(2, f"{type(error).__name__}: {error}\n".encode(errors="replace"))
            finally:
                os._exit(code)
        code, is_late, cpu_seconds = self._wait(pid, leash, Timer(pid, pipes, self.processes, Allowance(*order[:3])))
        seconds = time.perf_counter() - began
        if scratch:
            _remove(scratch)
        return STATUS.pack(code, is_late or code == -signal.SIGXCPU, seconds, cpu_seconds)

    def _wait(self, pid: int, leash: int, timer: Timer) -> tuple[int, bool, float]:
        """The child's exit code, whether we ended it for lack of time, and its CPU time. Its forks end with it."""
        poller = select.poll()
        for descriptor in (leash, self.child_ended, self.listeners.fileno()):
            poller.register(descriptor, select.POLLIN)
        ended, is_late, listener = 0, False, -1
        while not ended:
            ready = dict(poller.poll(timer.pause * 1000))
            if self.child_ended in ready:
                os.read(self.child_ended, 1024)
            if self.listeners.fileno() in ready:
                attached = self.listeners.recvmsg(1, _socket.CMSG_LEN(_DESCRIPTOR.size))[1]
                [listener] = _DESCRIPTOR.unpack(attached[0][2])
                poller.register(listener, select.POLLIN)
            if ready.get(listener, 0) & select.POLLIN:
                self.processes.answer_fork(listener)
            is_late = not ready and timer.has_run_out()
            if is_over := is_late or leash in ready or (not ready and listener < 0 and self._has_too_many()):
                os.kill(pid, signal.SIGKILL)
            ended, status, usage = os.wait4(pid, 0 if is_over else os.WNOHANG)
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)
            while True:
                os.waitpid(-pid, 0)
        with suppress(OSError):
            os.close(listener)
        code = os.waitstatus_to_exitcode(status)
        return code, is_late and code < 0, usage.ru_utime + usage.ru_stime

    def _has_too_many(self) -> bool:
        """For kernels, such as gVisor's, that cannot hold a fork back."""
        return bool(self.confinement and self.confinement.may_fork) and self.processes.count() > MOST_PROCESSES

    def _leave_server(self, leash: int) -> None:
        os.setpgid(0, 0)
        die_with_parent()
        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        self.listeners.close()
        for descriptor in (self.control.detach(), leash, self.child_ended, self.wakeup, self.processes.proc):
            if descriptor is not None:
                os.close(descriptor)

    def _enter(self, order: tuple[Any, ...], pipes: Sequence[int], scratch: str | None) -> Any:
        """Turn the child into a limited process of its own, and return its request."""
        # Standard input is another pipe: a run that reopened the request's would seem to be waiting for its caller.
        empty, its_writer = os.pipe()
        os.close(its_writer)
        for standard, pipe in enumerate((empty, *pipes[1:])):
            os.dup2(pipe, standard)
            os.close(pipe)
        os.chdir(scratch or "/")
        with open(pipes[0], "rb", buffering=0) as file:
            request = marshal.loads(file.read())
        cpu_seconds, _, _, memory, file_size = order
        cpu_limit = kernel_cpu_limit(cpu_seconds)
        for limit, values in (
            (resource.RLIMIT_CORE, (0, 0)),
            (resource.RLIMIT_CPU, (cpu_limit, cpu_limit + 1)),  # the first sends SIGXCPU, which says why it ended
            (resource.RLIMIT_AS, (memory, memory)),
            (resource.RLIMIT_FSIZE, (file_size, file_size)),
        ):
            # A tighter limit of the caller's stays, and macOS has no limit on memory to set.
            with suppress(ValueError, OSError):
                resource.setrlimit(limit, values)
        if self.confinement and (listener := self.confinement.enter(scratch)) is not None:
            self.for_listeners.sendmsg([b"."], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, _DESCRIPTOR.pack(listener))])
            os.close(listener)
        self.for_listeners.close()
        if self.third_party:
            # Only now: none of its code may run in the server, which is not confined.
            sys.path[self.after_standard_library : self.after_standard_library] = self.third_party
            os.environ.update(_ONE_THREAD, FM_AUTHOR_ENVIRONMENT=self.third_party[0])
        os.write(1, READY)
        return request


def _forget_the_tool(home: str) -> None:
    sys.path.remove(home)
    for name in [name for name in sys.modules if name.partition(".")[0] == "authoring"]:
        del sys.modules[name]
    os.environ.clear()


def _scratch_folder() -> str:
    folder = f"{os.getcwd()}/fm-author-{os.urandom(8).hex()}"
    os.mkdir(folder, 0o700)
    return folder


def _remove(folder: str) -> None:
    try:
        os.rmdir(folder)
    except OSError:
        importlib.import_module("shutil").rmtree(folder, ignore_errors=True)
