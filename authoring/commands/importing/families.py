"""Published records, verified and grouped by mechanism and fault."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from authoring.cases.case import Case
from authoring.cases.ledger import ID_PATTERN, consecutive_ids
from authoring.cases.rerunning import mismatches
from authoring.errors import AuthoringError, Problem, bad_input
from authoring.json_places import spelled
from authoring.sandbox.servers import Sandbox
from authoring.spec.workspace import is_name, slug
from authoring.values import brief, to_json


@dataclass(frozen=True)
class Family:
    """Any one case has the code and the checks of all five."""

    name: str
    case: Case

    @property
    def titles(self) -> tuple[str, str]:
        """The mechanism's and the fault's."""
        title = self.case.prose.family_title
        mechanism, _, fault = title.partition(": ")
        return mechanism, fault or title

    @property
    def ids(self) -> list[str]:
        match = ID_PATTERN.fullmatch(self.case.id)
        if not match or int(match[2]) < self.case.variant:
            raise bad_input(f"the id {brief(self.case.id)} is not a prefix, a hyphen and a number", self.case.path)
        width = len(match[2]) if match[2].startswith("0") else 1
        return consecutive_ids(match[1], int(match[2]) - self.case.variant + 1, width)


def _record_files(path: Path) -> list[Path]:
    return sorted(path.rglob("case.json")) or sorted(path.glob("*.json")) or [path]


def read_families(paths: Sequence[Path], sandbox: Sandbox) -> dict[str, list[Family]]:
    groups: dict[str, dict[str, Family]] = {}
    for case in (Case.read(file) for given in paths for file in _record_files(given)):
        if found := [f"{spelled(place)}: {message}" for place, message in mismatches(case, sandbox)]:
            raise AuthoringError(*(Problem(message, case.path, kind="failure") for message in found))
        if case.broken.program.is_package:
            raise bad_input("runs in a package, so it cannot be imported; `harvest` that package instead", case.path)
        name, fault = _names(case)
        family, siblings = Family(fault, case), groups.setdefault(name, {})
        earlier = siblings.setdefault(fault, family)
        if to_json(earlier.case.table) != to_json(case.table) or earlier.ids != family.ids:
            raise bad_input(f"is of the same family as {earlier.case.path}, but has other checks or ids", case.path)
        if next(iter(siblings.values())).case.evaluation_group != case.evaluation_group:
            raise bad_input(f"would be named {name} like a record of another group; import them apart", case.path)
        if case.fixed:
            siblings[fault] = family
    return {name: list(families.values()) for name, families in groups.items()}


def _names(case: Case) -> tuple[str, str]:
    """Folder names for the mechanism and the fault. A record's text is never used as a path."""
    own = case.provenance.mechanism, case.provenance.fault
    if case.is_ours and all(map(is_name, own)):
        return own
    group = case.evaluation_group
    name = slug(group.rpartition(f"{slug(case.prose.category)}-")[2]) or "imported"
    return name, slug(case.family.removeprefix(group)) or "fault"
