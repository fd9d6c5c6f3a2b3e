"""The keys of mechanism.yaml and fm-author.yaml."""

import difflib
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Discriminator, Field, StringConstraints, Tag, ValidationError

from authoring import limits
from authoring.errors import AuthoringError, Problem
from authoring.spec.workspace import NAME_PATTERN, NAME_RULE
from authoring.spec.yaml_values import Document

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Name = Annotated[str, StringConstraints(pattern=f"^{NAME_PATTERN}$", max_length=limits.NAME_LENGTH)]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class ExampleSpec(_Section):
    label: Text
    args: list[Any]
    """The reference's arguments, in order."""
    expected: Any = None
    """When given, the reference must agree."""


class EditSpec(_Section):
    replace: Annotated[str, StringConstraints(min_length=1)] | float
    """Text that occurs exactly once in the reference and what it uses."""
    with_: str | float | bool | None = Field(alias="with")


def _stage_form(value: Any) -> str:
    return "<edits>" if isinstance(value, list) else "<edit>" if isinstance(value, dict) else "<function>"


StageSpec = Annotated[
    Annotated[Text, Tag("<function>")]
    | Annotated[EditSpec, Tag("<edit>")]
    | Annotated[list[EditSpec], Field(min_length=1), Tag("<edits>")],
    Discriminator(_stage_form),
]


class FaultSpec(_Section):
    title: Text
    abstract: Text
    """The symptom, as a user would report it."""
    root_cause: Text
    failed_approach: Text
    """What the attempt changes, and why that is not enough."""
    repair: Text
    broken: StageSpec = "broken"
    """An edit of the reference, a list of edits, or the name of a function in model.py."""
    attempt: StageSpec = "attempt"
    """The unsuccessful fix. Its edits also apply to the reference, not to `broken`."""
    examples: list[ExampleSpec] = []
    renamed_from: Text | None = None
    """The former FAULT or MECHANISM/FAULT, whose ids this fault keeps."""
    family: Text | None = None
    """The record's `family`, where it must not follow from the names."""
    draft: bool = False


class MechanismSpec(_Section):
    """An fm-author mechanism: one contract, and the ways in which it breaks."""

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
    try:
        spec = model.model_validate(document.value)
    except ValidationError as error:
        problems += [_explained(detail, document, model) for detail in error.errors()]
    if problems:
        raise AuthoringError(*sorted(dict.fromkeys(problems), key=lambda problem: problem.line or 0))
    return spec


def _explained(detail: Any, document: Document, model: type[BaseModel]) -> Problem:
    place = tuple(part for part in detail["loc"] if not str(part).startswith(("<", "[key]")))
    for key in ("replace", "with"):
        if key in place[3:]:
            place = place[: place.index(key, 3) + 1]
    name = f"`{'.'.join(map(str, place))}`" if place else "the file"
    if detail["type"] == "extra_forbidden":
        keys = [field.alias or key for key, field in _section_at(place[:-1], model).model_fields.items()]
        nearest = difflib.get_close_matches(str(place[-1]).lower(), keys, 1, 0.5)
        hint = f"did you mean `{nearest[0]}`?" if nearest else f"the keys here are {', '.join(keys)}"
        message = f"unknown key `{place[-1]}`; {hint}"
    elif detail["type"] == "missing":
        message = f"{name} is missing"
    elif "[key]" in detail["loc"]:
        message = f"`{place[-1]}` cannot name a fault: {NAME_RULE}"
    elif place == ("format",):
        message = f"format {detail['input']} needs a newer fm-author"
    elif detail["type"] in ("model_type", "dict_type"):
        message = f"{name} must be a mapping of `key: value` lines"
    elif detail["type"] == "string_type" or place[-1] in ("replace", "with"):
        message = f"{name} must be text; put it in quotes"
    else:
        message = f"{name}: {detail['msg'].replace('Input should', 'it should')}"
    return Problem(message, document.path, document.line_of(place))


def _section_at(place: tuple[Any, ...], model: type[BaseModel]) -> type[BaseModel]:
    if not place:
        return model
    if place[0] == "faults" and len(place) == 2:
        return FaultSpec
    return ExampleSpec if place[-2] == "examples" and isinstance(place[-1], int) else EditSpec
