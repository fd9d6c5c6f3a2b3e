"""Import a package from its files' texts. Scripts carry a copy, so this runs on Python 3.9."""

import ast
import builtins
import io
import os
import sys
from collections.abc import Mapping, Sequence
from contextlib import redirect_stdout, suppress
from importlib import import_module
from importlib.machinery import ModuleSpec, SourceFileLoader
from typing import Any

PACKAGE_ROOT = "/package/"


class Package:
    """Finds modules in `files`, and hides any other copy of them. Many can be loaded, and one is active at a time.

    A `lenient` package passes over the top-level statements that fail, as for want of a third-party package.
    """

    active: Any = None

    def __init__(self, files: Mapping[str, str], lenient: bool = False, namespace: Any = None) -> None:
        self.files, self.lenient = files, lenient
        self.names = {path.split("/")[0].removesuffix(".py") for path in files if path.endswith(".py")}
        self.modules: dict[str, Any] = {}
        self.namespace: dict[str, Any] = {} if namespace is None else namespace

    def load(self, modules: Sequence[str], entry: str) -> "dict[str, Any]":
        self.activate()
        with redirect_stdout(io.StringIO()):
            for module in modules:
                import_module(module)
        return self.gather(modules[0], entry)

    def gather(self, module: str, entry: str) -> "dict[str, Any]":
        """The entry, under its name and as `solve`, and every class that a value may have."""
        names = vars(self.modules[module])
        for each in [*map(vars, self.modules.values()), names]:
            own = (cls for cls in each.values() if isinstance(cls, type) and cls.__module__ in self.modules)
            self.namespace.update({cls.__name__: cls for cls in own})
        self.namespace.update({entry: names.get(entry), "solve": names.get(entry)})
        return self.namespace

    def activate(self) -> None:
        """Imports inside functions, and all that looks a class's module up, go by `sys.modules`."""
        previous, Package.active = Package.active, self
        if previous is self:
            return
        if previous:
            sys.meta_path.remove(previous)
            for name in previous.modules:
                sys.modules.pop(name, None)
        if not previous or previous.names != self.names:
            for name in [name for name in sys.modules if name.split(".")[0] in self.names]:
                del sys.modules[name]
            builtins.open = io.open = open_in_package
        sys.modules.update(self.modules)
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name.split(".")[0] not in self.names:
            return None
        stem = name.replace(".", "/")
        file = next((each for each in (stem + "/__init__.py", stem + ".py") if each in self.files), "")
        if not file and not any(each.startswith(stem + "/") for each in self.files):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        file = file or stem + "/__init__.py"
        spec = ModuleSpec(name, PackageLoader(name, PACKAGE_ROOT + file), origin=PACKAGE_ROOT + file)
        spec.has_location = True
        if file != stem + ".py":
            spec.submodule_search_locations = [PACKAGE_ROOT + stem]
        return spec

    def find_distributions(self, context: Any) -> Any:
        """For a package that asks `importlib.metadata` for its own version."""
        prefix = (context.name or "").lower().replace("-", "_").replace(".", "_") + "-"
        found = [path for path in self.files if path.startswith(prefix) and path.endswith(".dist-info/METADATA")]
        at = import_module("importlib.metadata").Distribution.at
        return [at(PACKAGE_ROOT + path.removesuffix("/METADATA")) for path in found]

    def execute(self, path: str, names: "dict[str, Any]") -> None:
        text = self.files.get(path, "")
        if not self.lenient:
            exec(compile(text, PACKAGE_ROOT + path, "exec", dont_inherit=True), names)
            return
        statements = ast.parse(text).body
        futures = [each for each in statements if getattr(each, "module", None) == "__future__"]
        for statement in statements:
            with suppress(Exception, SystemExit):
                tree = ast.Module([*futures, statement], [])
                exec(compile(tree, PACKAGE_ROOT + path, "exec", dont_inherit=True), names)


class PackageLoader(SourceFileLoader):
    def exec_module(self, module: Any) -> None:
        package = Package.active
        module.__program__ = package.namespace  # by this, the step guard knows the package's frames
        package.modules[self.name] = module
        try:
            package.execute(self.path.removeprefix(PACKAGE_ROOT), vars(module))
        except BaseException:
            del package.modules[self.name]
            raise

    def get_data(self, path: str) -> bytes:
        with open_in_package(path, "rb") as file:
            return bytes(file.read())


def open_in_package(file: Any, mode: str = "r", *args: Any, real_open: Any = io.open, **options: Any) -> Any:
    """A package reads its data from beside `__file__`."""
    path = str(os.path.normpath(file)) if isinstance(file, (str, os.PathLike)) else ""
    if not path.startswith(PACKAGE_ROOT) or path.removeprefix(PACKAGE_ROOT) not in Package.active.files:
        return real_open(file, mode, *args, **options)
    text = Package.active.files[path.removeprefix(PACKAGE_ROOT)]
    return io.BytesIO(text.encode()) if "b" in mode else io.StringIO(text, newline=None)
