"""Start, reuse and stop fork servers, and collect one run's output."""

import atexit
import json
import marshal
import os
import selectors
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO, Literal

from authoring import limits
from authoring.errors import Problem, WorkerError
from authoring.resources import PACKAGE
from authoring.running import sandbox
from authoring.running.guest.server import READY, STATUS

Sandbox = Literal["landlock", "bubblewrap", "none"]
_BOOT = "import sys; sys.path.append({!r}); from authoring.running.guest.server import serve; serve()"


@dataclass(frozen=True)
class Profile:
    """A kind of fork server. With nothing to preload, it offers the standard library alone."""

    handler: str = "authoring.running.guest.programs"
    preload: tuple[str, ...] = ()
    sandbox: Sandbox = "none"
    hash_seed: int = 0


@dataclass(frozen=True)
class Limits:
    cpu_seconds: int = limits.CPU_SECONDS
    memory_bytes: int = limits.MEMORY_BYTES
    output_bytes: int = limits.OUTPUT_BYTES


@dataclass
class Run:
    stdout: bytearray = field(default_factory=bytearray)
    stderr: bytearray = field(default_factory=bytearray)
    exit_code: int = 0
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    stopped_by: Literal["time", "output", None] = None


def _environment(profile: Profile) -> dict[str, str]:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))
    kept = ("LD_LIBRARY_PATH", "XDG_CACHE_HOME", "TMPDIR") if profile.preload else ("LD_LIBRARY_PATH",)
    return {
        **{name: os.environ[name] for name in kept if name in os.environ},
        **({"HYPOTHESIS_STORAGE_DIRECTORY": str(cache / "fm-author" / "hypothesis")} if profile.preload else {}),
        **{"PYTHONHASHSEED": str(profile.hash_seed), "PYTHONUTF8": "1", "TZ": "UTC"},
    }


def _library_folders() -> list[str]:
    """Where our dependencies are. The user's own folders stay out, so that results don't depend on them."""
    return [entry for entry in sys.path if entry.endswith("-packages") or Path(entry, "hypothesis").is_dir()]


class _Server:
    def __init__(self, profile: Profile) -> None:
        self.control, far_end = socket.socketpair()
        wrapped = profile.sandbox == "bubblewrap"
        home = "/tool" if wrapped else str(PACKAGE.parent)
        config = {
            "socket": far_end.fileno(),
            "home": home,
            "handler": profile.handler,
            "preload": profile.preload,
            "path": _library_folders() if profile.preload else [],
            "confined": profile.sandbox != "none",
            "landlock": sandbox.landlock_paths() if profile.sandbox == "landlock" else None,
        }
        interpreter = sandbox.bubblewrap_command() if wrapped else [sys.executable]
        with far_end:
            self.process = subprocess.Popen(
                [*interpreter, "-S", "-P", "-Wignore", "-c", _BOOT.format(home), json.dumps(config)],
                # Pipes, like those that a child puts in their place: sys.stdout remembers whether it can seek.
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                pass_fds=[far_end.fileno()],
                env=_environment(profile) | ({"PATH": os.environ.get("PATH", "")} if wrapped else {}),
                cwd=tempfile.gettempdir(),
                start_new_session=True,  # Ctrl-C reaches only the command, whose exit then ends its workers
            )

    def run(self, request: Any, allowed: Limits) -> Run:
        message = marshal.dumps((allowed.cpu_seconds, allowed.memory_bytes, allowed.output_bytes, request))
        with ExitStack() as stack:
            (its_stdin, stdin), (stdout, its_stdout), (stderr, its_stderr) = (_pipe(stack) for _ in range(3))
            with its_stdin, its_stdout, its_stderr:
                socket.send_fds(self.control, [b"r"], [end.fileno() for end in (its_stdin, its_stdout, its_stderr)])
            with stdin:
                stdin.write(message)
            run = _collect(stdout.fileno(), stderr.fileno(), allowed)
        self.control.send(b"e")
        reply = self.control.recv(STATUS.size)
        if not reply or not run.stdout.startswith(READY):
            raise ConnectionError(run.stderr.decode(errors="replace").strip())
        del run.stdout[: len(READY)]
        run.exit_code, run.cpu_seconds = STATUS.unpack(reply)
        if run.exit_code < 0 and run.cpu_seconds > allowed.cpu_seconds * 0.9:
            run.stopped_by = "time"
        return run

    def is_ready(self) -> bool:
        """An idle server says nothing, so anything to read means that it has ended."""
        with selectors.PollSelector() as selector:
            selector.register(self.control, selectors.EVENT_READ)
            return not selector.select(0)

    def hang_up(self) -> None:
        with suppress(OSError):
            self.control.shutdown(socket.SHUT_RDWR)

    def close(self) -> str:
        """End the server and whatever it runs. Returns its last words."""
        _live.discard(self)
        self.hang_up()
        self.control.close()
        return self.process.communicate()[0].decode(errors="replace").strip().rpartition("\n")[2]


