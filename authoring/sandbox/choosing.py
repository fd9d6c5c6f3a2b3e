"""Find out which sandbox works on this machine, by trying it."""

import os
import shutil
import sys

from authoring.errors import WorkerError, bad_input
from authoring.sandbox.runs import Limits, ending
from authoring.sandbox.servers import Profile, Sandbox
from authoring.sandbox.workers import run_forked

SANDBOX_VARIABLE = "FM_AUTHOR_SANDBOX"
_KINDS: tuple[Sandbox, ...] = ("landlock", "bubblewrap")
_WAIVED = "waived"
# Only successes are remembered: a failure may pass, as when the machine is out of processes.
_working: dict[str, Sandbox] = {}


def available_sandbox() -> Sandbox:
    return _search()[0]


def chosen_sandbox(wanted: bool) -> Sandbox:
    """The sandbox for other people's code. Having none is an error unless the user has waived it."""
    if not wanted or os.environ.get(SANDBOX_VARIABLE) == _WAIVED:
        return "none"
    kind, causes = _search()
    if kind == "none":
        raise bad_input(
            f"there is no sandbox, so other people's code would run with your rights ({'; '.join(causes)}). "
            f"If you trust the code, set {SANDBOX_VARIABLE}={_WAIVED}, or pass --no-sandbox to a command that has it"
        )
    return kind


def _search() -> tuple[Sandbox, list[str]]:
    """The first sandbox that works, or why none does."""
    setting = os.environ.get(SANDBOX_VARIABLE, "")
    if setting in _working:
        return _working[setting], []
    if setting in ("none", _WAIVED):
        return "none", [f"{SANDBOX_VARIABLE} is `{setting}`"]
    if setting and setting not in _KINDS:
        raise bad_input(f"{SANDBOX_VARIABLE} is `{setting}`; it must be landlock, bubblewrap, none or {_WAIVED}")
    if sys.platform != "linux":
        return "none", ["Landlock and bubblewrap need Linux"]
    causes = []
    for kind in _KINDS:
        if setting in ("", kind):
            if not (cause := _failure_of(kind)):
                return _working.setdefault(setting, kind), []
            causes.append(f"{kind}: {cause}")
    return "none", causes


def _failure_of(kind: Sandbox) -> str:
    if kind == "bubblewrap" and not shutil.which("bwrap"):
        return "`bwrap` is not installed"
    try:
        run = run_forked(Profile(sandbox=kind), {"script": "print(1)"}, Limits())
    except WorkerError as error:
        return str(error)
    return "" if run.stdout == b"1\n" else f"a trial script {ending(run)} {run.stderr.decode(errors='replace')}".strip()
