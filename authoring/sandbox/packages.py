"""Load a package inside a job, where it must behave as it does in a script, though our own dependencies are there."""

import builtins
import os
import re
import sys
from collections.abc import Collection
from functools import cache
from importlib.machinery import PathFinder
from types import ModuleType
from typing import Any

from authoring.resources import PACKAGE
from authoring.sandbox.guest.packages import Package
from authoring.source.program import Program

_OUR_FILE = re.compile(rf"/(site|dist)-packages/|^{re.escape(str(PACKAGE))}/")
_plain_import = builtins.__import__
_displaced: dict[str, ModuleType] = {}
"""Our own modules of the same name as a package, such as the `packaging` that black needs."""


class JobPackage(Package):
    """`helpers` are names that all of its modules can use, as if they were built in."""

    def __init__(self, program: Program, helpers: dict[str, Any] | None = None) -> None:
        super().__init__(program.files, program.lenient)
        self.program = program
        self.builtins = {**vars(builtins), **(helpers or {}), "__import__": self._import}

    def load_entry(self) -> dict[str, Any]:
        return self.load(self.program.modules, self.program.entry)

    def activate(self) -> None:
        if Package.active is not self:
            if not Package.active or Package.active.names != self.names:
                _displaced.update(_modules_of(self.names - (Package.active.names if Package.active else set())))
            builtins.__import__ = _import_by_caller
            super().activate()

    def execute(self, path: str, names: dict[str, Any]) -> None:
        names["__builtins__"] = self.builtins
        super().execute(path, names)

    def _import(self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        top = name.partition(".")[0]
        if not level and top not in self.names and not _is_provided(top):
            raise ModuleNotFoundError(f"No module named {top!r}", name=top)
        return _plain_import(name, globals, locals, fromlist, level)


def _modules_of(tops: Collection[str]) -> dict[str, ModuleType]:
    return {name: module for name, module in sys.modules.items() if name.partition(".")[0] in tops}


def _import_by_caller(name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
    """We and our dependencies get our own copy of a module, even while a package of its name is active."""
    package, caller = Package.active, globals or {}
    top = str(caller.get("__package__") if level else name).partition(".")[0]
    # What is loaded for the first time may be compiled code, whose own imports don't come this way.
    may_clash = package in sys.meta_path and (top in package.names or top not in sys.modules)
    if not may_clash or not _OUR_FILE.search(str(caller.get("__file__"))):
        return _plain_import(name, globals, locals, fromlist, level)
    theirs = {each: sys.modules.pop(each) for each in _modules_of(package.names)}
    sys.meta_path.remove(package)
    sys.modules.update({each: module for each, module in _displaced.items() if each.partition(".")[0] in package.names})
    try:
        return _plain_import(name, globals, locals, fromlist, level)
    finally:
        _displaced.update({each: sys.modules.pop(each) for each in _modules_of(package.names)})
        sys.modules.update(theirs)
        sys.meta_path.insert(0, package)


@cache
def _is_provided(name: str) -> bool:
    """Whether the standard library or the job's requirements have a top-level module of that name."""
    folder = os.environ.get("FM_AUTHOR_ENVIRONMENT")
    return name in sys.stdlib_module_names or bool(folder and PathFinder.find_spec(name, [folder]))
