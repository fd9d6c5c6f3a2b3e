"""Run scripts and functions in clean interpreters, in a sandbox where one is asked for."""

import json
import math
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from authoring import limits
from authoring.sandbox.runs import Limits, Run, ending
from authoring.sandbox.servers import BATCHES_HANDLER, CALLS_HANDLER, Profile, Sandbox
from authoring.sandbox.workers import run_forked
from authoring.source.program import Program
from authoring.values.convention import Convention

_PLAIN = Convention()
_decode = json.JSONDecoder(parse_constant=int).decode  # int refuses NaN and Infinity
# Landlock and seccomp refuse with the first, bubblewrap with the next two, and the network's libraries with the rest.
_REFUSAL = re.compile(rb"raised (PermissionError|FileNotFoundError|OSError|gaierror|URLError)\b")


def run_script(
    source: str,
    *,
    sandbox: Sandbox = "none",
    cpu_seconds: float = limits.CPU_SECONDS,
    requirements: Sequence[str] = (),
    quiet: bool = False,
) -> Run:
    """Within a job, a script or a program has the job's requirements."""
    profile = Profile(sandbox=sandbox, requirements=tuple(requirements))
    return run_forked(profile, {"script": source, "quiet": quiet}, Limits(cpu_seconds))


def run_scripts(sources: Sequence[str], *, cpu_seconds: float = limits.CPU_SECONDS) -> list[Run]:
    """What a quiet `run_script` gives for each, at less cost if they are one fault's. CPU time may be left out."""
    boundary = os.urandom(16)
    request = {"sources": list(sources), "boundary": boundary}
    batch = run_forked(Profile(BATCHES_HANDLER), request, Limits(cpu_seconds))
    pieces = batch.stdout.split(boundary)[:-1]
    runs = [
        Run(stdout, stderr, int(status.split()[0]), float(status.split()[1]))
        for stdout, status, stderr in zip(pieces[::2], pieces[1::2], batch.stderr.split(boundary)[:-1])
    ]
    return runs + [run_script(source, cpu_seconds=cpu_seconds, quiet=True) for source in sources[len(runs) :]]


@dataclass(frozen=True)
class Results:
    """A result for each input, in order. If some are missing, `problem` says why, unless the caller stopped early."""

    values: list[Any]
    problem: str = ""
    timed_out: bool = False
    stopped_early: bool = False
    denied: str = ""
    """A remark for the user, if the program seems to have run into the sandbox."""
    has_loaded: bool = False


def call_each(
    source: str | Program,
    inputs: Sequence[str],
    *,
    entry: str = "solve",
    steps: int = 0,
    sandbox: Sandbox = "none",
    hash_seed: int = 0,
    cpu_seconds: float = limits.CPU_SECONDS,
    call_seconds: float | None = None,
    until: Callable[[int, Any], bool] | None = None,
    convention: Convention = _PLAIN,
    withheld: str = "",
) -> Results:
    """Call a program on each input, the JSON text of its arguments' wire forms. `steps` sets the step guard.

    `cpu_seconds` is for the whole run, and `call_seconds` for loading and for each call, time asleep included.
    The run ends at the first result for which `until(index, result)` is true.
    `withheld` is a function or class of the standard library that the program must do without.
    The entry `accept` takes `[args, actual, expected]`, and gives True, False, or the text of what it raised.
    """
    entry = convention.entry if entry == "solve" else entry
    program = source if isinstance(source, Program) else Program.single(source)
    request: dict[str, Any] = {
        "source": as_sent(program),
        "entry": entry,
        "inputs": f"[{','.join(inputs)}]",
        "steps": steps,
        "withheld": withheld,
        "result_bytes": 16 * limits.RESULT_BYTES,
        "convention": convention.to_json(),
    }
    lines = _Lines(len(inputs), until)
    allowed = Limits(cpu_seconds, call_seconds=call_seconds or math.inf)
    profile = Profile(CALLS_HANDLER, sandbox=sandbox, hash_seed=hash_seed, requirements=program.requirements)
    run = run_forked(profile, request, allowed, lines.take)
    denied = _denial(run) if sandbox != "none" else ""
    if withheld and b"raised ImportError" in run.stdout:
        denied = f"the case was made from `{withheld}`, so a repair cannot use that"
    if lines.problem:
        return Results([], lines.problem, denied=denied)
    if lines.stopped_early or len(lines.values) == len(inputs):
        return Results(lines.values, stopped_early=lines.stopped_early, denied=denied, has_loaded=True)
    problem = f"it {ending(run)} after {len(lines.values)} of {len(inputs)} calls"
    return Results(lines.values, problem, run.stopped_by == "time", denied=denied, has_loaded=lines.has_loaded)


def as_sent(program: Program) -> str | dict[str, Any]:
    """What a guest's `load_program` takes."""
    if not program.is_package:
        return program.code
    return {
        "files": dict(program.files),
        "lenient": program.lenient,
        "modules": program.modules,
        "entry": program.entry,
    }


def _denial(run: Run) -> str:
    if refusal := _REFUSAL.search(run.stdout):
        return f"the {refusal[1].decode()} may come from the sandbox, which allows no files, network or other programs"
    return ""


class _Lines:
    """Reads the guest's lines of JSON: why the program did not load, or an empty text, and then each result."""

    def __init__(self, count: int, until: Callable[[int, Any], bool] | None) -> None:
        self.count, self.until = count, until
        self.values: list[Any] = []
        self.problem = ""
        self.stopped_early = False
        self.has_loaded = False
        self._unfinished = b""

    def take(self, chunk: bytes) -> bool:
        """Whether more is wanted."""
        lines, _, self._unfinished = (self._unfinished + chunk).rpartition(b"\n")
        try:
            values = _decode("[" + lines.decode().replace("\n", ",") + "]")
        except (ValueError, RecursionError):
            values = None
        if values and not self.has_loaded:
            self.has_loaded, self.problem = True, str(values.pop(0))
        if values is None or len(self.values) + len(values) > self.count:
            self.problem = "it wrote something other than results"
        else:
            self._add(values)
        return not self.problem and not self.stopped_early

    def _add(self, values: list[Any]) -> None:
        first = len(self.values)
        self.values += values
        if self.until:
            for index, value in enumerate(values, first):
                if self.until(index, value):
                    del self.values[index + 1 :]
                    self.stopped_early = True
                    return
