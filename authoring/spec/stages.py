"""The code of each stage, from model.py's text. Nothing here runs it."""

import ast
from collections.abc import Collection, Sequence
from functools import cached_property

from authoring.source.definitions import class_behind, classes, lineage, methods
from authoring.source.edits import Edit, Editor
from authoring.source.fingerprint import fingerprint
from authoring.source.lifting import lift, lift_as
from authoring.source.module import Module
from authoring.source.program import Program
from authoring.source.scopes import bound_name
from authoring.source.stripping import Kept
from authoring.source.text import Function, SourceError, last_name, syntax_error
from authoring.source.versions import why_invalid
from authoring.spec.parameters import Parameters

_REQUIRED = {"reference": "the correct function", "inputs": "a strategy for one tuple of arguments"}
# The names that a format-1 script had. A stage's helpers make way for them, and another set would make fixtures stale.
_RESERVED = frozenset(
    """BaseException N NotJSON OutOfSteps SystemExit TypeError ValueError accept accepted all args as_result bool cases
    check dict equal expected globals hasattr io is_reserved isinstance json label len list map observations outcome
    outcome_within passed print solve str sys tuple type unpack""".split()  # noqa: SIM905
)


class Model:
    """`classes` are held by every stage, whether it names them or not."""

    def __init__(self, text: str, classes: Sequence[str] = (), requirements: Sequence[str] = ()) -> None:
        if error := syntax_error(text):
            raise SourceError(why_invalid(text, error), error.lineno)
        self.module, self.classes, self.requirements = Module(text), tuple(classes), tuple(requirements)
        if not self.defines("reference"):
            raise SourceError(self.lacks(), 1)
        self._class = class_behind(self.definitions, "reference") if self.defines("methods") else None
        self.class_name = self._class.name if self._class else None
        self.parameters = Parameters(self.definitions, self._class)
        self.root = self.class_name or "reference"
        """The reference's name in model.py."""
        self.entry = self.class_name or "solve"
        """Its name in a stage."""

    @cached_property
    def definitions(self) -> Module:
        """Where the text of the reference and of its classes is looked up."""
        return self.module

    def program(self, reference: str) -> Program:
        return Program.single(reference, self.entry, self.requirements)

    def defines(self, name: str) -> bool:
        return self.module.defines(name)

    def lacks(self) -> str:
        """What to say of the required names that are missing, or nothing."""
        missing = [f"`{name}`, {role}" for name, role in _REQUIRED.items() if not self.defines(name)]
        return f"does not define {', nor '.join(missing)}" if missing else ""

    def value_classes(self, named: Collection[str]) -> tuple[str, ...]:
        """The classes that an argument or a result may be an instance of, given those that the examples name."""
        module = self.module
        drawn = self._as_drawn_from.needed_by_all(["inputs", "methods"])[1]
        returned = module.needed_by(self.root)[1]
        return tuple(
            name
            for name, node in classes(module).items()
            if name in named or name in drawn or (name in returned and _holds_only_data(node))
            if self._can_stand_alone(name)
        )

    @cached_property
    def _as_drawn_from(self) -> Module:
        """`st.builds(Point)` draws what the annotations of `Point` say."""
        infers = any(each.words & {"builds", "from_type"} for each in self.module.statements)
        return Module(self.module.source.text, Kept(fields=True, signatures=True)) if infers else self.module

    def is_undriven_class(self) -> bool:
        """Whether the reference is a class without `methods`, whose instances can be no JSON value."""
        node = class_behind(self.definitions, "reference")
        if node is None or self.class_name or node.bases or node.keywords:
            return False
        is_replaced = {*map(last_name, node.decorator_list)} - {"dataclass"}
        return not (is_replaced or methods(self.definitions, node).keys() & {"__new__", "__next__"})

    def method_names(self) -> set[str] | None:
        """What the reference class can be asked for, unless it inherits from outside model.py."""
        family = lineage(self.definitions, self._class) if self._class else []
        if any(class_behind(self.definitions, last_name(base)) is None for each in family for base in each.bases):
            return None
        nodes = [node for each in family for node in ast.walk(each)]
        return {name for node in nodes if (name := getattr(node, "attr", None) or bound_name(node))}

    @cached_property
    def editor(self) -> Editor:
        return Editor(self.module, [*self.classes, self.root])

    def reference(self) -> str:
        self._require_defined_names(self.root)
        return self._stage(self.module, self.root)

    def function_stage(self, name: str) -> str:
        """A stage that model.py holds whole, as a function or a class."""
        if self.class_name:
            if not (node := class_behind(self.module, name)):
                raise SourceError(f"`{name}` must be a class, as the reference is", self.module.line_of(name))
            name = node.name
        self._refuse_the_repair(name)
        return self._stage(self.module, name)

    def edited_stage(self, edits: Sequence[Edit]) -> str:
        return self.stage_in(self.editor.apply(edits))

    def stage_in(self, edited_text: str) -> str:
        """The reference, as an edited copy of model.py has it."""
        edited = Module(edited_text, self.module.kept)
        if not edited.defines(self.root):
            raise SourceError(f"the edit leaves no {'class' if self.class_name else 'function'} called `{self.root}`")
        return self._stage(edited, self.root)

    def undefined_in(self, stage: str) -> list[str]:
        return list(Module(stage, self.module.kept).undefined_names(self.entry))

    def accept(self) -> str | None:
        if not self.defines("accept"):
            return None
        self._refuse_the_repair("accept")
        self._require_defined_names("accept")
        self._require_liftable(self.module, "accept")
        # It has copies of its helpers, so that an edit of a shared one cannot change the judge.
        return lift_as(self.module, "accept", "accept", beside=self.classes, avoid=_RESERVED, prefix="accept_")

    def fingerprint(self) -> str:
        entries = ("inputs", *(["methods"] if self.class_name else []), "recorded", "valid", "accept", "reference")
        code = lift(self.module, *self.classes, *filter(self.defines, entries))
        return fingerprint(code + "".join(lift(self._as_drawn_from, name) for name in self.classes))

    def _stage(self, module: Module, name: str) -> str:
        self._require_liftable(module, name)
        return lift_as(module, name, self.entry, beside=self.classes, avoid=_RESERVED)

    def _reaches_the_reference(self, name: str) -> bool:
        indices, _ = self.module.needed_by(name)
        return any(self.module.statements[index].binds & {"reference", self.root} for index in indices)

    def _can_stand_alone(self, name: str) -> bool:
        try:
            self._require_liftable(self.module, name)
        except SourceError:
            return False
        return not self._reaches_the_reference(name)

    def _refuse_the_repair(self, name: str) -> None:
        if self._reaches_the_reference(name):
            message = f"`{name}` reaches `{self.root}`, so its script would publish the repair"
            if self.class_name and name != "accept":
                message += "; write the class out in full, or give the stage as an edit"
            raise SourceError(message, self.module.line_of(name))

    def _require_liftable(self, module: Module, entry: str) -> None:
        module.require_importable(entry, has_requirements=bool(self.requirements))
        if line := module.unbound_names(entry, among={"globals"}).get("globals"):
            message = f"`{entry}` calls globals(), which hides what its script must hold"
            raise SourceError(f"{message}; look names up in a dict instead", line)

    def _require_defined_names(self, entry: str) -> None:
        if undefined := self.module.undefined_names(entry):
            names = ", ".join(f"`{name}`" for name in undefined)
            message = f"`{entry}` uses {names}, which this file neither defines nor imports from the standard library"
            raise SourceError(message, min(undefined.values()))


def _holds_only_data(node: ast.ClassDef | ast.Call) -> bool:
    """Such a class of the reference's cannot give a repair away to a stage that doesn't use it."""
    if isinstance(node, ast.Call):
        return True
    is_exception = any(last_name(base).endswith(("Error", "Exception")) for base in node.bases)
    defined = {each.name for each in node.body if isinstance(each, Function)}
    return not is_exception and defined <= {"__init__", "__repr__"}
