"""A mechanism as a model's replies state it, and its files."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from authoring.errors import AuthoringError, Problem
from authoring.generation.drafting.proposals import Proposal
from authoring.generation.models.stated import Sentence, StatedFault, each_valid, json_object, python_block
from authoring.models.messages import Reply
from authoring.source.text import SourceError
from authoring.spec.mechanism import Mechanism
from authoring.spec.package_model import model_of
from authoring.spec.scaffold import SCHEMA_LINE
from authoring.spec.workspace import MODEL_FILE, SPEC_FILE
from authoring.spec.yaml_writing import block

_MOST_FAULTS = 8


class _Example(BaseModel):
    label: Sentence
    args: list[Any]
    expected: Any


class _Description(BaseModel):
    """The keys of a spec that a model may set. It can't name a licence, a package to install or a file."""

    title: Sentence
    category: Sentence
    contract: str
    relevance: Sentence
    scope: Sentence = ""
    examples: list[_Example] = Field(default=[], max_length=6)


def source_line(model: str, topic: str) -> str:
    """The spec's `source`, by which a rerun knows its own mechanisms."""
    return f"Invented by {model} on the topic: {topic}"


@dataclass(frozen=True)
class Invention:
    name: str
    model: str
    topic: str
    code: str = ""
    description: Mapping[str, Any] = field(default_factory=dict)

    def amended(self, reply: Reply) -> "Invention":
        """A reply need give only what changes."""
        description = {**self.description, **json_object(reply.text)}
        return replace(self, code=python_block(reply.text) or self.code, description=description)

    @property
    def description_text(self) -> str:
        return json.dumps(self.description, indent=1, ensure_ascii=False)

    def files(self, faults: Mapping[str, Any] | None = None, checks: int | None = None) -> dict[str, str]:
        try:
            stated = _Description.model_validate(self.description).model_dump()
        except ValidationError as error:
            wrong = (f"`{'.'.join(map(str, each['loc']))}` in the JSON block: {each['msg']}" for each in error.errors())
            raise AuthoringError(*map(Problem, wrong)) from None
        examples = stated.pop("examples")
        spec = stated | {
            "contract": "\n".join(map(str.rstrip, stated["contract"].strip().split("\n"))),
            "source": source_line(self.model, self.topic),
            "written_by": dict.fromkeys(("contract", "reference", "inputs"), self.model),
            "checks": checks,
            "examples": examples,
            "faults": faults,
        }
        lines = block({key: value for key, value in spec.items() if value})
        return {MODEL_FILE: self.code, SPEC_FILE: SCHEMA_LINE + "\n".join(lines) + "\n"}

    def proposals(self, mechanism: Mechanism) -> tuple[list[Proposal], list[str]]:
        """Its faults, and what is wrong with those whose edits don't apply."""
        proposals, findings, model = [], [], model_of(mechanism)
        for stated in each_valid(StatedFault, self.description.get("faults"))[:_MOST_FAULTS]:
            try:
                proposals.append(stated.proposal(self.model, self.code, [model.root], model.stage_in))
            except SourceError as error:
                findings.append(f"the fault `{stated.name}`: {error}")
        return proposals, findings
