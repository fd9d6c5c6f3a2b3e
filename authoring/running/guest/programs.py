"""Run a script as `python script.py` would, or call one function of a program on many inputs."""

import ast
import atexit
import json
import os
import sys
import types
from typing import Any

from authoring import runtime

_encode = json.JSONEncoder().encode
# What the loops and the final lines of a whole reproducer script mention.
_DRIVER_NAMES = {"cases", "observations", "passed", "SystemExit", "exit"}


def handle(request: dict[str, Any]) -> int:
    return _script(request["script"]) if "script" in request else _calls(**request)


def _installed(module: types.ModuleType) -> dict[str, Any]:
    sys.modules[module.__name__] = module
    sys.argv[:] = ["script.py"]
    return vars(module)


def _script(source: str) -> int:
    code = 0
    try:
        exec(compile(source, "script.py", "exec", dont_inherit=True), _installed(types.ModuleType("__main__")))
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


def _calls(source: str, entry: str, inputs: list[str], steps: int, result_bytes: int) -> int:
    """Write one line for each input: `=` and its result, or `!` and why there will be no more."""
    results = os.dup(1)
    os.dup2(2, 1)  # the caller discards what the program prints
    # The step guard counts the lines of its own module, so a guarded stage joins it, as in a script.
    namespace = _installed(runtime if steps else types.ModuleType("candidate"))
    try:
        _load(source, namespace)
        function = namespace.get(entry)
        reason = "" if callable(function) else f"it does not define a function `{entry}`"
    except BaseException as error:
        reason = f"loading it raised {type(error).__name__}: {error}"
    if reason:
        os.write(results, f"!{_encode(reason[:500])}\n".encode())
        return 0
    with open(results, "w", encoding="ascii", buffering=1) as channel:
        for text in inputs:
            line = _encode(_result(function, entry, json.loads(text), steps))
            channel.write(f"={line}\n" if len(line) <= result_bytes else '="returned non-JSON"\n')
    return 0


def _result(function: Any, entry: str, args: Any, steps: int) -> Any:
    if entry == "accept":
        return runtime.accepted(function, *args)
    return runtime.outcome_within(steps, function, args) if steps else runtime.outcome(function, args)


def _load(source: str, namespace: dict[str, Any]) -> None:
    tree = ast.parse(source, "candidate.py")
    assigned = [_assigned_name(node) for node in tree.body]
    if "N" in assigned and "cases" in assigned:
        after_table = assigned.index("cases") + 1
        tree.body[after_table:] = [node for node in tree.body[after_table:] if not _is_driver(node)]
    try:
        exec(compile(tree, "candidate.py", "exec", dont_inherit=True), namespace)
    except SystemExit:
        if "solve" not in namespace:
            raise


def _assigned_name(node: ast.stmt) -> str:
    return getattr(node.targets[0], "id", "") if isinstance(node, ast.Assign) else ""


def _is_driver(node: ast.stmt) -> bool:
    if isinstance(node, ast.FunctionDef | ast.ClassDef) or _assigned_name(node) == "solve":
        return False
    return any((getattr(each, "id", "") or getattr(each, "attr", "")) in _DRIVER_NAMES for each in ast.walk(node))