def _pipe(stack: ExitStack) -> tuple[BinaryIO, BinaryIO]:
    reader, writer = os.pipe()
    return stack.enter_context(open(reader, "rb", buffering=0)), stack.enter_context(open(writer, "wb"))


def _collect(stdout: int, stderr: int, allowed: Limits) -> Run:
    run = Run()
    began = None  # the clock starts with the child's first byte, so a server's start-up is no run's time
    with selectors.PollSelector() as selector:
        selector.register(stdout, selectors.EVENT_READ, run.stdout)
        selector.register(stderr, selectors.EVENT_READ, run.stderr)
        while selector.get_map() and not run.stopped_by:
            for key, _ in selector.select(1):
                began = began or time.perf_counter()
                if chunk := os.read(key.fd, 1 << 16):
                    key.data.extend(chunk)
                else:
                    selector.unregister(key.fd)
            run.seconds = time.perf_counter() - began if began else 0.0
            if len(run.stdout) + len(run.stderr) > allowed.output_bytes:
                run.stopped_by = "output"
            elif run.seconds > allowed.cpu_seconds * limits.WALL_FACTOR:
                run.stopped_by = "time"
    return run


_idle: dict[Profile, list[_Server]] = {}
_live: set[_Server] = set()
_for_forks: dict[Profile, _Server] = {}


def run_forked(profile: Profile, request: Any, allowed: Limits) -> Run:
    """Run one request in a new process. Safe to call from many threads."""
    server = _idle_server(profile) or _new_server(profile)
    try:
        run = server.run(request, allowed)
    except OSError as error:
        reason = server.close() or str(error) or "it was stopped"
        raise WorkerError(Problem(f"a worker failed: {reason}", kind="failure")) from None
    except BaseException:
        server.close()
        raise
    if profile.preload and (run.exit_code or run.stopped_by):
        server.close()  # the job may have died in mid-conversation with a server that its forks share
    else:
        _idle.setdefault(profile, []).append(server)
    return run


def _idle_server(profile: Profile) -> _Server | None:
    with suppress(IndexError):  # another thread may take the last one at any moment
        while not (server := _idle.get(profile, []).pop()).is_ready():
            server.close()
        return server
    return None


def _new_server(profile: Profile) -> _Server:
    try:
        _live.add(server := _Server(profile))
    except OSError as error:
        raise WorkerError(Problem(f"a worker could not start: {error}", kind="failure")) from None
    return server


def start_servers(profile: Profile, count: int) -> None:
    """Have `count` servers load their modules while the caller does something else."""
    idle = _idle.setdefault(profile, [])
    idle += [_new_server(profile) for _ in range(count - len(idle))]


def share_server_with_forks(profile: Profile) -> None:
    """Start one server for all forks of this process, which must run one after another."""
    _for_forks[profile] = _new_server(profile)


def interrupt_workers() -> None:
    """Make every run in progress fail at once."""
    for server in list(_live):
        server.hang_up()
    _idle.clear()


@atexit.register
def close_workers() -> None:
    interrupt_workers()
    for server in list(_live):
        server.close()


def _disown_workers() -> None:
    for server in _live - set(_for_forks.values()):
        server.control.close()
    _live.clear()
    _idle.clear()
    _idle.update({profile: [server] for profile, server in _for_forks.items()})
    _for_forks.clear()


os.register_at_fork(after_in_child=_disown_workers)
