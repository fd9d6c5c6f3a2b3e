"""Run a target's doctests or a task's tests: record their calls, and see what they leave free."""

import ast
import builtins
import io
import random
import re
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout, suppress
from functools import cache
from types import CodeType, ModuleType
from typing import Any

from authoring import limits
from authoring.generation.harvesting.evidence import Evidence, Session
from authoring.generation.harvesting.modelling import changing
from authoring.generation.harvesting.modelling.outputs import is_same_output
from authoring.generation.harvesting.modelling.recording import Log, Recorder, Tampering
from authoring.generation.harvesting.targets import Cause, Target, Test, Unfit
from authoring.sandbox.packages import JobPackage
from authoring.sandbox.watchdog import BUSY, CALL, Interrupted, Watchdog
from authoring.source.text import parse
from authoring.values import shortened

_TEST_FILE, _KEY = "<test>", "target"
_MOST_STOPS = 3
_ALONE = "with _fm_examples.alone({0}) as _fm_is_due:\n    if _fm_is_due: pass"


def evidence_of_examples(target: Target, watchdog: Watchdog) -> Evidence:
    """Call it inside `watchdog.isolated`, since it alters the code that it loads."""
    return _Examples(target, watchdog).evidence() if target.tests else Evidence()


class _Examples:
    def __init__(self, target: Target, watchdog: Watchdog) -> None:
        self.target, self.watchdog, self.recorder = target, watchdog, Recorder()
        self._stopped: dict[tuple[int, int], str] = {}
        """The assertions that ran out of time or memory, by test and line."""
        self._index = 0
        sys.setrecursionlimit(4 * limits.RECURSION)  # recursion passes through the recorder
        try:
            with self._limited():
                self.names = self._package_names() if target.program.is_package else self._module_names()
        except BaseException as error:
            raise Unfit(Cause.NOT_ALONE, f"loading it raises {_last_line(error)}") from None

    def _package_names(self) -> dict[str, Any]:
        """Examples often say `package.function(...)` or `np.array(...)` without an import."""
        program, package = self.target.program, JobPackage(self.target.program)
        package.load_entry()
        self._watch([vars(each) for each in package.modules.values()], vars(package.modules[program.module]))
        modules = {name.rpartition(".")[2]: each for name, each in reversed(package.modules.items())}
        numpy = {"np": sys.modules["numpy"]} if "numpy" in sys.modules else {}
        return {**numpy, **modules, **package.namespace, **vars(package.modules[program.module])}

    def _module_names(self) -> dict[str, Any]:
        module = sys.modules["harvested"] = ModuleType("harvested")  # dataclasses look for their module
        exec(compile(self.target.code, "<harvested>", "exec", dont_inherit=True), vars(module))
        for statement in self.target.setup:
            with suppress(Exception):  # the test that needs it then fails to find it
                exec(statement, vars(module))
        names = dict(vars(module))
        is_named = any(re.search(rf"\b{self.target.entry}\b", test.source) for test in self.target.tests)
        self._watch([names] if is_named else [vars(module)], names)
        return names

    def _watch(self, namespaces: Sequence[dict[str, Any]], own: dict[str, Any]) -> None:
        entry, modules = own[self.target.entry], {names["__name__"] for names in namespaces}
        if isinstance(entry, type):
            with suppress(AttributeError, TypeError):  # not every class can be wrapped
                self.recorder.watch_class(_KEY, entry, lambda base: base.__module__ in modules)
            return
        recorded = self.recorder.watching_function(_KEY, entry)
        for names in namespaces:
            names.update({name: recorded for name, value in names.items() if value is entry})

    def evidence(self) -> Evidence:
        names, sessions, uses, passing = dict(self.names), list[Session](), [], []
        unset: set[str] = set()  # what earlier examples would have set or changed, given their runner's own names
        for index, test in enumerate(self.target.tests):
            log = self.recorder.log = Log()
            try:
                failure = self._failure(index, names)
            except (NameError, ImportError) as error:
                if test.output is None and test.is_binding:
                    raise Unfit(Cause.FAILS_TESTS, f"they raise {_last_line(error)}") from None
                unset |= _names_in(test) - self.names.keys()
                continue
            is_its_own = test.is_binding or (log.called and test.output is not None)
            if failure and is_its_own and unset.isdisjoint(_names_in(test)):
                raise Unfit(Cause.FAILS_TESTS, failure)
            if failure and is_its_own:
                continue
            found = log.sessions.get(_KEY, [])
            if not self.target.is_class and not is_its_own:
                found = [[call._replace(is_checked=False)] for [call] in found]
            sessions += [each for each in found if not any(each is other for other in sessions[-50:])]
            if not failure and (index, 0) not in self._stopped:
                passing.append(index)
                if not self.target.is_class and (test.is_binding or test.output is not None):
                    own = (call for [call] in log.sessions.get(_KEY, []) if call.is_direct and call.is_checked)
                    uses += [changing.Use(index, call, test.output is not None) for call in own]
        if self._stopped and not any(session[0].result or session[1:] for session in sessions):
            raise Unfit(Cause.RUNAWAY, next(iter(self._stopped.values())))
        leeway = changing.leeway(uses, lambda *question: self._passes(passing, *question))
        attributes = {name for test in self.target.tests for name in re.findall(r"\.(\w+)", test.source)}
        return Evidence(sessions, leeway, obstacle=self.recorder.obstacles.get(_KEY, ""), names=sorted(attributes))

    def _passes(self, passing: Sequence[int], test: int, call: str, tampering: Tampering) -> bool:
        """A result may be kept by one example, and looked at by a later one. Other bare assertions play no part."""
        names, stopped, tests = dict(self.names), dict(self._stopped), self.target.tests
        try:
            for index in passing:
                self.recorder.log = Log()
                self.recorder.tamperings = {(_KEY, call): tampering} if index == test else {}
                is_apart = index < test or (index > test and tests[test].source.startswith("assert "))
                if not (is_apart and tests[index].source.startswith("assert ")) and self._failure(index, names):
                    return False
        except (NameError, ImportError):
            return False
        finally:
            has_stopped, self._stopped = stopped != self._stopped, stopped
        return not has_stopped

    @contextmanager
    def _limited(self) -> Iterator[None]:
        """A crash is replayed without the step that caused it, which then counts as interrupted."""
        pulse = self.watchdog.pulse
        pulse[CALL] += 1
        if pulse[CALL] in self.watchdog.fatal_calls:
            raise Interrupted
        pulse[BUSY] = 1
        try:
            yield
        finally:
            pulse[BUSY] = 0

    @contextmanager
    def alone(self, line: int) -> Iterator[bool]:
        """Around each assertion, so that a slow one costs only itself. It gives whether the assertion is to be run."""
        pulse, place = self.watchdog.pulse, (self._index, line)
        pulse[CALL] += 1
        if pulse[CALL] in self.watchdog.fatal_calls:
            self._stop(line, "crashes Python or cannot be interrupted")
        try:
            yield place not in self._stopped and len(self._stopped) < _MOST_STOPS
        except (Interrupted, MemoryError):
            self._stop(line, "runs out of time or memory")
            pulse[CALL] += 1

    def _stop(self, line: int, why: str) -> None:
        self._stopped[self._index, line] = f"`{_line_of(self.target.tests[self._index], line)}` {why}"

    def _failure(self, index: int, names: dict[str, Any]) -> str:
        test, printed, values = self.target.tests[index], io.StringIO(), []
        self._index, names["_fm_examples"] = index, self
        if len(self._stopped) >= _MOST_STOPS:
            return ""

        def display(value: Any) -> None:
            values.append(value)
            sys.__displayhook__(value)

        sys.displayhook = display
        random.seed(0)
        try:
            with redirect_stdout(printed), self._limited():
                exec(_compiled(test.source, test.output is not None), names)
        except (MemoryError, Interrupted):
            self._stop(0, "runs out of time or memory, or crashes Python")
            return ""
        except BaseException as error:
            frames = traceback.extract_tb(error.__traceback__)
            if isinstance(error, NameError | ImportError) and _is_the_tests_own(error, frames[-1].filename):
                raise
            if test.output and "Traceback" in test.output and type(error).__name__ in test.output:
                return ""
            line = next((frame.lineno for frame in reversed(frames) if frame.filename == _TEST_FILE), None) or 1
            return f"`{_line_of(test, line)}` raises {_last_line(error)}"
        flags = {*test.flags, *self.target.evidence.doctest_flags}
        if not test.output:  # an example that shows no result only shows a call
            return ""
        if is_same_output(test.output, printed.getvalue(), values, names, flags):
            return ""
        actual, wanted = _brief(printed.getvalue()) or "None", _brief(test.output) or "None"
        return f"`{_brief(test.shown)}` gives {actual}, not {wanted}"


