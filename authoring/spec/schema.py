"""The keys of mechanism.yaml and fm-author.yaml."""

import datetime
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated, Any, Literal, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    StringConstraints,
    Tag,
    TypeAdapter,
    ValidationError,
    WithJsonSchema,
    model_validator,
)
from pydantic_core import PydanticCustomError

from authoring import limits
from authoring.errors import AuthoringError
from authoring.spec.explaining import problems_from
from authoring.spec.workspace import NAME_PATTERN
from authoring.spec.yaml_values import Document, Place


def _without_spaces(value: Any) -> Any:
    return "".join(value.split()) if isinstance(value, str) else value


def _full_hash(text: str) -> str:
    if not re.fullmatch(r"[0-9a-fA-F]{40}|[0-9a-fA-F]{64}", text):
        raise PydanticCustomError("commit", "must be a commit's full hash, as `git rev-parse` prints it")
    return text.lower()


Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Name = Annotated[str, StringConstraints(pattern=f"^{NAME_PATTERN}$", max_length=limits.NAME_LENGTH)]
FormerName = Annotated[str, StringConstraints(pattern=f"^({NAME_PATTERN}/)?{NAME_PATTERN}$")]
ExceptionName = Annotated[str, StringConstraints(pattern=r"^([^\W\d]\w*\.)*[^\W\d]\w*$")]
Pin = Annotated[str, BeforeValidator(_without_spaces), StringConstraints(pattern=f"^{limits.PIN_PATTERN}$")]
Commit = Annotated[str, AfterValidator(_full_hash)]
_ONE_OR_MORE = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)

