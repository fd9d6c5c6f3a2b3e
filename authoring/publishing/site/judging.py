"""Judge a learner's code. This runs in the browser's Python, so it needs only the standard library.

It calls and compares with the scorer's own modules. Each use has a new interpreter, so no run can affect the next.
"""

import io
import json
import sys
import traceback
import types
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr, redirect_stdout
from typing import Any, NamedTuple
from zipfile import ZipFile

from authoring.publishing.site.checks import CheckViews
from authoring.sandbox.guest.packages import PACKAGE_ROOT, Package
from authoring.source.program import Program
from authoring.values import shortened, to_json
from authoring.values.convention import Convention
from authoring.values.state import saved_state

EXERCISE_FILE = "exercise.json"
_EDITOR = "<editor>"
_PRINTED_CHARACTERS = 4000
_LISTED_FAILURES = 3
_DESCRIBING_DEPTH = 100


class _Row(NamedTuple):
    label: str
    args: list[Any]
    expected: Any


class Exercise:
    """A fault's programs and checks. `bundle` is given where it has hidden checks. `tell` takes each event as JSON."""

    def __init__(self, archive: bytes, bundle: bytes | None, tell: Callable[[str], object]) -> None:
        stored = json.loads(ZipFile(io.BytesIO(archive)).read(EXERCISE_FILE))
        self._tell, self._stages, self._accept = tell, stored["stages"], stored["accept"]
        self._convention = Convention.from_json(stored["convention"])
        self._program = Program.from_json(stored["program"])
        self._views = CheckViews(self._convention, stored["names"], has_accept=bool(self._accept))
        self._table = [[_Row(*row) for row in variant] for variant in stored["table"]]
        self._hidden = _hidden_rows(bundle) if bundle else []

    def calibrate(self) -> None:
        """Whether the case's own stages do here what they did when recorded. If not, no verdict can be trusted."""
        restore_state = saved_state()
        for name, stage in self._stages.items():
            outcomes = [(self._table[variant][at], passed) for variant, at, passed in stage["outcomes"]]
            if name == "fixed":
                outcomes += [(row, True) for row in self._hidden]
            restore_state()
            try:
                candidate = self._candidate(stage["code"])
            except ModuleNotFoundError as error:
                return self._send("end", verdict="lacking", reason=error.name)
            except BaseException as error:
                return self._send("end", verdict="unfit", reason=f"{name}.py does not load: {_described(error)}")
            for row, passed in outcomes:
                self._send("begin")
                is_as_recorded = bool(candidate.judged(row)[1]) == passed
                if lacking := [each.name for each in candidate.errors if isinstance(each, ModuleNotFoundError)]:
                    return self._send("end", verdict="lacking", reason=lacking[0])
                if not is_as_recorded:
                    return self._send("end", verdict="unfit", reason=f"{name}.py gives other results than it should")
        self._send("end", verdict="fit")

    def run(self, code: str, variant: int) -> None:
        self._send("begin", call="")
        try:
            candidate = self._candidate(code)
        except BaseException as error:
            return self._send("end", verdict="error", errors=[_located(error, code, self._program)])
        decisions = []
        for group, rows in self._groups(variant):
            if group == "hidden" and False in decisions:
                break
            decisions += self._run_group(candidate, group, rows)
        # No verdict may rest on a slip in `accept`.
        verdict = "failed" if False in decisions else "undecided" if None in decisions else "passed"
        self._send("end", verdict=verdict)

    def _groups(self, variant: int) -> Iterator[tuple[str, list[_Row]]]:
        own = self._table[variant - 1]
        yield "own", own
        seen = {to_json(row.args) for row in own}
        labelled = [
            row._replace(label=f"Variant {number:02}: {row.label}")
            for number, rows in enumerate(self._table, 1)
            for row in rows
        ]
        for group, rows in (("others", labelled), ("hidden", self._hidden)):
            unseen = {key: row for row in rows if (key := to_json(row.args)) not in seen}
            seen |= unseen.keys()
            if unseen:
                yield group, list(unseen.values())

    def _run_group(self, candidate: "_Candidate", group: str, rows: list[_Row]) -> list[bool | None]:
        decisions: list[bool | None] = []
        for row in rows:
            self._send("begin", call=shortened(self._convention.show_call(row.args), 400))
            actual, passed = candidate.judged(row)
            decisions.append(passed)
            if passed is not None and (group == "own" or (not passed and decisions.count(False) <= _LISTED_FAILURES)):
                errors = [] if passed else [_located(each, candidate.code, self._program) for each in candidate.errors]
                html = self._views.row("", row, actual, passed)
                self._send("check", group=group, html=html, errors=errors[:_LISTED_FAILURES])
        self._send("group", group=group, passed=decisions.count(True), total=len(rows))
        return decisions

    def _candidate(self, code: str) -> "_Candidate":
        printer = _Printer(lambda text: self._send("printed", text=text))
        return _Candidate(self._program, code, self._accept, self._convention, printer)

    def _send(self, kind: str, **details: object) -> None:
        self._tell(json.dumps({"kind": kind, **details}))


