"""Run a pytest suite against the real modules, and record its calls of their public definitions."""

import os
import random
import sys
from collections.abc import Generator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import Any

import pytest

from authoring import limits
from authoring.generation.harvesting.modelling.recording import Recorder
from authoring.generation.harvesting.targets import SuiteCalls
from authoring.sandbox.watchdog import BUSY, CALL, Watchdog

# These say more about the sandbox and this machine than about the code.
_SURROUNDINGS = (OSError, ImportError)
_LONGEST_MESSAGE = 150


def record_suite(tests: str, roots: Sequence[str], wanted: Mapping[str, Sequence[str]]) -> SuiteCalls:
    """`wanted` has the public names of each file. A test that hangs or crashes costs only itself."""
    sys.path[:0] = roots
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    watchdog = Watchdog(limits.CPU_SECONDS)
    return watchdog.isolated(partial(_run, tests, _Plugin(wanted, watchdog)))


def _run(tests: str, plugin: "_Plugin") -> SuiteCalls:
    execute = SourceFileLoader.exec_module

    def execute_and_watch(loader: SourceFileLoader, module: ModuleType) -> None:
        execute(loader, module)
        plugin.watch(module)

    SourceFileLoader.exec_module = execute_and_watch  # type: ignore[method-assign, assignment]
    folder = tests if os.path.isdir(tests) else os.path.dirname(tests)
    options = [f"--rootdir={folder}", f"--confcutdir={folder}", "-c", os.devnull, "-pno:cacheprovider", "--tb=line"]
    code = pytest.main([tests, *options, "--continue-on-collection-errors", "--assert=plain"], plugins=[plugin])
    sessions = {key: recorder.sessions for key, recorder in plugin.recorders.items()}
    if not any(sessions.values()):
        plugin.warnings.append(f"no passing test called the harvested code with plain data; pytest exited {int(code)}")
    return SuiteCalls(sessions, plugin.failures, plugin.warnings)


class _Plugin:
    def __init__(self, wanted: Mapping[str, Sequence[str]], watchdog: Watchdog) -> None:
        self.wanted, self.watchdog = wanted, watchdog
        self.recorders: dict[str, Recorder] = {}
        self.failures: dict[str, str] = {}
        self.warnings: list[str] = []
        self._sessions_before: dict[str, int] = {}
        """For each definition that this test has reached."""
        self._last_called = ""

    def watch(self, module: ModuleType) -> None:
        path = os.path.realpath(module.__file__ or "")
        for name in self.wanted.get(path, ()):
            key = f"{path}::{name}"
            recorder = self.recorders.setdefault(key, Recorder(partial(self._note, key)))
            with suppress(AttributeError, TypeError):  # not every class or callable can be wrapped
                setattr(module, name, recorder.watching(getattr(module, name)))

    def _note(self, key: str) -> None:
        if not any(self.recorders[other].is_inside for other in self._sessions_before):
            self._last_called = key
        self._sessions_before.setdefault(key, len(self.recorders[key].sessions))

    def _guarded(self, name: str) -> Generator[None, Any, Any]:
        pulse = self.watchdog.pulse
        pulse[CALL] += 1
        if pulse[CALL] in self.watchdog.fatal_calls:
            self.warnings.append(f"{name} was left out, because it crashes Python or cannot be interrupted")
            pytest.skip(allow_module_level=True)
        pulse[BUSY] = 1
        try:
            return (yield)
        finally:
            pulse[BUSY] = 0

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: Any) -> Generator[None, Any, Any]:
        return (yield from self._guarded(item.nodeid))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_setup(self, item: Any) -> Generator[None, Any, Any]:
        self._sessions_before, self._last_called = {}, ""
        random.seed(0)
        return (yield from self._guarded(item.nodeid))

    def pytest_collectreport(self, report: Any) -> None:
        if report.failed:
            self.warnings.append(f"{report.nodeid}: {report.longreprtext.splitlines()[-1].removeprefix('E').strip()}")

    def pytest_exception_interact(self, node: Any, call: Any) -> None:
        for key, count in self._sessions_before.items():
            del self.recorders[key].sessions[count:]
        if self._last_called and call.when == "call" and not call.excinfo.errisinstance(_SURROUNDINGS):
            error = call.excinfo.exconly().splitlines()[0][:_LONGEST_MESSAGE]
            is_slow = call.excinfo.typename == "Interrupted"
            self.failures[self._last_called] = f"{node.nodeid} {'takes too long' if is_slow else f'raises {error}'}"
