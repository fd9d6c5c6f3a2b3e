"""Give each fault its ids: those that it has, those of its former name, or the next free ones."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass, field

from authoring.cases.ledger import Ledger, former_family
from authoring.cases.store import families_on_disk, ids_on_disk
from authoring.errors import AuthoringError, Kind, Problem
from authoring.files import shown
from authoring.spec.loading import load_mechanism, load_settings
from authoring.spec.mechanism import Fault, Mechanism
from authoring.spec.workspace import Workspace

_TYPO_LIKENESS = 0.85


@dataclass
class Numbering:
    ids: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    """By mechanism, then fault. A mechanism is left out while one of its renames is in doubt."""
    former_families: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def assign_ids(workspace: Workspace, ledger: Ledger, mechanisms: Sequence[Mechanism], drafts: bool) -> Numbering:
    """Ids are saved before any case bears them, so a crash cannot lead to their reuse."""
    numbering, settings = Numbering(), load_settings(workspace)
    if any(f"{each.name}/{fault.name}" not in ledger.families for each in mechanisms for fault in each.faults):
        numbering.problems += _recover_lost_entries(workspace, ledger)
    renames = _Renames(workspace, ledger, mechanisms)
    for mechanism in mechanisms:
        doubts = [doubt for fault in mechanism.faults if (doubt := renames.doubt(mechanism, fault))]
        numbering.problems += doubts
        if any(doubt.is_error for doubt in doubts):
            continue
        moved = (ledger.follow_rename(mechanism.name, fault) for fault in mechanism.faults)
        numbering.former_families += filter(None, moved)
        numbering.ids[mechanism.name] = {
            fault.name: ledger.ids_for(f"{mechanism.name}/{fault.name}", settings)
            for fault in mechanism.active_faults(drafts)
        }
    ledger.save()
    return numbering


def _recover_lost_entries(workspace: Workspace, ledger: Ledger) -> list[Problem]:
    """The ledger may have been deleted or reverted, while cases still bear the ids that it gave."""
    recovered = []
    for family in families_on_disk(workspace):
        ids = [] if family in ledger.families else ids_on_disk(workspace, family)
        if ids and not any(map(ledger.place_of, ids)):
            ledger.claim(family, ids)
            recovered.append(family)
    if not recovered:
        return []
    others = f" and {len(recovered) - 1:,} more" if recovered[1:] else ""
    message = f"lacked {recovered[0]}{others}; the ids were taken from the cases in {shown(workspace.generated)}"
    return [Problem(message, shown(ledger.path), kind="notice")]


class _Renames:
    def __init__(self, workspace: Workspace, ledger: Ledger, mechanisms: Sequence[Mechanism]) -> None:
        self.workspace, self.ledger = workspace, ledger
        self._faults = {each.name: {fault.name for fault in each.faults} for each in mechanisms}
        self._present = set(workspace.names())

    def doubt(self, mechanism: Mechanism, fault: Fault) -> Problem | None:
        """Why `renamed_from` cannot do what the author meant. Ids that are handed out wrongly stay so."""

        def problem(message: str, kind: Kind = "input") -> Problem:
            line = mechanism.spec_lines.get(("faults", fault.name, "renamed_from"), fault.line)
            return Problem(f"`renamed_from: {fault.renamed_from}` {message}", mechanism.spec_path, line, kind)

        key, old = f"{mechanism.name}/{fault.name}", former_family(mechanism.name, fault)
        families = self.ledger.families
        if not old or (key in families and (old not in families or self._may_exist(old))):
            return None
        if key in families:
            return problem(f"has no effect, because {key} already has the ids from {families[key][0]}", "warning")
        if old in families:
            if self._may_exist(old):
                return problem(f"would take the ids of {old}, which is still there; remove one or the other")
            return None
        near = difflib.get_close_matches(old, families, 10, _TYPO_LIKENESS)
        if meant := next((each for each in near if not self._may_exist(each)), None):
            return problem(f"names no fault in the ledger; did you mean `{meant}`?")
        return problem(f"names no fault in the ledger, so {key} gets new ids", "notice")

    def _may_exist(self, family: str) -> bool:
        name, _, fault = family.partition("/")
        if name in self._present and name not in self._faults:
            try:
                self._faults[name] = {each.name for each in load_mechanism(self.workspace, name).faults}
            except AuthoringError:
                return True
        return fault in self._faults.get(name, ())
