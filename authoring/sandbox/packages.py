"""Load a package inside a job, where it must behave as it does in a script, though our own dependencies are there."""

import builtins
import os
import sys
from functools import cache
from importlib.machinery import PathFinder
from typing import Any

from authoring.sandbox.guest.packages import Package
from authoring.source.program import Program


class JobPackage(Package):
    """`helpers` are names that all of its modules can use, as if they were built in."""

    def __init__(self, program: Program, helpers: dict[str, Any] | None = None) -> None:
        super().__init__(program.files, program.lenient)
        self.program = program
        self.builtins = {**vars(builtins), **(helpers or {}), "__import__": self._import}

    def load_entry(self) -> dict[str, Any]:
        return self.load(self.program.modules, self.program.entry)

    def execute(self, path: str, names: dict[str, Any]) -> None:
        names["__builtins__"] = self.builtins
        super().execute(path, names)

    def _import(self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        top = name.partition(".")[0]
        if not level and top not in self.names and not _is_provided(top):
            raise ModuleNotFoundError(f"No module named {top!r}", name=top)
        return builtins.__import__(name, globals, locals, fromlist, level)


@cache
def _is_provided(name: str) -> bool:
    """Whether the standard library or the job's requirements have a top-level module of that name."""
    folder = os.environ.get("FM_AUTHOR_ENVIRONMENT")
    return name in sys.stdlib_module_names or bool(folder and PathFinder.find_spec(name, [folder]))
