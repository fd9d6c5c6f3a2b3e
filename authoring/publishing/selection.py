"""The cases that a build publishes. Callers hold the workspace's lock.

The choice never depends on a format, a split or a filter, so two builds of one workspace can't give each other away.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Literal

from authoring.cases.editions import Edition
from authoring.cases.ledger import id_order
from authoring.errors import AuthoringError, Problem
from authoring.licensing.expressions import UNKNOWN
from authoring.publishing.catalogue import Entry, by_family, read_catalogue
from authoring.publishing.leaks import Exposure, safe_together
from authoring.publishing.notices import missing_texts
from authoring.publishing.staleness import missing_cases, removed_faults
from authoring.publishing.templating import counted
from authoring.sandbox.tasks import Progress
from authoring.spec.workspace import Workspace

Reason = Literal["removed", "license", "leak", "overlap"]

# What readers are told, and what only the publisher is.
_REASONS: dict[Reason, tuple[str, str]] = {
    "removed": ("whose fault was removed", "`fm-author emit` deletes them"),
    "license": ("whose licence is unknown", "name it with `harvest --license` or `license:`, and emit"),
    "leak": ("that would give away a held repair", "--all-faults publishes them"),
    "overlap": ("that overlap an excluded benchmark", "they share its code or its text"),
}
_NAMED = 3


@dataclass(frozen=True)
class Choice:
    edition: Edition = "public"
    all_faults: bool = False
    one_per_mechanism: bool = False


@dataclass
class Selection:
    entries: list[Entry]
    catalogue: list[Entry] = field(default_factory=list)
    """Every case of the workspace, published or not."""
    problems: list[Problem] = field(default_factory=list)
    omitted: dict[Reason, list[Entry]] = field(default_factory=dict)

    @property
    def omissions(self) -> list[str]:
        """Sentences for the readers of a build. They name nothing."""
        return [
            f"This build leaves out {counted(len(entries), 'case')} {_REASONS[reason][0]}."
            for reason, entries in self.omitted.items()
            if reason != "removed"
        ]

    def omit(self, reason: Reason, families: Collection[str]) -> None:
        """Leave some faults out, and say so. Raises if nothing is left."""
        if not (omitted := [entry for entry in self.entries if entry.family in families]):
            return
        self.omitted[reason] = omitted
        self.entries = [entry for entry in self.entries if entry.family not in families]
        absent = sorted({entry.mechanism for entry in omitted} - {entry.mechanism for entry in self.entries})
        listed = ", ".join(absent[:_NAMED]) + (f" and {len(absent) - _NAMED:,} more" if absent[_NAMED:] else "")
        which = f"among them all of {listed}" if absent else f"such as those of {omitted[0].family}"
        what, advice = _REASONS[reason]
        message = f"left out {counted(len(omitted), 'case')} {what}, {which}; {advice}"
        self.problems.append(Problem(message, kind="warning" if absent and reason != "overlap" else "notice"))
        if not self.entries:
            raise AuthoringError(*self.problems, Problem("no case is left to publish", kind="failure"))


def select_cases(workspace: Workspace, choice: Choice, progress: Progress) -> Selection:
    selection = Selection(read_catalogue(workspace, progress, choice.edition))
    selection.omit("removed", removed_faults(workspace, selection.entries))
    selection.catalogue = selection.entries
    selection.problems += missing_cases(workspace, selection.entries)
    if choice.edition == "public":
        selection.omit("license", {entry.family for entry in selection.entries if entry.license == UNKNOWN})
        if not choice.all_faults and not all(entry.is_open for entry in selection.entries):
            faults = list(map(_exposure, _oldest_first(selection.entries)))
            selection.omit("leak", {fault.family for fault in faults} - safe_together(faults))
    if choice.one_per_mechanism:
        oldest = {entry.mechanism: entry.family for entry in reversed(_oldest_first(selection.entries))}
        selection.entries = [entry for entry in selection.entries if entry.family == oldest[entry.mechanism]]
    selection.problems += [*_cautions(selection.entries), *missing_texts(selection.entries)]
    return selection


def _oldest_first(entries: list[Entry]) -> list[Entry]:
    """A case of each fault. A new fault gets higher ids, so it doesn't displace one that was published."""
    return sorted((cases[0] for cases in by_family(entries).values()), key=lambda entry: id_order(entry.id))


def _exposure(entry: Entry) -> Exposure:
    case = entry.case("member")
    programs = {name: stage.program for name, stage in case.stages.items()}
    return Exposure.of(entry.family, entry.group, entry.is_open, programs, case.accept or "", case.projects)


def _cautions(entries: list[Entry]) -> Iterator[Problem]:
    if drafts := [entry for entry in entries if entry.is_draft]:
        yield Problem(f"{len(drafts):,} of the cases are drafts, such as those of {drafts[0].family}", kind="notice")
    if unknown := [entry for entry in entries if entry.license == UNKNOWN]:
        message = (
            f"the licence of {len(unknown):,} of the cases is unknown, such as those of {unknown[0].mechanism}; "
            "find out whether you may share them, and set `license:` in their specs"
        )
        yield Problem(message, kind="warning")