def _is_the_tests_own(error: BaseException, filename: str) -> bool:
    return filename == _TEST_FILE or (isinstance(error, ImportError) and not filename.startswith("<harvested"))


class _EachAssertionAlone(ast.NodeTransformer):
    def visit_Assert(self, node: ast.Assert) -> ast.stmt:
        wrapper: Any = ast.parse(_ALONE.format(node.lineno)).body[0]
        for each in ast.walk(wrapper):
            ast.copy_location(each, node)
        wrapper.body[0].body = [node]
        return wrapper  # type: ignore[no-any-return]


@cache
def _compiled(source: str, is_doctest: bool) -> CodeType:
    if is_doctest and parse(source).body:
        return compile(ast.Interactive(parse(source).body), _TEST_FILE, "single", dont_inherit=True)
    return compile(_EachAssertionAlone().visit(ast.parse(source)), _TEST_FILE, "exec", dont_inherit=True)


def _names_in(test: Test) -> set[str]:
    nodes = list(ast.walk(parse(test.source)))
    imported = {each.asname or each.name for each in nodes if isinstance(each, ast.alias)}
    return imported | {each.id for each in nodes if isinstance(each, ast.Name) and not hasattr(builtins, each.id)}


def _line_of(test: Test, line: int) -> str:
    return _brief((test.shown.split("\n")[max(0, line - 1) :] or [test.shown])[0])


def _brief(text: str) -> str:
    return shortened(" ".join(text.split()), 100)


def _last_line(error: BaseException) -> str:
    return _brief(traceback.format_exception_only(error)[-1])
