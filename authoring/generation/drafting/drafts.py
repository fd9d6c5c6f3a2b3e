"""What the command asks of the worker that drafts, and what it gets back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from authoring.sandbox.jobs import run_job
from authoring.source.edits import Edit
from authoring.spec.mechanism import Mechanism
from authoring.spec.schema import EditSpec, FaultSpec

Stage = str | Sequence[Edit]
"""As in a spec: the name of a function, or edits of the reference."""


@dataclass(frozen=True)
class Request:
    count: int = 0
    """How many new faults to draft."""
    unfinished: Mapping[str, Stage] = field(default_factory=dict)
    """The `broken` of each fault that needs an attempt."""
    combine: int = 0
    combinations: int = 0
    """How many faults to make of `combine` parts each."""
    parts: Mapping[str, FaultSpec] = field(default_factory=dict)
    """The existing faults that may be parts, beside the new ones."""
    is_choosy: bool = False
    """Nobody will pick among the faults, so fewer are better than poor ones."""


class Evidence(NamedTuple):
    args: list[Any]
    actual: Any
    expected: Any


@dataclass(frozen=True)
class Draft:
    name: str
    title: str
    fault: dict[str, Any]
    """Its keys in mechanism.yaml."""
    line: int
    """Of model.py."""
    broken: str
    attempt: str
    """The two stages' code."""
    witness: Evidence
    attempt_witness: Evidence
    attempt_mends_witness: bool
    failing_share: float


def drafts_for(mechanism: Mechanism, request: Request) -> list[Draft]:
    """Completed faults, then new ones from the best, then combinations."""
    drafts: list[Draft] = run_job(
        "authoring.generation.drafting.job:draft", mechanism, request, confined=mechanism.is_foreign
    )
    return drafts


def broken_of(fault: FaultSpec) -> Stage:
    if isinstance(fault.broken, str):
        return fault.broken
    edits = [fault.broken] if isinstance(fault.broken, EditSpec) else fault.broken
    return [Edit(str(edit.replace), str(edit.with_)) for edit in edits]


def stage_spec(stage: Stage) -> Any:
    if isinstance(stage, str):
        return stage
    edits = [{"replace": old, "with": new} for old, new in stage]
    return edits if len(edits) > 1 else edits[0]
