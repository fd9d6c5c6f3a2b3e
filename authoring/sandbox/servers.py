"""Start and stop one fork server."""

import json
import os
import select
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from authoring.resources import PACKAGE, TEMPLATES
from authoring.sandbox import visibility
from authoring.sandbox.environments import cache_folder, environment

Sandbox = Literal["landlock", "bubblewrap", "none"]
_BOOT = "import sys; sys.path.append({!r}); from authoring.sandbox.guest.server import serve; serve()"
SCRIPTS_HANDLER = "authoring.sandbox.guest.scripts"
BATCHES_HANDLER = "authoring.sandbox.guest.batches"
CALLS_HANDLER = "authoring.sandbox.guest.calls"
PROBED_HANDLER = "authoring.scoring.search.probed"


@dataclass(frozen=True)
class Profile:
    """A kind of fork server. With nothing to preload, it offers the standard library alone; otherwise it runs jobs."""

    handler: str = SCRIPTS_HANDLER
    preload: tuple[str, ...] = ()
    sandbox: Sandbox = "none"
    hash_seed: int = 0
    readable: tuple[str, ...] = ()
    scratch: bool = False
    """Whether a run in the sandbox gets a folder to write in. One outside it always does."""
    requirements: tuple[str, ...] = ()
    """The pinned third-party packages that its runs can import."""


def helper_profiles(sandbox: Sandbox, requirements: tuple[str, ...] = ()) -> list[Profile]:
    handlers = (SCRIPTS_HANDLER, BATCHES_HANDLER, CALLS_HANDLER)
    profiles = (Profile(handler, sandbox=sandbox, requirements=requirements) for handler in handlers)
    seeded = [replace(profile, hash_seed=seed) for profile in profiles for seed in (0, 1, 2)]
    return [*seeded, Profile(PROBED_HANDLER, sandbox=sandbox, requirements=requirements)]


class Server:
    """A server of jobs has helpers: servers of programs in the same sandbox, which all its forks share.

    A confined job could not start those, so we do, when it first writes to one.
    """

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self._third_party = [str(environment(profile.requirements))] if profile.requirements else []
        self.control, self._far_end = socket.socketpair()
        self.process: subprocess.Popen[bytes] | None = None
        helpers = helper_profiles(profile.sandbox, profile.requirements) if profile.preload else []
        self.helpers = list(map(Server, helpers))

    def start(self) -> None:
        profile = self.profile
        with self._far_end, ExitStack() as stack:
            proc = None
            with suppress(OSError):
                stack.callback(os.close, proc := os.open("/proc", os.O_RDONLY))
            helpers = [helper.control.fileno() for helper in self.helpers]
            readable = [*_readable(profile), *self._third_party]
            config = _config(profile, readable, self._third_party)
            config |= {"socket": self._far_end.fileno(), "proc": proc, "helpers": helpers}
            interpreter = [sys.executable]
            if profile.sandbox == "bubblewrap":
                interpreter = visibility.bubblewrap_command(
                    readable, scratch=profile.scratch, with_tool=profile.handler == PROBED_HANDLER
                )
            self.process = subprocess.Popen(
                [*interpreter, "-S", "-P", "-Wignore", "-c", _BOOT.format(config["home"]), json.dumps(config)],
                # Pipes, like those that a child puts in their place: sys.stdout remembers whether it can seek.
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                pass_fds=[self._far_end.fileno(), *helpers, *([] if proc is None else [proc])],
                env=_variables(profile),
                cwd=tempfile.gettempdir(),
                start_new_session=True,  # Ctrl-C reaches only the command, whose exit then ends its workers
            )

    def helpers_to_start(self) -> dict[int, Callable[[], None]]:
        """By the descriptor that becomes readable when one is needed."""
        return {helper._far_end.fileno(): helper.start for helper in self.helpers if not helper.process}

    def is_ready(self) -> bool:
        """A server never writes to its control socket, so anything to read means that it has ended."""
        poller = select.poll()
        for server in (self, *self.helpers):
            poller.register(server.control, select.POLLIN)
        return not poller.poll(0)

    def disown(self) -> None:
        """Let go of the server without ending it, as a fork of its owner must."""
        for server in (self, *self.helpers):
            server.control.close()
            server._far_end.close()

    def hang_up(self) -> None:
        for server in (self, *self.helpers):
            with suppress(OSError):
                server.control.shutdown(socket.SHUT_RDWR)

    def close(self) -> str:
        """End the server, once its run has been stopped. Returns its last words."""
        self.hang_up()
        self.disown()
        for helper in self.helpers:
            helper.close()
        said = self.process.communicate()[0] if self.process else b""
        return said.decode(errors="replace").strip().rpartition("\n")[2]


def _config(profile: Profile, readable: list[str], third_party: list[str]) -> dict[str, Any]:
    is_disguised = profile.sandbox == "bubblewrap" and not profile.preload
    return {
        "home": visibility.TOOL_FOLDER if is_disguised else str(PACKAGE.parent),
        "handler": profile.handler,
        "preload": profile.preload,
        "path": _library_folders() if profile.preload else [],
        "third_party": third_party,
        "sandbox": profile.sandbox,
        "landlock": visibility.landlock_paths(readable) if profile.sandbox == "landlock" else None,
        "scratch": profile.scratch or profile.sandbox == "none",
    }


def _readable(profile: Profile) -> list[str]:
    """What a run in the sandbox may read, besides the standard library."""
    if not profile.preload:
        return []
    return [str(PACKAGE), str(TEMPLATES), *_library_folders(), str(_hypothesis_cache()), *profile.readable]


def _library_folders() -> list[str]:
    """Where our dependencies are. The user's own folders stay out, so that results don't depend on them."""
    return [entry for entry in sys.path if entry.endswith("-packages") or Path(entry, "hypothesis").is_dir()]


def _hypothesis_cache() -> Path:
    return cache_folder() / "hypothesis"


def _variables(profile: Profile) -> dict[str, str]:
    variables = {"PYTHONHASHSEED": str(profile.hash_seed), "PYTHONUTF8": "1", "TZ": "UTC"}
    variables["MALLOC_ARENA_MAX"] = "1"  # glibc would set aside 64 MB of the memory limit for each thread
    kept = ["LD_LIBRARY_PATH", "PATH"] if profile.sandbox == "bubblewrap" else ["LD_LIBRARY_PATH"]
    if profile.preload:
        # black cannot be imported without a home folder's name, and the sandbox hides the list of users.
        variables |= {"HOME": "/nonexistent", "HYPOTHESIS_STORAGE_DIRECTORY": str(_hypothesis_cache())}
        variables["HYPOTHESIS_NO_PLUGINS"] = "1"  # draws must not depend on what else is installed
        kept += ["HOME", "XDG_CACHE_HOME", "TMPDIR"] if profile.sandbox == "none" else []
    return variables | {name: os.environ[name] for name in kept if name in os.environ}
