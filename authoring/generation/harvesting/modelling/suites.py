"""Run a project's tests under pytest as the project does, and record their calls of its public definitions."""

import os
import random
import sys
import traceback
from collections import defaultdict
from collections.abc import Collection, Generator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from importlib.machinery import SourceFileLoader
from importlib.metadata import PackageNotFoundError
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, TypeVar

import pytest

from authoring import limits
from authoring.generation.harvesting.evidence import Evidence, Leeway, Session
from authoring.generation.harvesting.modelling import changing, locating
from authoring.generation.harvesting.modelling.recording import Log, Recorder, Tampering, identity
from authoring.generation.harvesting.targets import SuiteCalls
from authoring.sandbox.guest.packages import Package
from authoring.sandbox.watchdog import BUSY, CALL, Interrupted, Watchdog

Item = TypeVar("Item")
# These say more about the sandbox and this machine than about the code.
_SURROUNDINGS = (OSError, ImportError, MemoryError)
_LONGEST_MESSAGE, _MOST_CASES_OF_A_TEST, _MOST_SESSIONS, _MOST_WARNINGS = 150, 50, 300, 5
# They would write in the project, run tests elsewhere or shuffle them.
_UNWANTED_PLUGINS = ("cacheprovider", "pytest_cov", "xdist", "xdist.looponfail", "randomly", "random_order")
_OPTIONS = [
    *(f"-pno:{name}" for name in _UNWANTED_PLUGINS),
    *("--continue-on-collection-errors", "--assert=plain", "--tb=no", "--hypothesis-seed=0", "-ostrict_config=false"),
    *(f"-Wignore::pytest.{name}" for name in ("PytestConfigWarning", "PytestUnknownMarkWarning")),
]
_PATCHING = {"monkeypatch", "mocker", "patch", "freeze_time"}


def record_suite(root: str, tests: str | None, roots: Sequence[str], wanted: Mapping[str, Sequence[str]]) -> SuiteCalls:
    """`wanted` has the public names of each file, and imports start in `roots`. A slow test costs only itself."""
    os.chdir(root)
    sys.path[:0] = [*roots, root]
    own = {Path(path).relative_to(top).parts[0] for path in wanted for top in roots if Path(path).is_relative_to(top)}
    for name in [name for name in sys.modules if {(top := name.partition(".")[0]), f"{top}.py"} & own]:
        del sys.modules[name]  # fm-author may itself depend on another copy
    watchdog = Watchdog(limits.CPU_SECONDS)
    found, failed = watchdog.isolated(partial(_record, tests, _Recording(watchdog, wanted)))
    if not failed:
        return found
    # Recording can itself upset a test, as one that counts frames.
    confirmed = watchdog.isolated(partial(_confirm, tests, wanted, _Confirming(watchdog, failed)))
    evidence = dict(found.evidence)
    for test, (key, message) in reversed(failed.items()):
        if test in confirmed:
            evidence[key] = evidence[key]._replace(failure=f"{test} {message}")
    return found._replace(evidence=evidence)


def _pytest(tests: str | None, plugin: "_Plugin") -> int:
    root = Path.cwd()
    settings = locating.configuration(root)
    is_listed = settings and b"testpaths" in settings.read_bytes()
    paths = [tests] if tests else [] if is_listed else list(map(str, locating.test_paths(root)))
    options = [f"--rootdir={root}", f"--confcutdir={root}", f"--config-file={settings or os.devnull}", *_OPTIONS]
    return int(pytest.main([*paths, *options], plugins=[plugin]))


def _record(tests: str | None, plugin: "_Recording") -> tuple[SuiteCalls, dict[str, tuple[str, str]]]:
    _hook_imports(plugin.wanted, plugin)
    code = _pytest(tests, plugin)
    warnings = [
        f"the tests that need `{name}` were left out, as it is not installed; see --with" for name in plugin.lacking
    ]
    warnings += dict.fromkeys(plugin.warnings)
    if len(warnings) > _MOST_WARNINGS:
        warnings[_MOST_WARNINGS:] = [f"{len(warnings) - _MOST_WARNINGS} more tests or files were left out"]
    if (tests or warnings or code > 1) and not any(each.sessions for each in plugin.evidence.values()):
        warnings.append(f"no passing test called the harvested code with plain data; pytest exited {code}")
    return SuiteCalls(plugin.evidence, warnings), plugin.failed


def _hook_imports(wanted: Collection[str], plugin: "_Plugin") -> None:
    """A file that imports a missing package loses only the statements that need it."""
    execute, root = SourceFileLoader.exec_module, os.path.join(os.path.realpath("."), "")

    def execute_and_watch(loader: SourceFileLoader, module: ModuleType) -> None:
        try:
            execute(loader, module)
        except ImportError as error:
            path = os.path.realpath(loader.path)
            lacks_a_build = path in wanted and _is_for_want_of_a_build(error)
            is_own = path in wanted or path.startswith(root)
            if not (lacks_a_build or (is_own and _is_for_want_of_a_package(error, path))):
                raise
            if not lacks_a_build:
                plugin.lacking[str(error.name)] = None
            name = os.path.basename(loader.path)
            Package({name: loader.get_source(module.__name__) or ""}, lenient=True).execute(name, vars(module))
        plugin.watch(module)

    SourceFileLoader.exec_module = execute_and_watch  # type: ignore[method-assign, assignment]


