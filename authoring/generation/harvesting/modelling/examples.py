"""Run a target's doctests or a task's tests, and record their calls."""

import ast
import doctest
import io
import random
import re
import traceback
from contextlib import redirect_stdout, suppress
from typing import Any

from authoring import limits
from authoring.generation.harvesting.modelling.recording import Recorder
from authoring.generation.harvesting.modelling.trials import loaded, time_limit
from authoring.generation.harvesting.targets import Cause, Session, Target, Test, Unfit
from authoring.runtime import OutOfSteps
from authoring.source.text import parse

_LENIENT = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
_TEST_FILE = "<test>"
_DECIMAL = re.compile(r"\d+\.\d+")


def recorded_sessions(target: Target) -> tuple[list[Session], str]:
    """Also what kept a call from being recorded, if anything did."""
    calls: list[None] = []
    recorder, namespace = Recorder(lambda: calls.append(None)), loaded(target)
    # The tests get a namespace of their own, so that recursion doesn't pass through the recorder.
    names = namespace | {target.entry: recorder.watching(namespace[target.entry])}
    if not target.is_class and not any(re.search(r"\breference\b", test.source) for test in target.tests):
        namespace.update(names)  # only its siblings call it
    random.seed(0)
    is_set_up = True
    for test in target.tests:
        calls.clear()
        try:
            failure = _failure(test, names, may_omit_output=target.is_class)
        except (NameError, ImportError) as error:
            if test.output is None and test.is_binding:
                raise Unfit(Cause.FAILS_TESTS, f"they raise {_last_line(error)}") from None
            is_set_up = False  # the doctests count on names from their runner, so later failures prove nothing
            continue
        if failure and is_set_up and (test.is_binding or (calls and test.output is not None)):
            raise Unfit(Cause.FAILS_TESTS, failure)
    return recorder.sessions, recorder.obstacle


def _failure(test: Test, names: dict[str, Any], *, may_omit_output: bool) -> str:
    printed = io.StringIO()
    try:
        with redirect_stdout(printed), time_limit(limits.CPU_SECONDS):
            is_statement = test.output is not None and bool(test.source.strip())
            exec(compile(test.source, _TEST_FILE, "single" if is_statement else "exec", dont_inherit=True), names)
    except (MemoryError, OutOfSteps) as error:
        wanting = "memory" if isinstance(error, MemoryError) else "time"
        raise Unfit(Cause.RUNAWAY, f"`{_brief(test.shown)}` runs out of {wanting}") from None
    except BaseException as error:
        frames = traceback.extract_tb(error.__traceback__)
        if isinstance(error, NameError | ImportError) and frames[-1].filename.startswith((_TEST_FILE, "<frozen")):
            raise
        if test.output and "Traceback" in test.output and type(error).__name__ in test.output:
            return ""
        line = next((frame.lineno for frame in reversed(frames) if frame.filename == _TEST_FILE), None) or 1
        shown = test.shown.split("\n")[line - 1 :] or [test.shown]
        return f"`{_brief(shown[0])}` raises {_last_line(error)}"
    if test.output is None or (may_omit_output and not test.output) or _is_same_output(test.output, printed.getvalue()):
        return ""
    return f"`{_brief(test.shown)}` gives {_brief(printed.getvalue()) or 'None'}, not {_brief(test.output) or 'None'}"


def _is_same_output(wanted: str, printed: str) -> bool:
    if doctest.OutputChecker().check_output(wanted, printed, _LENIENT):
        return True
    with suppress(ValueError, TypeError, SyntaxError):  # sets print in any order, and floats' last digits vary
        rounded = (
            _DECIMAL.sub(lambda number: f"{float(number[0]):.12e}", text) for text in (wanted, printed or "None")
        )
        one, other = (ast.literal_eval(text.strip()) for text in rounded)
        return bool(one == other)
    return False


def _brief(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= 100 else text[:97] + "..."


def _last_line(error: BaseException) -> str:
    return _brief(traceback.format_exception_only(error)[-1])


def ignore_order(target: Target) -> bool:
    """Whether the tests that are compared sort each result or make a set of it."""
    wrapped, calls = set[ast.AST](), set[ast.AST]()
    for test in target.tests:
        for node in ast.walk(parse(test.source)) if test.is_binding else ():
            name = getattr(node.func, "id", "") if isinstance(node, ast.Call) else ""
            if name in ("reference", "candidate"):
                calls.add(node)
            elif name in ("sorted", "set", "Counter"):
                wrapped.update(ast.walk(node))
    return bool(calls) and calls <= wrapped


def show_arguments(target: Target) -> bool:
    """Whether a doctest prints an argument after the call."""
    sources = "\n".join(test.source for test in target.tests if test.output is not None)
    return re.search(r"(?ms)\breference\((\w+)[,)].*(^|; )\1$", sources) is not None
