"""Run a script as `python script.py` would, or call one function of a program on many inputs."""

import atexit
import json
import os
import sys
import types
from collections.abc import Iterable
from contextlib import nullcontext, redirect_stderr
from functools import partial
from typing import Any

from authoring import runtime
from authoring.sandbox.guest.loading import load_program
from authoring.sandbox.guest.outcomes import Discarded, as_line, outcome_line
from authoring.sandbox.guest.timing import calls_begun
from authoring.values.accepting import decision
from authoring.values.state import saved_state

compiled = partial(compile, filename="script.py", mode="exec", dont_inherit=True)


class Caller:
    """Calls a function that takes and returns JSON, as a format-1 script does."""

    def outcome(self, function: Any, args: Any, namespace: dict[str, Any], steps: int) -> bytes:
        return as_line(runtime.outcome_within(steps, function, args)) if steps else outcome_line(function, args)

    def accepted(self, accept: Any, args: Any, actual: Any, expected: Any, namespace: dict[str, Any]) -> bool:
        if runtime.is_reserved(actual) or runtime.is_reserved(expected):
            return runtime.equal(actual, expected)
        return decision(accept, lambda wire: json.loads(as_line(wire)), args, actual, expected)


def handle(request: dict[str, Any]) -> int:
    if "script" in request:
        return run_as_main(map(compiled, [request["script"]]), quiet=request.get("quiet", False))
    return call_each(Caller(), **request)


def _installed(module: types.ModuleType) -> dict[str, Any]:
    sys.modules[module.__name__] = module
    sys.argv[:] = ["script.py"]
    return vars(module)


def run_as_main(parts: Iterable[types.CodeType], *, quiet: bool = False) -> int:
    """Run a script, given in pieces, and return its exit code. If `quiet`, its standard error has only how it ended."""
    code, namespace = 0, _installed(types.ModuleType("__main__"))
    try:
        with redirect_stderr(Discarded()) if quiet else nullcontext():
            for part in parts:
                exec(part, namespace)
    except SystemExit as stop:
        code = stop.code if isinstance(stop.code, int) else int(stop.code is not None)
        if not isinstance(stop.code, int | None):
            print(stop.code, file=sys.stderr)
    except BaseException as error:
        code = 1
        sys.excepthook(type(error), error, error.__traceback__ and error.__traceback__.tb_next)
    if threading := sys.modules.get("threading"):
        threading._shutdown()
    atexit._run_exitfuncs()
    for stream in (sys.stdout, sys.stderr):
        stream.flush()
    return code & 0xFF


def call_each(caller: Caller, source: Any, entry: str, inputs: str, steps: int, result_bytes: int) -> int:
    """Write lines of JSON: why the program did not load, or an empty text and then each input's result."""
    with open(os.dup(1), "wb") as channel:

        def send(line: bytes) -> None:
            channel.write(line + b"\n" if len(line) <= result_bytes else b'"returned non-JSON"\n')
            channel.flush()  # the next call may never end
            calls_begun[0] += 1

        os.dup2(2, 1)  # the caller discards what the program prints
        all_args = json.loads(inputs)
        # The step guard counts the lines of its own module, so a guarded stage joins it, as in a script.
        namespace = _installed(runtime if steps and type(caller) is Caller else types.ModuleType("candidate"))
        problem = _load(source, entry, namespace)
        send(as_line(problem[:500]))
        function, restore_state = namespace.get(entry), saved_state()
        for args in [] if problem else all_args:
            restore_state()
            sys.stdout = sys.stderr = Discarded()
            if entry == "accept":
                send(as_line(_decision(caller, function, args, namespace)))
            else:
                send(caller.outcome(function, args, namespace, steps))
    return 0


def _load(source: Any, entry: str, namespace: dict[str, Any]) -> str:
    try:
        load_program(source, entry, namespace)
    except BaseException as error:
        return f"loading it raised {type(error).__name__}: {error}"
    kind = "function" if entry in ("solve", "accept") else "class"
    return "" if callable(namespace.get(entry)) else f"it does not define a {kind} `{entry}`"


def _decision(caller: Caller, accept: Any, triple: list[Any], namespace: dict[str, Any]) -> bool | str:
    args, actual, expected = triple
    try:
        return caller.accepted(accept, args, actual, expected, namespace)
    except BaseException as error:
        return f"raised {type(error).__name__}: {error}"[:500]
