"""What a publisher should hear about a catalogue. None of it stops a build."""

from collections.abc import Iterator, Sequence

from authoring.cases.editions import Edition
from authoring.errors import Problem
from authoring.publishing.catalogue import UNKNOWN_LICENSE, Entry, by_family, by_mechanism
from authoring.publishing.specs import current_spec
from authoring.spec.workspace import Workspace


def cautions(workspace: Workspace, entries: Sequence[Entry], edition: Edition) -> list[Problem]:
    mechanisms = [cases[0] for cases in by_mechanism(entries).values()]
    problems = [*_drafts(entries), *_unknown_licenses(entries)]
    if edition == "public":
        problems += [*_with_siblings(entries), *_closed_since_emit(workspace, mechanisms)]
    return problems


def _drafts(entries: Sequence[Entry]) -> Iterator[Problem]:
    if drafts := [entry for entry in entries if entry.is_draft]:
        example = f"{drafts[0].mechanism}/{drafts[0].fault}"
        yield Problem(f"{len(drafts):,} of the cases are drafts, such as those of {example}", kind="notice")


def _unknown_licenses(entries: Sequence[Entry]) -> Iterator[Problem]:
    if unknown := [entry for entry in entries if entry.license == UNKNOWN_LICENSE]:
        message = (
            f"the licence of {len(unknown):,} of the cases is unknown, such as those of {unknown[0].mechanism}; "
            "find out whether you may publish them, and set `license:` in their specs"
        )
        yield Problem(message, kind="warning")


def _with_siblings(entries: Sequence[Entry]) -> Iterator[Problem]:
    held = by_mechanism([entry for entry in entries if not entry.is_open])
    counts = [len(by_family(cases)) for cases in held.values()]
    if exposed := sum(count for count in counts if count > 1):
        message = (
            f"{exposed:,} of the {sum(counts):,} held repairs have siblings here: other faults of the same mechanism, "
            "whose code shows the right lines; `fm-author audit` measures the leak, and --one-per-mechanism "
            "publishes no siblings"
        )
        yield Problem(message, kind="notice")


def _closed_since_emit(workspace: Workspace, mechanisms: Sequence[Entry]) -> Iterator[Problem]:
    for entry in mechanisms:
        spec = current_spec(workspace, entry.mechanism) if entry.is_open else None
        if spec and spec.keys.get("repair_access") != "open":
            message = (
                "the repair is no longer open here, but it is in generated/, and so in this build; "
                f"run `fm-author emit {entry.mechanism}` and build again"
            )
            yield spec.warning(message, "repair_access")
