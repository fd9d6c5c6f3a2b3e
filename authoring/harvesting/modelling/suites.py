"""Run a pytest suite against the real modules, and record its calls of their public definitions."""

import os
import random
import sys
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import Any

import pytest

from authoring import limits
from authoring.harvesting.modelling.recording import Recorder
from authoring.harvesting.modelling.trials import time_limit
from authoring.harvesting.targets import Session

_SURROUNDINGS = (OSError, ImportError)


class _Plugin:
    def __init__(self, wanted: Mapping[str, Sequence[str]]) -> None:
        self.wanted = wanted
        self.recorders: dict[str, Recorder] = {}
        self.failures: dict[str, str] = {}
        self.errors: list[str] = []
        self.tests = 0
        self._called: dict[str, int] = {}
        """What this test has called, the latest last, with how many sessions each had before."""
        self._depth: dict[str, int] = defaultdict(int)

    def watch(self, module: ModuleType) -> None:
        path = os.path.realpath(module.__file__ or "")
        for name in self.wanted.get(path, ()):
            key = f"{path}::{name}"
            recorder = self.recorders.setdefault(key, Recorder(partial(self._note, key)))
            with suppress(AttributeError, TypeError):  # not every class or callable can be wrapped
                setattr(module, name, recorder.watching(getattr(module, name)))

    def _note(self, key: str) -> None:
        self._called[key] = self._called.pop(key, len(self.recorders[key].sessions))

    def pytest_collectreport(self, report: Any) -> None:
        if report.failed:
            self.errors.append(f"{report.nodeid}: {report.longreprtext.splitlines()[-1].removeprefix('E').strip()}")

    def pytest_runtest_setup(self) -> None:
        self._called.clear()
        random.seed(0)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: Any) -> Any:
        self.tests += 1
        with time_limit(limits.CPU_SECONDS, lambda: pytest.fail.Exception("it takes too long")):
            return (yield)

    def pytest_exception_interact(self, node: Any, call: Any) -> None:
        for key, before in self._called.items():
            del self.recorders[key].sessions[before:]
        if self._called and call.when == "call" and not call.excinfo.errisinstance(_SURROUNDINGS):
            self.failures[self._culprit()] = f"{node.nodeid} fails with {call.excinfo.exconly().splitlines()[0][:150]}"

    def _culprit(self) -> str:
        return list(self._called)[-1]


def record_suite(
    tests: str, roots: Sequence[str], wanted: Mapping[str, Sequence[str]]
) -> tuple[dict[str, list[Session]], dict[str, str], list[str], int]:
    """`wanted` has the public names of each file. Returns sessions, failures, errors and the count of tests."""
    plugin, execute = _Plugin(wanted), SourceFileLoader.exec_module

    def execute_and_watch(loader: SourceFileLoader, module: ModuleType) -> None:
        execute(loader, module)
        plugin.watch(module)

    SourceFileLoader.exec_module = execute_and_watch  # type: ignore[method-assign, assignment]
    sys.path[:0] = roots
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    folder = tests if os.path.isdir(tests) else os.path.dirname(tests)
    options = [f"--rootdir={folder}", f"--confcutdir={folder}", "-c", os.devnull, "-pno:cacheprovider", "--tb=line"]
    pytest.main([tests, *options, "--continue-on-collection-errors", "--assert=plain"], plugins=[plugin])
    sessions = {key: recorder.sessions for key, recorder in plugin.recorders.items()}
    return sessions, plugin.failures, plugin.errors, plugin.tests