FAULT_PROSE = ("title", "abstract", "root_cause", "failed_approach", "repair")


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _without_unset_keys(cls, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        may_be_unset = cls.model_fields.keys() - {"expected"}
        return {key: item for key, item in value.items() if item is not None or key not in may_be_unset}


class ExampleSpec(_Section):
    label: Text
    args: Annotated[list[Any], WithJsonSchema({"type": ["array", "string"]})]
    """The reference's arguments, in order. For a class: the constructor's arguments, and a list of calls.

    With `values: python`, it may also be Python text."""
    expected: Any = None
    """When given, the reference must agree."""


class EditSpec(_Section):
    # Both are always text here. The other types are for editors, whose YAML reads `with: 0` as a number.
    replace: Annotated[str, StringConstraints(min_length=1)] | float
    """Text that occurs exactly once in the reference and what it uses."""
    with_: str | float | bool | None = Field(alias="with")


def _stage_form(value: Any) -> str:
    return "<edits>" if isinstance(value, list) else "<edit>" if isinstance(value, dict | EditSpec) else "<function>"


StageSpec = Annotated[
    Annotated[Text, Tag("<function>")]
    | Annotated[EditSpec, Tag("<edit>")]
    | Annotated[list[EditSpec], Field(min_length=1), Tag("<edits>")],
    Discriminator(_stage_form),
]


class FaultSpec(_Section):
    model_config = ConfigDict(
        json_schema_extra={
            "anyOf": [{"required": ["title", "abstract", "root_cause", "repair"]}, {"required": ["combine"]}]
        }
    )

    title: Text = ""
    abstract: Text = ""
    """The symptom, as a user would report it."""
    root_cause: Text = ""
    failed_approach: Text = ""
    """What the attempt changes, and why that is not enough."""
    repair: Text = ""
    broken: StageSpec = "broken"
    """An edit of the reference, a list of edits, or the name of a function in model.py."""
    attempt: StageSpec = "attempt"
    """The unsuccessful fix. Its edits also apply to the reference, not to `broken`."""
    combine: list[Text] = Field(default=[], min_length=2, max_length=4)
    """In place of `broken`: other faults, given as edits, that this one has all at once."""
    examples: list[ExampleSpec] = []
    renamed_from: FormerName | None = None
    """The former FAULT or MECHANISM/FAULT, whose ids this fault keeps."""
    family: Text | None = None
    """The record's `family`, where it must not follow from the names."""
    draft: bool = False
    machine_made: bool = False
    """Whether a program, rather than an author, made the fault."""
    broken_by: Text | None = None
    """The model that wrote `broken`. A mechanism with a model's code runs only in the sandbox."""
    attempt_by: Text | None = None
    """The model that wrote `attempt`."""
    prose_by: Text | None = None
    """The model that wrote the fault's texts."""
    attempt_digest: Text | None = None
    """A hash of a machine-made attempt, which shows whether an author has edited it since."""
    needs_checks: bool = False
    """Only a check, not the contract, says what is right, so every prompt shows the failing checks."""
    real_stages: Annotated[list[Literal["broken", "attempt", "fixed"]], _ONE_OR_MORE] = []
    """The stages that the source really had. With `repair_commit`, the default is `broken` and `fixed`."""
    repair_commit: Commit | None = None
    """The full hash of the commit that repaired the fault in its source."""
    repair_date: datetime.date | None = None
    """The day of that commit, as 2024-03-31."""


class OriginSpec(_Section):
    name: Text
    """PATH::NAME, or a task's id."""
    credit: Text | None = None
    imports_license: Text | None = None
    """That of the other files which its package imports, if it differs. Scripts that carry them have both."""


class MechanismSpec(_Section):
    """An fm-author mechanism: one contract, and the ways in which it breaks."""

    model_config = ConfigDict(json_schema_extra={"$schema": "https://json-schema.org/draft/2020-12/schema"})

    format: int = Field(default=1, ge=1, le=1)
    title: Text
    category: Text
    contract: Text
    """The rule, exact enough for a stranger to write the reference."""
    relevance: Text
    scope: Text | None = None
    """Opens the record's `limitations`."""
    repair_access: Literal["members", "open"] = "members"
    group: Text | None = None
    """The evaluation group, which related mechanisms share."""
    license: Text | None = None
    source: Text | None = None
    origin: OriginSpec | None = None
    """Where other people's code came from. A mechanism that has one runs only in the sandbox."""
    written_by: dict[Literal["contract", "reference", "inputs"], Text] = {}
    """The model that wrote each of these parts. Such a mechanism runs only in the sandbox."""
    standard_library: Text | None = None
    """The function or class of the standard library that this is, as `statistics.median`. No repair may import it."""
    requires: Annotated[list[Pin], _ONE_OR_MORE] = []
    """Third-party packages, each as NAME==VERSION. A mechanism that has some runs only in the sandbox."""
    raises: Annotated[list[ExceptionName], _ONE_OR_MORE] = []
    """The exceptions that the contract names."""
    tolerance: float | None = Field(default=None, ge=0, lt=1, allow_inf_nan=False)
    """Floats at any depth are equal within this, relative or absolute."""
    values: Literal["json", "python"] = "json"
    """With `python`, arguments and results keep their types: tuples, sets, Decimal, model.py's classes and more."""
    observe: Annotated[list[Literal["arguments", "messages", "order"]], _ONE_OR_MORE] = []
    """What is compared beside the result: the arguments after the call, exceptions' messages, dictionaries' order."""
    checks: int | None = Field(default=None, ge=1, le=200)
    """Checks in each variant, examples included. The default is max(8, examples + 4)."""
    steps: int = Field(default=limits.DEFAULT_STEPS, ge=100, le=1_000_000_000)
    """The count of executed lines after which a call 'did not return'."""
    examples: list[ExampleSpec] = []
    faults: dict[Name, FaultSpec] = {}


class SettingsSpec(_Section):
    format: int = Field(default=1, ge=1, le=1)
    creator: Text = "fm-author"
    license: Text = "CC0-1.0"
    id_prefix: Annotated[str, StringConstraints(pattern=r"^[A-Za-z][A-Za-z0-9]{0,15}$")] = "FM"
    first_id: int = Field(default=1, ge=1)
    group_prefix: str = ""


Spec = TypeVar("Spec", bound=BaseModel)


def validated(document: Document, model: type[Spec]) -> Spec:
    """The document as a model, or an error with everything that is wrong in it."""
    problems = [problem for problem in document.problems if problem.is_error]
    details: list[Any] = list(_missing_prose(document)) if model is MechanismSpec else []
    try:
        spec = model.model_validate(document.value)
    except ValidationError as error:
        details += error.errors()
    problems += problems_from(details, document, lambda place: _keys_at(place, model))
    if problems:
        raise AuthoringError(*sorted(dict.fromkeys(problems), key=lambda problem: problem.line or 0))
    return spec


def _faults(document: Document) -> dict[str, dict[str, Any]]:
    faults = document.value.get("faults") if isinstance(document.value, dict) else None
    return (
        {name: fault for name, fault in faults.items() if isinstance(fault, dict)} if isinstance(faults, dict) else {}
    )


def _missing_prose(document: Document) -> Iterator[dict[str, Any]]:
    """A combined fault has its parts' prose, and one without an attempt has no failed approach to describe."""
    for name, fault in _faults(document).items():
        for key in () if fault.get("combine") is not None else FAULT_PROSE:
            if fault.get(key) is None and (key != "failed_approach" or fault.get("attempt")):
                yield {"type": "missing", "loc": ("faults", name, key)}


def valid_stages(document: Document) -> dict[Place, Any]:
    """Each `broken` and `attempt` that is well formed, whatever is wrong with the rest of the spec."""
    adapter: TypeAdapter[Any] = TypeAdapter(StageSpec)
    refused = {place[:3] for place in document.refused}
    stages: dict[Place, Any] = {}
    for name, fault in _faults(document).items():
        for key in ("broken", "attempt"):
            if ("faults", name, key) not in refused:
                with suppress(ValidationError):
                    stages["faults", name, key] = adapter.validate_python(fault.get(key))
    return stages


def _keys_at(place: Place, root: type[BaseModel]) -> list[str]:
    if not place:
        section = root
    elif place == ("origin",):
        section = OriginSpec
    elif place[0] == "faults" and len(place) == 2:
        section = FaultSpec
    else:
        section = ExampleSpec if place[-2] == "examples" and isinstance(place[-1], int) else EditSpec
    return [field.alias or key for key, field in section.model_fields.items()]
