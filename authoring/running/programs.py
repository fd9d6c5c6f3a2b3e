"""Run scripts and functions in clean interpreters, in a sandbox where one is asked for."""

import json
import os
import signal
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, get_args

from authoring import limits
from authoring.errors import WorkerError, bad_input
from authoring.running.workers import Limits, Profile, Run, Sandbox, run_forked
from authoring.values.convention import Convention

SANDBOX_VARIABLE = "FM_AUTHOR_SANDBOX"
_PLAIN = Convention()
_decode = json.JSONDecoder(parse_constant=int).decode  # int refuses NaN and Infinity


@cache
def _working_sandbox(wanted: str | None) -> Sandbox:
    if wanted and wanted not in get_args(Sandbox):
        raise bad_input(f"{SANDBOX_VARIABLE} is `{wanted}`; it must be landlock, bubblewrap or none")
    kinds: tuple[Sandbox, ...] = ("landlock", "bubblewrap") if sys.platform == "linux" else ()
    for kind in kinds:
        try:
            if (wanted or kind) == kind and run_script("print(1)", sandbox=kind).stdout == b"1\n":
                return kind
        except WorkerError:
            continue
    return "none"


def available_sandbox() -> Sandbox:
    return _working_sandbox(os.environ.get(SANDBOX_VARIABLE))


def chosen_sandbox(wanted: bool) -> Sandbox:
    """The sandbox for other people's code. Having none is an error unless the user has waived it."""
    kind = available_sandbox() if wanted else "none"
    if wanted and kind == "none":
        raise bad_input(
            "this machine has neither Landlock nor a working bubblewrap, so other people's code would run "
            "with your rights; install bubblewrap, or pass --no-sandbox if you trust the code"
        )
    return kind


def run_script(source: str, *, sandbox: Sandbox = "none", cpu_seconds: int = limits.CPU_SECONDS) -> Run:
    return run_forked(Profile(sandbox=sandbox), {"script": source}, Limits(cpu_seconds))


def ending(run: Run) -> str:
    """How a run ended, as the rest of a sentence."""
    if run.stopped_by:
        return f"passed its limit on {run.stopped_by}"
    if run.exit_code < 0:
        return f"was ended by signal {-run.exit_code} ({signal.strsignal(-run.exit_code)})"
    return f"exited with code {run.exit_code}"


@dataclass(frozen=True)
class Results:
    """A result for each input, in order. If some are missing, `problem` says why."""

    values: list[Any]
    problem: str = ""
    timed_out: bool = False


def call_each(
    source: str,
    inputs: Sequence[str],
    *,
    entry: str = "solve",
    steps: int = 0,
    sandbox: Sandbox = "none",
    hash_seed: int = 0,
    cpu_seconds: int = limits.CPU_SECONDS,
    convention: Convention = _PLAIN,
) -> Results:
    """Call a program on each input, the JSON text of its arguments' wire forms. `steps` sets the step guard.

    The entry `accept` takes `[args, actual, expected]`, and gives True, False, or the text of what it raised.
    """
    entry = convention.entry if entry == "solve" else entry
    request: dict[str, Any] = {"source": source, "entry": entry, "inputs": list(inputs), "steps": steps}
    request["result_bytes"] = 16 * limits.RESULT_BYTES
    profile = Profile(sandbox=sandbox, hash_seed=hash_seed)
    if not convention.is_plain:
        request["convention"] = convention.to_json()
        profile = replace(profile, handler="authoring.running.guest.conventions")
    run = run_forked(profile, request, Limits(cpu_seconds))
    values: list[Any] = []
    for line in bytes(run.stdout).split(b"\n")[:-1]:
        try:
            value = _decode(line[1:].decode())
        except (ValueError, RecursionError):
            line = b""
        if line.startswith(b"!"):
            return Results([], str(value))
        if not line.startswith(b"=") or len(values) == len(inputs):
            return Results([], "it wrote something other than results")
        values.append(value)
    if len(values) < len(inputs):
        return Results(values, f"it {ending(run)} after {len(values)} of {len(inputs)} calls", run.stopped_by == "time")
    return Results(values)
