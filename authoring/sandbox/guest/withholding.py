"""Keep one function of the standard library from a candidate, as importing a case's own reference is no repair."""

import os
import sys
from contextlib import suppress
from importlib import import_module
from types import ModuleType
from typing import Any

_LIBRARY = os.path.dirname(os.__file__)


def withhold(dotted_name: str) -> None:
    """The rest of the standard library still gets the real one, so nothing else stops working."""
    module_name, _, name = dotted_name.rpartition(".")
    modules = []
    for each in (module_name, "_" + module_name):  # its twin in C
        with suppress(ImportError):
            modules.append(import_module(each))
    originals = [vars(module)[name] for module in modules if name in vars(module)]

    def refuse(*args: Any, **options: Any) -> None:
        raise ImportError(f"{dotted_name} is withheld")

    def shown(value: Any) -> Any:
        return refuse if any(value is each for each in originals) else value

    class Withholding(ModuleType):
        def __getattribute__(self, attribute: str) -> Any:
            value = super().__getattribute__(attribute)
            if sys._getframe(1).f_code.co_filename.startswith((_LIBRARY, "<frozen")):
                return value
            return {key: shown(each) for key, each in value.items()} if attribute == "__dict__" else shown(value)

    def refuse_its_file(event: str, args: tuple[Any, ...]) -> None:
        if event == "open" and str(args[0]).rpartition(os.sep)[2].startswith(stem) and folder in str(args[0]):
            refuse()

    folder, stem = os.path.split(getattr(modules[0], "__file__", "").removesuffix("py")) if modules else ("", "")
    for module in list(sys.modules.values()):
        if type(module) is ModuleType and any(shown(value) is refuse for value in vars(module).values()):
            module.__class__ = Withholding
    if stem:
        sys.addaudithook(refuse_its_file)
