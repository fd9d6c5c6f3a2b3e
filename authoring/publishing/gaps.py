"""Cases that generated/ lacks, as after an interrupted emit."""

from collections.abc import Iterator, Sequence

from authoring.cases.ledger import Ledger
from authoring.errors import Problem
from authoring.files import shown
from authoring.publishing.catalogue import Entry, by_family
from authoring.publishing.specs import current_spec
from authoring.spec.mechanism import VARIANTS
from authoring.spec.workspace import Workspace


def missing_cases(workspace: Workspace, entries: Sequence[Entry]) -> Iterator[Problem]:
    present = by_family(entries)
    for family in {**Ledger(workspace).families, **present}:
        cases = present.get(family, [])
        mechanism, _, fault = family.partition("/")
        if len(cases) < VARIANTS and (cases or _is_wanted(workspace, mechanism, fault)):
            drafts = " --drafts" * any(entry.is_draft for entry in cases)
            message = (
                f"has {len(cases)} of its {VARIANTS} cases, as after an interrupted emit; "
                f"run `fm-author emit {mechanism}{drafts}` and build again"
            )
            yield Problem(message, shown(workspace.generated / family), kind="warning")


def _is_wanted(workspace: Workspace, mechanism: str, fault: str) -> bool:
    """The ledger also keeps the ids of faults that were removed, and of drafts."""
    spec = current_spec(workspace, mechanism)
    return spec is not None and fault in spec.faults and not spec.faults[fault].get("draft")