def _is_for_want_of_a_build(error: ImportError) -> bool:
    """A checkout lacks the version file and the metadata that building it would add. Its cases do without them too."""
    return isinstance(error, PackageNotFoundError) or "version" in (error.name or "").partition(".")[2]


def _is_for_want_of_a_package(error: ImportError, path: str) -> bool:
    """A `try` around the import of this file may be waiting for the error, to choose other code."""
    importers = (frame for frame, _ in traceback.walk_stack(None) if frame.f_code.co_name == "<module>")
    is_awaited = any(frame.f_code.co_exceptiontable and frame.f_code.co_filename != path for frame in importers)
    return isinstance(error, ModuleNotFoundError) and not is_awaited


def _confirm(tests: str | None, wanted: Collection[str], plugin: "_Confirming") -> list[str]:
    _hook_imports(wanted, plugin)
    _pytest(tests, plugin)
    return plugin.confirmed


def _spread(items: Sequence[Item], count: int) -> list[Item]:
    return list(items) if len(items) <= count else [items[at * len(items) // count] for at in range(count)]


class _Ending(NamedTuple):
    has_passed: bool = True
    failure: str = ""
    """If the code is to blame."""
    warning: str = ""


class _Plugin:
    """Runs one test at a time, when asked to."""

    def __init__(self, watchdog: Watchdog) -> None:
        self.watchdog, self.warnings = watchdog, list[str]()
        self.lacking: dict[str, None] = {}
        """The missing packages, for want of which some names are undefined."""
        self._ending = _Ending()

    def watch(self, module: ModuleType) -> None:
        """Hears of each module once it has run."""

    @pytest.hookimpl(wrapper=True)
    def pytest_load_initial_conftests(self, parser: Any, args: list[str]) -> Generator[None, Any, Any]:
        """Drop the options of plugins that are missing or unwanted, with their values."""
        result = yield
        unknown = {*parser.parse_known_and_unknown_args(args)[1], "--strict-config"}
        options = {each for each in unknown if each.startswith("-")}
        args[:] = [
            each
            for before, each in zip(["", *args], args)
            if each not in options and (before not in options or "=" in before or each.startswith(("-", "/")))
        ]
        return result

    @pytest.hookimpl(wrapper=True)
    def pytest_generate_tests(self, metafunc: Any) -> Generator[None, Any, Any]:
        """A test with thousands of sets of parameters shows little more than with a few dozen, and fills the memory."""
        result = yield
        calls = metafunc._calls
        kept = set(map(id, _spread(calls, _MOST_CASES_OF_A_TEST)))
        calls[:] = [each for each in calls if id(each) in kept or any(mark.name == "xfail" for mark in each.marks)]
        return result

    def run(self, item: Any, following: Any = None) -> _Ending:
        pulse = self.watchdog.pulse
        pulse[CALL] += 1
        if pulse[CALL] in self.watchdog.fatal_calls:
            return _Ending(False, warning=f"{item.nodeid} was left out: it crashes Python or cannot be interrupted")
        self._ending = _Ending()
        random.seed(0)
        try:
            pulse[BUSY] = 1
            item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
        except (Interrupted, KeyboardInterrupt, pytest.exit.Exception):
            self._ending = _Ending(False)
        finally:
            pulse[BUSY] = 0
        return self._ending

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Generator[None, Any, Any]:
        raised = call.excinfo
        item.repr_failure = lambda *_, **__: ""  # nobody reads it, and it takes longer than most tests
        report = yield
        if raised or call.excinfo or not report.passed:
            is_failure = (report.failed or hasattr(report, "wasxfail")) and call.when == "call"
            raised = raised or call.excinfo
            is_lacking = self.lacking and raised and raised.errisinstance(NameError)
            ending = _Ending(False) if is_lacking else _ending(item, raised, report, is_failure)
            self._ending = max(self._ending, ending, key=_gravity)
        return report


def _gravity(ending: _Ending) -> tuple[bool, bool, bool]:
    return bool(ending.failure), bool(ending.warning), not ending.has_passed


def _ending(item: Any, raised: Any, report: Any, is_failure: bool) -> _Ending:
    if raised and raised.errisinstance(Interrupted):
        return _Ending(False, warning=f"{item.nodeid} was left out: it takes more than {limits.CPU_SECONDS} seconds")
    if not raised or report.skipped and not is_failure:
        return _Ending(False)
    error = raised.exconly().splitlines()[0][:_LONGEST_MESSAGE]
    if not is_failure or raised.errisinstance(_SURROUNDINGS):
        return _Ending(False, warning=f"{item.nodeid} was left out: it raises {error}")
    return _Ending(False, "is marked as a known failure" if hasattr(report, "wasxfail") else f"raises {error}")


class _Confirming(_Plugin):
    def __init__(self, watchdog: Watchdog, failed: Collection[str]) -> None:
        super().__init__(watchdog)
        self.failed, self.confirmed = failed, list[str]()

    def pytest_runtestloop(self, session: Any) -> bool:
        self.confirmed = [
            item.nodeid for item in session.items if item.nodeid in self.failed and self.run(item).failure
        ]
        return True


class _Recording(_Plugin):
    def __init__(self, watchdog: Watchdog, wanted: Mapping[str, Sequence[str]]) -> None:
        super().__init__(watchdog)
        self.wanted, self.recorder = wanted, Recorder()
        self.evidence: dict[str, Evidence] = {}
        self.failed: dict[str, tuple[str, str]] = {}
        """For each test, the definition that it called last, and how it failed."""
        self._modules: set[str] = set()

    def watch(self, module: ModuleType) -> None:
        path = os.path.realpath(module.__file__ or "")
        if path in self.wanted:
            self._modules.add(module.__name__)
        for name in self.wanted.get(path, ()):
            key, found = f"{path}::{name}", getattr(module, name, None)
            with suppress(AttributeError, TypeError):  # not every class or callable can be wrapped
                if isinstance(found, type):
                    self.recorder.watch_class(key, found, lambda base: base.__module__ in self._modules)
                elif callable(found):
                    setattr(module, name, self.recorder.watching_function(key, found))

    def pytest_collectreport(self, report: Any) -> None:
        if report.failed:
            error = report.longreprtext.splitlines()[-1].removeprefix("E").strip()
            self.warnings.append(f"{report.nodeid} was left out: {error}")

    def pytest_runtestloop(self, session: Any) -> bool:
        """Each run is in a fork, so that all start from the state that collecting left."""
        items = session.items
        logs, obstacles = self.watchdog.isolated(partial(self._run_all, items))
        sessions: dict[str, dict[str, Session]] = defaultdict(dict)
        uses: dict[str, list[changing.Use]] = defaultdict(list)
        names: dict[str, set[str]] = defaultdict(set)
        for index, (item, (ending, log)) in enumerate(zip(items, logs)):
            is_doctest = isinstance(item, pytest.DoctestItem)
            if ending.warning:
                self.warnings.append(ending.warning)
            # A docstring's examples are judged with the definition, where an equal value may print otherwise.
            if ending.failure and log.last_called and not log.is_patched and not is_doctest:
                self.failed[item.nodeid] = log.last_called, ending.failure
            for key, found in log.sessions.items() if ending.has_passed else ():
                for each in found:
                    sessions[key].setdefault("".join(map(identity, each)), each)
                    if each[0].method:
                        names[key].update(_names_in(item))
                    elif each[0].is_direct and each[0].is_checked and not log.is_patched:
                        uses[key].append(changing.Use(index, each[0], is_doctest))
        flags = (
            session.config.getini("doctest_optionflags") if session.config.pluginmanager.has_plugin("doctest") else []
        )
        for key in (f"{path}::{name}" for path, listed in self.wanted.items() for name in listed):
            direct = [each for each in sessions[key].values() if each[-1].is_direct]
            indirect = [each for each in sessions[key].values() if not each[-1].is_direct]
            self.evidence[key] = Evidence(
                [*_spread(direct, _MOST_SESSIONS), *_spread(indirect, max(0, _MOST_SESSIONS // 5 - len(direct)))],
                self._leeway(items, key, _spread(uses[key], _MOST_SESSIONS)),
                obstacle=obstacles.get(key, ""),
                names=sorted(names[key]),
                doctest_flags=list(flags),
            )
        return True

    def _run_all(self, items: Sequence[Any]) -> tuple[list[tuple[_Ending, Log]], dict[str, str]]:
        logs = []
        for item, following in zip(items, [*items[1:], None]):
            is_patched = not _PATCHING.isdisjoint([*getattr(item, "fixturenames", ()), *_names_in(item)])
            self.recorder.log = Log(is_patched=is_patched or hasattr(getattr(item, "function", None), "patchings"))
            logs.append((self.run(item, following), self.recorder.log))
        return logs, self.recorder.obstacles

    def _leeway(self, items: Sequence[Any], key: str, uses: Sequence[changing.Use]) -> Leeway:
        def passes(test: int, call: str, tampering: Tampering) -> bool:
            self.recorder.log, self.recorder.tamperings = Log(), {(key, call): tampering}
            if isinstance(items[test], pytest.DoctestItem):  # it can run only once in a process
                return self.watchdog.isolated(lambda: self.run(items[test]).has_passed)
            # A test that can't be repeated must not seem to refuse a change.
            return all(self.run(items[test]).has_passed for _ in range(1 if call else 2))

        return self.watchdog.isolated(partial(changing.leeway, uses, passes)) if uses else Leeway()


def _names_in(item: Any) -> Sequence[str]:
    code = getattr(getattr(item, "function", None), "__code__", None)
    return code.co_names if code else ()
