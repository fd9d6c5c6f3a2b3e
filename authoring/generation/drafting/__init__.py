"""Draft faults, each with a failed fix and prose. `proposals.py` says what goes in and what comes out."""

from collections.abc import Sequence
from typing import Any

from authoring.generation.drafting.proposals import Proposal, Request, drafts_for
from authoring.spec.mechanism import Mechanism
from authoring.spec.package_model import model_of


def draft_faults(
    mechanism: Mechanism, count: int, *, combine: int = 0, proposals: Sequence[Proposal] = (), given: str | None = None
) -> dict[str, dict[str, Any]]:
    """Finished faults, by name, as they go under `faults:` in mechanism.yaml.

    First come the `proposals` that hold, and then up to `count` of the operators'. With `combine`, there are at least
    that many of those if they can be found, and half as many more that combine them.
    """
    if given:
        bug = model_of(mechanism).function_stage(given)
        proposals = [Proposal(bug, name="given", is_known_bug=True), *proposals]
    request = Request(proposals, max(count, combine), combine, max(1, count // 2), is_unattended=True)
    return {draft.name: draft.fault for draft in drafts_for(mechanism, request).drafts}
