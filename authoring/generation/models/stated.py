"""What a reply states, in the forms that the prompts ask for. Keys that they don't ask for are never read."""

import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from authoring import limits
from authoring.errors import AuthoringError
from authoring.files import require_writable
from authoring.generation.drafting.proposals import Proposal
from authoring.source.edits import Edit, Editor
from authoring.source.module import Module
from authoring.source.text import SourceError
from authoring.spec.schema import FAULT_PROSE
from authoring.spec.workspace import slug

_FENCED = re.compile(r"(?ms)^[ \t]*(`{3,})[ \t]*(\w*)[^\n`]*\n(.*?)^[ \t]*\1`*[ \t]*$")
_NAME_LENGTH = 50

Form = TypeVar("Form", bound=BaseModel)
Sentence = Annotated[str, BeforeValidator(lambda text: " ".join(text.split()) if isinstance(text, str) else "")]
Slug = Annotated[str, BeforeValidator(lambda text: slug(slug(str(text))[:_NAME_LENGTH]))]
"""The only text of a reply that ever becomes part of a path."""


def _answer(text: str) -> str:
    return text.rpartition("</think>")[2].replace("\r\n", "\n")[: limits.SPEC_BYTES]


def python_block(text: str) -> str:
    """The last one, or nothing."""
    blocks = [code for _, language, code in _FENCED.findall(_answer(text)) if language.lower() in ("python", "py")]
    return blocks[-1] if blocks else ""


def json_object(text: str) -> dict[str, Any]:
    """The last one that is fenced, or else one that stands bare. It is empty if there is none."""
    answer = _answer(text)
    blocks = [code.strip() for _, _, code in _FENCED.findall(answer)]
    for candidate in (*reversed(blocks), answer[max(answer.find("{"), 0) :]):
        with suppress(ValueError, RecursionError, AuthoringError):
            if isinstance(value := json.JSONDecoder(strict=False).raw_decode(candidate)[0], dict):
                require_writable(value, "the reply")
                return value
    return {}


def each_valid(form: type[Form], items: Any) -> list[Form]:
    """A malformed item costs only itself."""
    found = []
    for item in items if isinstance(items, list) else ():
        with suppress(ValidationError):
            found.append(form.model_validate(item))
    return found


class StatedEdit(BaseModel):
    replace: str
    with_: str = Field(alias="with")


Edits = Annotated[list[StatedEdit], BeforeValidator(lambda edits: [edits] if isinstance(edits, dict) else edits or [])]


def edited(code: str, edits: Edits, entries: Sequence[str] = ()) -> str:
    """Raises `SourceError` if they don't apply. With `entries`, they may change only those and what they use."""
    return Editor(Module(code), entries).apply([Edit(each.replace, each.with_) for each in edits]) if edits else code


class StatedFault(BaseModel):
    name: Slug = ""
    broken: Edits = []
    attempt: Edits = []
    """Edits of the broken code."""
    title: Sentence = ""
    abstract: Sentence = ""
    root_cause: Sentence = ""
    failed_approach: Sentence = ""
    repair: Sentence = ""
    is_fair: bool = True

    def proposal(
        self, model: str, code: str, entries: Sequence[str] = (), stage_in: Callable[[str], str] = str
    ) -> Proposal:
        """`stage_in` makes a patch of the edited `code`. Raises `SourceError` if `broken` doesn't apply."""
        broken, attempt = edited(code, self.broken, entries), ""
        with suppress(SourceError):  # one is made in its place
            attempt = stage_in(edited(broken, self.attempt, entries)) if self.attempt else ""
        prose = {key: text for key in FAULT_PROSE if (text := getattr(self, key))}
        origin = {"broken_by": model, "prose_by": model} if prose else {"broken_by": model}
        return Proposal(stage_in(broken), attempt, self.name, prose, origin, {"attempt_by": model})
