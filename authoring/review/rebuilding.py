"""Put the stages cut from published scripts together as one model.py."""

from typing import Any

from authoring.review.edit_finding import as_edit, difference
from authoring.review.proofreading import REVIEW_MARK
from authoring.source.edits import Editor
from authoring.source.formatting import formatted
from authoring.source.lifting import lift_as
from authoring.source.module import Module
from authoring.source.text import SourceError

_MODEL_NAMES = {"inputs", "valid", "accept", "reference", "st"}


def renamed_stage(code: str, entry: str, name: str) -> str:
    return formatted(lift_as(Module(code), entry, name, avoid=_MODEL_NAMES - {name}))


class ModelBuilder:
    def __init__(self, reference: str, inputs: str) -> None:
        self.head = (
            "from hypothesis import strategies as st\n\n"
            f"{REVIEW_MARK} `inputs` was inferred from the published checks. Fit it to the contract, and add `valid`.\n"
            + formatted(f"inputs = {inputs}\n")
            + "\n\n"
        )
        self.reference = renamed_stage(reference, "solve", "reference")
        self.statements = Module(self.reference).statements
        self.added: list[str] = []

    def text(self) -> str:
        return self.head + "\n\n".join([self.reference, *self.added])

    def add_function(self, code: str, entry: str, name: str) -> bool:
        """Add a function under a new name, unless a helper of its differs from one already there."""
        new = Module(renamed_stage(code, entry, name)).statements
        known = {statement.text for statement in self.statements}
        bound = {each for statement in self.statements for each in statement.binds}
        fresh = [statement for statement in new if statement.text not in known]
        if any(statement.binds & bound and not statement.imports or not statement.binds for statement in fresh):
            return False
        self.statements += fresh
        self.added.append(formatted("\n".join(statement.text for statement in fresh) + "\n"))
        return True

    def stage(self, code: str, name: str) -> Any:
        """What mechanism.yaml says for a stage: a function's name or, where helpers clash, an edit."""
        if self.add_function(code, "solve", name):
            return name
        before = self.head + self.reference
        change = difference(before, self.head + renamed_stage(code, "solve", "reference"))
        edit = as_edit(Editor(Module(before)), change)
        if not edit:
            raise SourceError("its stages cannot be put in one model.py")
        return {"replace": edit.old, "with": edit.new}
