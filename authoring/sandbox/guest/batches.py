"""Run related scripts one after another, each in a fork, for less than half the cost of a run for each.

What they share is compiled and imported once. This is only a shortcut: at the first script that is slow, crashes or
leaves a file, the batch ends, and the caller gives that script and the rest a run of their own.
"""

import os
import re
import signal
import sys
import time
from contextlib import suppress
from functools import cache
from itertools import pairwise
from types import CodeType
from typing import Any

from authoring.sandbox.guest.scripts import compiled, run_as_main

FORKS = True  # the server reads this, to let the sandbox allow it
_PATIENCE_SECONDS = 2
_GAP = re.compile(r"\n\n\n(?=\S)")
_IMPORT = re.compile(r"^ *(?:import|from) ([a-z]\w*)", re.MULTILINE)
_ACT_ON_IMPORT = {"this", "antigravity"}


def handle(request: dict[str, Any]) -> int:
    """After each script's output come `boundary`, its exit code and its seconds, and `boundary` again."""
    sources, boundary, files = request["sources"], request["boundary"], _files()
    all_parts = list(map(_parts, sources))
    _import_shared_modules(sources)
    for parts in all_parts:
        began = time.perf_counter()
        if not (pid := os.fork()):
            _run_and_exit(parts)
        code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        if code < 0 or _files() != files:
            break
        os.write(2, boundary)
        os.write(1, b"%s%d %f%s" % (boundary, code, time.perf_counter() - began, boundary))
    return 0


def _parts(source: str) -> list[CodeType]:
    """A fault's variants differ only before the first gap, and its stages are alike after the last."""
    gaps = [gap.end() for gap in _GAP.finditer(source)]
    cuts = sorted({0, *gaps[:1], *gaps[-1:], len(source)})
    return [_compiled_part(source.count("\n", 0, start), source[start:end]) for start, end in pairwise(cuts)]


@cache
def _compiled_part(lines_before: int, part: str) -> CodeType:
    # Without `pass`, a string could become the docstring.
    return compiled("pass" + "\n" * lines_before + part if lines_before else part)


def _import_shared_modules(sources: list[str]) -> None:
    shared = set(sys.stdlib_module_names).intersection(*map(_IMPORT.findall, sources)) - _ACT_ON_IMPORT
    for name in sorted(shared):
        with suppress(ImportError):
            __import__(name)


def _files() -> list[str]:
    with suppress(PermissionError):  # in the sandbox, where no file can be left
        return os.listdir()
    return []


def _run_and_exit(parts: list[CodeType]) -> None:
    try:
        signal.alarm(_PATIENCE_SECONDS)
        os._exit(run_as_main(parts, quiet=True))
    finally:
        os.abort()
