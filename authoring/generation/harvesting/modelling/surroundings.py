"""See whether a call really reads a file, the clock, the environment or a random number."""

import os
import random
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from authoring.sandbox.guest.packages import PACKAGE_ROOT

_MODULES = {"posix", "_socket", "_posixsubprocess", "select", "_sqlite3", "_ssl", "pwd", "grp", "_uuid", "_signal"}
_COMPUTING = ("fspath", "_path_", "inet_", "hton", "ntoh", "strerror")
_CLOCKS = ("time", "monotonic", "perf_counter", "process_time", "thread_time", "clock_", "sleep")
_FUNCTIONS = {"open", "input", "date.today", "datetime.today", "datetime.now", "datetime.utcnow", "start_new_thread"}
# What these read changes no result, or is the same on every machine.
_HARMLESS = ("importlib", "warnings", "logging", "zoneinfo", "_strptime", "authoring.sandbox.packages")
# Names without an underscore, such as HOME, TZ and COLUMNS, are all taken to be set somewhere.
_USUAL = re.compile(r"^(LC|XDG|SSH|SUDO|TERM|VIRTUAL|CONDA|GITHUB|PYTEST|LD|SOURCE)_|PROXY|COLOR|HOME|PATH|USER|_DIR$")
_ENVIRONMENT = type(os.environ).__getitem__.__code__
_GLOBAL_GENERATOR = getattr(random.random, "__self__")  # noqa: B009


@contextmanager
def watching() -> Iterator[list[str]]:
    """The list gets the name of each thing that a program reads meanwhile."""
    read: list[str] = []

    def note(frame: FrameType, event: str, function: Any) -> None:
        if event == "c_call":
            name = _outside_name(function)
        else:
            is_lookup = event == "call" and frame.f_code is _ENVIRONMENT
            name = "os.environ" if is_lookup and not _asks_for_a_switch(frame) else ""
        if name and name not in read and _is_the_programs_doing(frame):
            read.append(name)

    sys.setprofile(note)
    try:
        yield read
    finally:
        sys.setprofile(None)


def _asks_for_a_switch(lookup: FrameType) -> bool:
    """Whether the program itself looks for an optional variable that no machine sets unasked."""
    name, caller = str(lookup.f_locals["key"]), lookup.f_back
    is_optional = caller is not None and caller.f_code.co_qualname in ("Mapping.get", "Mapping.__contains__")
    while caller and caller.f_globals.get("__name__") in ("os", "collections.abc"):
        caller = caller.f_back
    is_own = caller is not None and _is_the_programs(caller)
    return is_optional and is_own and name not in os.environ and "_" in name and not _USUAL.search(name.upper())


def _is_the_programs(frame: FrameType) -> bool:
    return frame.f_code.co_filename.startswith(("<stage>", PACKAGE_ROOT))


def _outside_name(function: Any) -> str:
    module, name = function.__module__, function.__name__
    if module in _MODULES and not name.startswith(_COMPUTING):
        return f"{'os' if module == 'posix' else module.lstrip('_')}.{name}"
    if module == "time" and name.startswith(_CLOCKS):
        return f"time.{name}"
    if function.__self__ is _GLOBAL_GENERATOR:
        return "random"
    return str(function.__qualname__) if function.__qualname__ in _FUNCTIONS else ""


def _is_the_programs_doing(frame: FrameType | None) -> bool:
    is_inside = False
    while frame:
        if str(frame.f_globals.get("__name__")).startswith(_HARMLESS) or frame.f_code.co_qualname == "Watchdog._tick":
            return False
        is_inside = is_inside or _is_the_programs(frame)
        frame = frame.f_back
    return is_inside


@contextmanager
def in_another_time_zone() -> Iterator[None]:
    before = os.environ.get("TZ", "UTC")
    os.environ["TZ"] = "EAST-9:30"
    time.tzset()
    try:
        yield
    finally:
        os.environ["TZ"] = before
        time.tzset()
