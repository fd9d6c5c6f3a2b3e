"""The code of each stage, from model.py's text. Nothing here runs it."""

import ast
from collections.abc import Sequence
from functools import cache, cached_property

from authoring.resources import PACKAGE
from authoring.source.edits import Edit, Editor
from authoring.source.fingerprint import fingerprint
from authoring.source.lifting import lift, lift_as
from authoring.source.module import Module
from authoring.source.text import SourceError, syntax_error

_REQUIRED = {"reference": "the correct function", "inputs": "a strategy for one tuple of arguments"}
# What templates/script.py.jinja binds or calls, beside the runtime's names.
_SCRIPT_NAMES = {"N", "cases", "solve", "accept", "check", "observations", "label", "args", "expected", "passed"}
_SCRIPT_BUILTINS = {"print", "all", "SystemExit"}


@cache
def runtime_module() -> Module:
    return Module((PACKAGE / "runtime.py").read_text(encoding="utf-8"))


@cache
def _reserved_names() -> set[str]:
    functions = [each for each in runtime_module().statements if not isinstance(each.node, ast.ImportFrom)]
    return _SCRIPT_NAMES.union(_SCRIPT_BUILTINS, *(each.mentions for each in functions))


def undefined_in(stage: str) -> list[str]:
    return list(Module(stage).undefined_names("solve"))


class Model:
    def __init__(self, text: str) -> None:
        if error := syntax_error(text):
            raise SourceError(f"is not valid Python: {error.msg}", error.lineno)
        self.module = Module(text)
        if missing := [f"`{name}`, {role}" for name, role in _REQUIRED.items() if not self.defines(name)]:
            raise SourceError(f"does not define {', nor '.join(missing)}", 1)

    def defines(self, name: str) -> bool:
        return self.module.line_of(name) is not None

    @cached_property
    def editor(self) -> Editor:
        return Editor(self.module)

    def reference(self) -> str:
        self._require_defined_names("reference")
        return _stage(self.module, "reference")

    def function_stage(self, name: str) -> str:
        self._refuse_the_repair(name)
        return _stage(self.module, name)

    def edited_stage(self, edits: Sequence[Edit]) -> str:
        edited = Module(self.editor.apply(edits))
        if edited.line_of("reference") is None:
            raise SourceError("the edit leaves no function called `reference`")
        return _stage(edited, "reference")

    def accept(self) -> str | None:
        if not self.defines("accept"):
            return None
        self._refuse_the_repair("accept")
        self._require_defined_names("accept")
        _require_liftable(self.module, "accept")
        # It has copies of its helpers, so that an edit of a shared one cannot change the judge.
        return lift_as(self.module, "accept", "accept", avoid=_reserved_names(), prefix="accept_")

    def signature(self) -> str:
        """The reference's parameters. Where a call makes the reference, `valid` has the same ones."""
        function = self._function("reference") or self._function("valid")
        return ast.unparse(function.args) if function else "*args"

    def takes(self, count: int) -> bool:
        """Whether the reference takes that many arguments, as far as its text shows."""
        function = self._function("reference")
        is_rebound = sum("reference" in each.binds for each in self.module.statements) > 1
        if function is None or is_rebound or getattr(function, "decorator_list", None):
            return True
        named = len(function.args.posonlyargs) + len(function.args.args)
        return named - len(function.args.defaults) <= count and (count <= named or function.args.vararg is not None)

    def fingerprint(self) -> str:
        entries = [name for name in ("inputs", "valid", "accept", "reference") if self.defines(name)]
        return fingerprint(lift(self.module, *entries))

    def _function(self, name: str) -> ast.FunctionDef | ast.Lambda | None:
        """The last `def` or lambda behind a name, through any `name = other`."""
        for statement in reversed(self.module.statements):
            node = statement.node.value if isinstance(statement.node, ast.Assign) else statement.node
            if name in statement.binds and isinstance(node, ast.FunctionDef | ast.Lambda):
                return node
            if name in statement.binds and isinstance(node, ast.Name):
                name = node.id
        return None

    def _refuse_the_repair(self, name: str) -> None:
        indices, _ = self.module.needed_by(name)
        if any("reference" in self.module.statements[index].binds for index in indices):
            message = f"`{name}` reaches `reference`, so its script would publish the repair"
            raise SourceError(message, self.module.line_of(name))

    def _require_defined_names(self, entry: str) -> None:
        if undefined := self.module.undefined_names(entry):
            names = ", ".join(f"`{name}`" for name in undefined)
            message = f"`{entry}` uses {names}, which this file neither defines nor imports from the standard library"
            raise SourceError(message, min(undefined.values()))


def _require_liftable(module: Module, entry: str) -> None:
    module.require_standard_library(entry)
    if line := module.unbound_names(entry).get("globals"):
        message = f"`{entry}` calls globals(), which hides what its script must hold; look names up in a dict instead"
        raise SourceError(message, line)


def _stage(module: Module, entry: str) -> str:
    _require_liftable(module, entry)
    return lift_as(module, entry, "solve", avoid=_reserved_names())
