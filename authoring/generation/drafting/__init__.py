"""Draft faults, each with a failed fix and prose, from a mechanism's reference."""

from typing import Any

from authoring.generation.drafting.drafts import Request, drafts_for
from authoring.spec.mechanism import Mechanism

__all__ = ["draft_faults"]


def draft_faults(
    mechanism: Mechanism, count: int, *, combine: int = 0, given: str | None = None
) -> dict[str, dict[str, Any]]:
    """Up to `count` finished faults, by name, as they go under `faults:` in mechanism.yaml.

    `given` names a function of model.py that is a known bug. It becomes the fault `given`, if some input shows it.
    With `combine`, there are at least that many faults if they can be found, and half as many more that combine them.
    """
    request = Request(
        count=max(count, combine),
        unfinished={"given": given} if given else {},
        combine=combine,
        combinations=max(1, count // 2),
        is_choosy=True,
    )
    return {draft.name: draft.fault for draft in drafts_for(mechanism, request)}
