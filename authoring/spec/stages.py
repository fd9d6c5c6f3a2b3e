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

# What templates/script.py.jinja binds or calls, beside the runtime's names.
_SCRIPT_NAMES = {
    "N",
    "cases",
    "solve",
    "accept",
    "check",
    "observations",
    "label",
    "args",
    "expected",
    "passed",
}
_SCRIPT_BUILTINS = {"print", "all", "SystemExit"}


@cache
def runtime_module() -> Module:
    return Module((PACKAGE / "runtime.py").read_text(encoding="utf-8"))


@cache
def _reserved_names() -> set[str]:
    return _SCRIPT_NAMES.union(_SCRIPT_BUILTINS, *(each.mentions for each in runtime_module().statements)) - {
        "Any",
        "Callable",
    }


class Model:
    def __init__(self, text: str) -> None:
        if error := syntax_error(text):
            raise SourceError(f"is not valid Python: {error.msg}", error.lineno)
        self.module = Module(text)
        for name, role in (
            ("reference", "the correct function"),
            ("inputs", "a strategy for one tuple of arguments"),
        ):
            if not self.defines(name):
                raise SourceError(f"does not define `{name}`, {role}", 1)

    def defines(self, name: str) -> bool:
        return self.module.line_of(name) is not None

    @cached_property
    def editor(self) -> Editor:
        return Editor(self.module)

    def reference(self) -> str:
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
        self.module.require_standard_library("accept")
        # It has copies of its helpers, so that an edit of a shared one cannot change the judge.
        return lift_as(self.module, "accept", "accept", avoid=_reserved_names(), prefix="accept_")

    def signature(self) -> str:
        for statement in reversed(self.module.statements):
            if isinstance(statement.node, ast.FunctionDef) and statement.node.name == "reference":
                return ast.unparse(statement.node.args)
        return "*args"

    def fingerprint(self) -> str:
        entries = [name for name in ("inputs", "valid", "accept", "reference") if self.defines(name)]
        return fingerprint(lift(self.module, *entries))

    def _refuse_the_repair(self, name: str) -> None:
        if "reference" in self.module.needed_by(name)[1]:
            message = f"`{name}` reaches `reference`, so its script would publish the repair"
            raise SourceError(message, self.module.line_of(name))


def _stage(module: Module, entry: str) -> str:
    module.require_standard_library(entry)
    return lift_as(module, entry, "solve", avoid=_reserved_names())