def _hidden_rows(bundle: bytes) -> list[_Row]:
    archive = ZipFile(io.BytesIO(bundle))
    (name,) = (name for name in archive.namelist() if name.endswith("/case.json"))
    rows = json.loads(archive.read(name))["harness"]["hidden"]
    return [_Row("Hidden check", json.loads(row["args"]), json.loads(row["expected"])) for row in rows]


class _Printer(io.StringIO):
    """Passes text on at once, since the call may never end."""

    def __init__(self, send: Callable[[str], None]) -> None:
        super().__init__()
        self._send, self.room = send, _PRINTED_CHARACTERS

    def write(self, text: str) -> int:
        if self.room > 0:
            self._send(text if len(text) < self.room else text[: self.room] + "\n(the rest is left out)")
        self.room -= len(text)
        return len(text)


class _Candidate:
    """Loaded code, with the errors of its last call."""

    def __init__(
        self, program: Program, code: str, accept: str | None, convention: Convention, printer: _Printer
    ) -> None:
        self.code, self._convention, self._printer = code, convention, printer
        self.errors: list[BaseException] = []
        self._judge = _module("judge", accept, "<accept>") if accept else None
        with redirect_stdout(printer), redirect_stderr(printer):
            self._namespace = _loaded(program, code)
        self._entry: Any = self._namespace.get(convention.entry)
        if not callable(self._entry):
            raise NameError(f"the program does not define {convention.entry!r}")
        self._restore_state = saved_state()

    def judged(self, row: _Row) -> tuple[Any, bool | None]:
        """The outcome, and whether it is right. None if `accept` raised."""
        self._restore_state()
        self.errors, self._printer.room = [], _PRINTED_CHARACTERS
        with redirect_stdout(self._printer), redirect_stderr(self._printer):
            outcome = self._convention.outcome(self._entry, row.args, self._namespace, self.errors.append)
        actual = json.loads(json.dumps(outcome))
        if self._judge is None:
            return actual, self._convention.equal(actual, row.expected)
        if to_json(actual) == to_json(row.expected):
            return actual, True
        self._restore_state()
        try:
            return actual, self._convention.accepted(self._judge["accept"], row.args, actual, row.expected, self._judge)
        except Exception:
            return actual, None


def _loaded(program: Program, code: str) -> dict[str, Any]:
    if not program.is_package:
        return _module("candidate", code, _EDITOR)
    compile(code, _EDITOR, "exec", dont_inherit=True)  # so that a syntax error has the editor's line
    patched = program.patched(code)
    return Package(patched.files, patched.lenient).load(patched.modules, patched.entry)


def _module(name: str, code: str, file: str) -> dict[str, Any]:
    module = sys.modules[name] = types.ModuleType(name)
    exec(compile(code, file, "exec", dont_inherit=True), vars(module))
    return vars(module)


def _described(error: BaseException) -> str:
    """As a traceback ends, with any "Did you mean"."""
    if isinstance(error, SyntaxError):
        return f"{type(error).__name__}: {error.msg}"
    # Looking for a likely name can enter a `__getattr__` that never ends, which would overflow the browser's stack.
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(_DESCRIBING_DEPTH)
    try:
        text = "".join(traceback.TracebackException.from_exception(error).format_exception_only())
    except RecursionError:
        text = f"{type(error).__name__}: {error}"
    finally:
        sys.setrecursionlimit(limit)
    return shortened(text.strip(), 400)


def _located(error: BaseException, code: str, program: Program) -> dict[str, Any]:
    """With the line of the editor at which it arose, if there is one."""
    places = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno or 0))
    lines = (_editor_line(file, line, code, program) for file, line in reversed(places))
    return {"text": _described(error), "line": next(filter(None, lines), None)}


def _editor_line(file: str, line: int, code: str, program: Program) -> int | None:
    if not file.startswith(PACKAGE_ROOT):
        return line if file == _EDITOR else None
    patched = program.patched(code)
    for path, start, end in patched.excerpt:
        if PACKAGE_ROOT + path == file and start < line <= end:
            before, found, _ = code.partition("\n".join(patched.files[path].split("\n")[start:end]))
            return before.count("\n") + line - start if found else None
    return None
