"""A model.py that imports its reference from a package. Its stages are texts for the package's excerpt."""

import ast
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property

from authoring.source.definitions import classes
from authoring.source.edits import Editor
from authoring.source.fingerprint import fingerprint
from authoring.source.lifting import lift, lift_as
from authoring.source.linking import linked
from authoring.source.module import Module
from authoring.source.program import Program
from authoring.source.text import Import, SourceError, Splice, spliced
from authoring.spec.mechanism import Mechanism
from authoring.spec.stages import Model
from authoring.values import sha256, to_json


def model_for(text: str, program: Program | None, classes: Sequence[str] = ()) -> Model:
    if program and program.is_package:
        return PackageModel(text, program, classes)
    return Model(text, classes, program.requirements if program else ())


def model_of(mechanism: Mechanism) -> Model:
    return model_for(mechanism.model, mechanism.program, mechanism.classes)


def lifted(program: Program, classes: Sequence[str] = (), *, is_class: bool = False) -> str:
    """A package's excerpt as the code of a short script. Only running it shows whether it does as the package does.

    Raises `SourceError` if it can't stand alone.
    """
    code, entry = linked(program, classes)
    if is_class:
        code += f"methods = {{}}\nreference = {entry}\n"
    else:
        code = lift_as(Module(code), entry, "reference", beside=classes)
    return _Linked(code, classes).reference()


class _Linked(Model):
    def _require_liftable(self, module: Module, entry: str) -> None:
        """A library often imports what it can do without, and running it will show whether this does."""


class PackageModel(Model):
    def __init__(self, text: str, package: Program, classes: Sequence[str] = ()) -> None:
        self.package, self._excerpt = package, Module(package.code)
        super().__init__(text, classes, package.requirements)
        self.root = package.entry

    @cached_property
    def definitions(self) -> Module:
        """model.py and then the excerpt, less the imports that would hide one file's definition from the next."""
        source = self._excerpt.source
        imports = [source.replace(node, "pass") for node in source.tree.body if isinstance(node, Import)]
        return Module(f"{self.module.source.text}\n{spliced(source.text, imports)}reference = {self.package.entry}\n")

    def program(self, reference: str) -> Program:
        return replace(self.package, requirements=self.requirements)

    def value_classes(self, named: Collection[str]) -> tuple[str, ...]:
        drawn = self.module.needed_by_all(["inputs", "methods"])[1]
        return tuple(name for name in classes(self._excerpt) if name != self.root and name in {*named, *drawn})

    @cached_property
    def editor(self) -> Editor:
        return Editor(self._excerpt, ())

    def reference(self) -> str:
        return self.package.code

    def function_stage(self, name: str) -> str:
        """The excerpt, with a function or class of model.py in the entry's place."""
        self._refuse_the_repair(name)
        source = self._excerpt.source
        *_, node = (each for each in source.tree.body if getattr(each, "name", None) == self.root)
        code = lift_as(self.module, name, self.root).rstrip()
        return spliced(source.text, [Splice(source.start(node), source.end(node), code)])

    def stage_in(self, edited_text: str) -> str:
        if not Module(edited_text).defines(self.root):
            raise SourceError(f"the edit leaves no {'class' if self.class_name else 'function'} called `{self.root}`")
        return edited_text

    def undefined_in(self, stage: str) -> list[str]:
        return []  # the module has names that the excerpt doesn't show

    def accept(self) -> str | None:
        if not self.defines("accept"):
            return None
        self._refuse_the_repair("accept")
        imports = ast.walk(ast.parse(lift(self.module, "accept")))
        top = self.package.module.partition(".")[0]
        if any(top in ast.unparse(node).replace(".", " ").split() for node in imports if isinstance(node, Import)):
            raise SourceError(
                f"`accept` imports `{top}`, but it runs without the package", self.module.line_of("accept")
            )
        return Model(self.module.source.text, (), self.requirements).accept()

    def fingerprint(self) -> str:
        """The package's other files are left out. When they change, `harvest` runs the checks to see if it matters."""
        own = lift(
            self.module, *filter(self.defines, ("inputs", "methods", "recorded", "valid", "accept", "reference"))
        )
        return sha256(to_json([fingerprint(own), fingerprint(self.package.code)]))
