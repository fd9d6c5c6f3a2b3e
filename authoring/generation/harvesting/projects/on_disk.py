"""Confined jobs that import a package from real files, as its users do. This is the truth that a case must match."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import PathFinder
from typing import Any, NamedTuple

from authoring.sandbox.guest.packages import Package
from authoring.source.program import Program
from authoring.values.convention import Convention
from authoring.values.state import saved_state


class Imported(NamedTuple):
    error: str
    paths: list[str]
    """The files of the package that importing it read, from the folder that imports start in."""
    third_party: list[str]
    """The top-level names of the other packages that it loaded."""


def _as_installed(folder: str, module: str) -> None:
    """Leave only the standard library, the requirements and the package to be imported."""
    requirements = os.environ.get("FM_AUTHOR_ENVIRONMENT")
    standard = [each for each in sys.path if each.startswith(sys.base_prefix) and not each.endswith("-packages")]
    sys.path[:] = filter(None, [*standard, folder, requirements])
    top = module.partition(".")[0]
    for name in list(sys.modules):
        if name.partition(".")[0] == top or name.partition(".")[0] not in {*sys.stdlib_module_names, "authoring"}:
            del sys.modules[name]
    sys.meta_path.insert(0, _OwnFirst(top, folder))
    sys.dont_write_bytecode = True


class _OwnFirst(NamedTuple):
    """The package comes before a standard module of its own name, and its neighbours after theirs."""

    top: str
    folder: str

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        return PathFinder.find_spec(name, [self.folder]) if name == self.top else None


def try_import(folder: str, module: str) -> Imported:
    _as_installed(folder, module)
    opened: list[str] = []
    sys.addaudithook(lambda event, args: opened.append(str(args[0])) if event == "open" else None)
    error = ""
    try:
        import_module(module)
    except BaseException as raised:
        error = f"{type(raised).__name__}: {raised}".replace(folder + "/", "")
    loaded = {name: str(getattr(each, "__file__", "")) for name, each in list(sys.modules.items())}
    paths = {os.path.normpath(each) for each in (*opened, *loaded.values())}
    own = sorted(path.removeprefix(folder + "/") for path in paths if path.startswith(folder) and os.path.isfile(path))
    requirements = os.environ.get("FM_AUTHOR_ENVIRONMENT") or "\0"
    others = {name.partition(".")[0] for name, path in loaded.items() if path.startswith(requirements)}
    return Imported(error, own, sorted(others))


def results(folder: str, program: Program, convention: Convention, inputs: Sequence[list[Any]]) -> list[Any]:
    _as_installed(folder, program.module)
    package = Package(program.files)
    for module in program.modules:
        import_module(module)
    package.modules = {name: each for name, each in sys.modules.items() if name.partition(".")[0] in package.names}
    namespace, restore_state = package.gather(program.module, program.entry), saved_state()
    function = getattr(sys.modules[program.module], program.entry)  # a module may have put a proxy in its place
    found = []
    for args in inputs:
        restore_state()
        found.append(convention.outcome(function, args, namespace))
    return found
