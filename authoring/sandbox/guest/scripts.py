"""Run a script as `python script.py` would."""

import atexit
import sys
import types
from collections.abc import Iterable
from contextlib import nullcontext, redirect_stderr
from functools import partial
from typing import Any

from authoring.sandbox.guest.discarding import Discarded

compiled = partial(compile, filename="script.py", mode="exec", dont_inherit=True)


def handle(request: dict[str, Any]) -> int:
    return run_as_main(map(compiled, [request["script"]]), quiet=request.get("quiet", False))


def new_module(name: str) -> dict[str, Any]:
    module = sys.modules[name] = types.ModuleType(name)
    sys.argv[:] = ["script.py"]
    return vars(module)


def run_as_main(parts: Iterable[types.CodeType], *, quiet: bool = False) -> int:
    """Run a script, given in pieces, and return its exit code. If `quiet`, its standard error has only how it ended."""
    code, namespace = 0, new_module("__main__")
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
