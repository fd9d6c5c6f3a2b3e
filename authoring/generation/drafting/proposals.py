"""What is asked of the worker that drafts, and what it gives back. All of it is plain data.

Whoever thinks of a fault, be it an operator, a dataset, a commit or a model, states it as a `Proposal`. Nothing in one
is taken on trust: `validation.py` runs it, and makes a `Draft` or a `Refusal` of it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from authoring.sandbox.jobs import run_job
from authoring.spec.mechanism import Mechanism
from authoring.spec.schema import FaultSpec


@dataclass(frozen=True)
class Proposal:
    patch: str
    """A new text for `mechanism.reference`, in any layout. Definitions that it leaves out stay as they are."""
    attempt: str = ""
    """A failed fix, as another patch. Without one that holds, one is made."""
    name: str = ""
    """With the name of an existing fault, whose `broken` is then the patch, only an attempt is proposed."""
    prose: Mapping[str, str] = field(default_factory=dict)
    """Any of a fault's texts. One that quotes the repair, or tells of an attempt that didn't hold, is not used."""
    origin: Mapping[str, Any] = field(default_factory=dict)
    """Keys for mechanism.yaml that say where the fault came from."""
    attempt_origin: Mapping[str, Any] = field(default_factory=dict)
    """Further keys, which are set only if `attempt` holds."""
    inputs: Sequence[list[Any]] = ()
    """Arguments that may show it, in wire form."""
    cut_down: bool = False
    """Keep only the edits that matter. A patch that holds several mistakes then gives a draft for each."""
    is_known_bug: bool = False
    """It is kept if any input shows it, even if no better attempt is found than a hard-coded answer."""


@dataclass(frozen=True)
class Request:
    proposals: Sequence[Proposal] = ()
    count: int = 0
    """How many faults the operators are to add."""
    combine: int = 0
    combinations: int = 0
    """How many faults to make of `combine` parts each."""
    parts: Mapping[str, FaultSpec] = field(default_factory=dict)
    """The existing faults that may be parts, beside the new ones."""
    is_unattended: bool = False
    """Nobody will pick among the faults, so fewer are better than poor ones."""
    total: int | None = None
    """At most this many drafts in all, beside known bugs and combinations. The operators only fill what is left."""


class Evidence(NamedTuple):
    args: list[Any]
    actual: Any
    expected: Any


@dataclass(frozen=True)
class Draft:
    name: str
    fault: dict[str, Any]
    """Its keys in mechanism.yaml."""
    line: int
    """Of the text that its edits quote."""
    broken: str
    attempt: str
    """The two stages' code."""
    witness: Evidence
    attempt_witness: Evidence
    attempt_mends_witness: bool
    failing_share: float
    proposal: Proposal | None = None
    """None for a combination."""
    has_own_attempt: bool = False
    """Whether the attempt is the proposal's."""


class Refusal(NamedTuple):
    proposal: Proposal
    reason: str


class Drafted(NamedTuple):
    drafts: list[Draft]
    """Those of the proposals, then the operators' from the best, then combinations."""
    refusals: list[Refusal]
    """The request's proposals that gave no draft."""


def drafts_for(mechanism: Mechanism, request: Request) -> Drafted:
    # Only the author's own faults have been read by someone, so any other proposal runs in the sandbox.
    own = {fault.broken for fault in mechanism.faults}
    is_foreign = mechanism.is_foreign or any(each.attempt or each.patch not in own for each in request.proposals)
    drafted: Drafted = run_job("authoring.generation.drafting.job:draft", mechanism, request, confined=is_foreign)
    return drafted
