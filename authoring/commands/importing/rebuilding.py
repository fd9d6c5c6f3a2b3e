"""Put the stages cut from published scripts together as one model.py."""

import ast
from typing import Any

from authoring.commands.check.prose import REVIEW_MARK
from authoring.generation.drafting.edit_finding import as_edits
from authoring.generation.inference.rendering import MODEL_NAMES
from authoring.source.definitions import classes
from authoring.source.edits import Editor
from authoring.source.formatting import formatted
from authoring.source.lifting import lift_as
from authoring.source.module import Module
from authoring.source.renaming import renamed
from authoring.source.statement import Statement
from authoring.source.text import SourceError
from authoring.values.convention import Convention

_MODEL_NAMES = {"accept", "reference", *MODEL_NAMES}


def value_classes(module: Module, convention: Convention, entry: str) -> list[str]:
    """The classes that a stage keeps though it may not name them, as its arguments may be their instances."""
    return [name for name in classes(module) if name != entry] if convention.values == "python" else []


class ModelBuilder:
    """`inputs` is the text that defines it and `valid`. It comes last, as it may use the reference's classes."""

    def __init__(self, reference: str, inputs: str, convention: Convention) -> None:
        self.convention = convention
        self.root = convention.class_name or "reference"
        self.reference = self._renamed(reference, convention.entry, self.root)
        self.statements = Module(self.reference).statements
        self.added = [f"reference = {self.root}\n"] if convention.class_name else []
        note = f"{REVIEW_MARK} what follows was inferred from the published checks. Fit it to the contract."
        self.inputs = f"{note}\n{inputs}"

    def text(self) -> str:
        return "\n\n".join([self.reference, *self.added, self.inputs])

    def add_accept(self, code: str) -> None:
        """Its copies of the model's helpers and classes get their own names back, unless they have come to differ."""
        bound = {name for statement in Module(code).statements for name in statement.binds}
        restored = renamed(code, {name: name.removeprefix("accept_") for name in bound})
        if not any(self._add(each, "accept", "accept") for each in (restored, code)):
            raise SourceError("its `accept` and its reference cannot be put in one model.py")

    def stage(self, code: str, name: str) -> Any:
        """What mechanism.yaml says for a stage: its name in model.py or, where helpers clash, edits."""
        if self._add(code, self.convention.entry, name):
            return name
        module = Module(self.reference)
        editor = Editor(module, [*value_classes(module, self.convention, self.root), self.root])
        if not (edits := as_edits(editor, self._renamed(code, self.convention.entry, self.root))):
            raise SourceError("its stages cannot be put in one model.py")
        return [{"replace": edit.old, "with": edit.new} for edit in edits]

    def _renamed(self, code: str, entry: str, name: str) -> str:
        module = Module(code)
        beside = value_classes(module, self.convention, entry)
        return formatted(lift_as(module, entry, name, beside=beside, avoid=_MODEL_NAMES - {name}))

    def _add(self, code: str, entry: str, name: str) -> bool:
        """Add a function or class under a new name, unless a helper of its differs from one already there."""
        new = Module(self._renamed(code, entry, name)).statements
        known = {statement.text for statement in self.statements}
        bound = {each for statement in self.statements for each in statement.binds}
        imported = {pair for statement in self.statements for pair in _imported(statement)}
        fresh = [
            each for each in new if each.text not in known and not (_imported(each) and _imported(each) <= imported)
        ]
        if any(statement.binds & bound and not statement.imports or not statement.binds for statement in fresh):
            return False
        self.statements += fresh
        self.added.append(formatted("\n".join(statement.text for statement in fresh) + "\n"))
        return True


def _imported(statement: Statement) -> set[tuple[str | None, str, str]]:
    """For `from MODULE import NAME as ALIAS`, each of those three."""
    node = statement.node
    if not isinstance(node, ast.ImportFrom):
        return set()
    return {(node.module, alias.name, alias.asname or alias.name) for alias in node.names}
