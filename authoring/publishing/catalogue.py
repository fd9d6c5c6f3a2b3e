"""What generated/ holds. Every record is checked before anything is published, and only a summary is kept."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from authoring.cases.case import Case
from authoring.cases.editions import Edition, in_edition, portable, public_prose
from authoring.cases.ledger import ID_PATTERN
from authoring.cases.store import record_paths
from authoring.errors import AuthoringError, Problem, bad_input, failure
from authoring.files import shown
from authoring.sandbox.tasks import Progress
from authoring.spec.workspace import Workspace

_EMIT_AGAIN = "run `fm-author emit` to write it again"


@dataclass(frozen=True, slots=True)
class Entry:
    """One case. Its title, abstract and category are in an edition's words; its names are the workspace's own."""

    path: Path
    id: str
    variant: int
    fault_title: str
    abstract: str
    category: str
    mechanism: str
    fault: str
    group: str
    is_open: bool
    is_draft: bool
    license: str
    creator: str
    credit: str
    source: str
    """The library or dataset that it was harvested from."""
    has_project: bool
    carries_files: bool
    requirements: tuple[str, ...]
    models: tuple[str, ...]
    """Those that wrote a part of it."""
    is_real: bool
    """Whether its source really had the fault."""

    @property
    def family(self) -> str:
        """MECHANISM/FAULT, as the ledger has it."""
        return f"{self.mechanism}/{self.fault}"

    @property
    def home(self) -> Path:
        """Its mechanism's folder."""
        return Workspace(self.path.parents[4]).mechanisms / self.mechanism

    def case(self, edition: Edition) -> Case:
        """Read again under the same lock. A member case is as generated/ has it, and may not be whole."""
        case = Case.read(self.path)
        return in_edition(case, edition) if edition == "public" else portable(case)


def read_catalogue(workspace: Workspace, progress: Progress, edition: Edition = "member") -> list[Entry]:
    """Every case, with each fault's variants together. The caller holds the workspace's lock."""
    paths = record_paths(workspace)
    if not paths:
        raise bad_input("holds no cases; run `fm-author emit` first", shown(workspace.generated))
    entries: list[Entry] = []
    problems: list[Problem] = []
    progress.start("Reading", len(paths))
    for path in paths:
        try:
            entries.append(_entry(path, _full_case(path), edition))
        except AuthoringError as error:
            problems += error.problems
        progress.advance()
    problems += _repeated_ids(entries)
    if problems:
        raise AuthoringError(*problems)
    return entries


def by_mechanism(entries: Sequence[Entry]) -> dict[str, list[Entry]]:
    mechanisms = defaultdict(list)
    for entry in entries:
        mechanisms[entry.mechanism].append(entry)
    return dict(mechanisms)


def by_family(entries: Sequence[Entry]) -> dict[str, list[Entry]]:
    families = defaultdict(list)
    for entry in entries:
        families[entry.family].append(entry)
    return dict(families)


def _full_case(path: Path) -> Case:
    case = Case.read(path)
    if not case.is_ours:
        raise bad_input("was not written by fm-author; `fm-author import` makes a mechanism of it", case.path)
    if not case.matches_digest:
        raise failure(f"the digest does not match, so the record was changed; {_EMIT_AGAIN}", case.path)
    if not case.has_harness or not ID_PATTERN.fullmatch(case.id):  # the id becomes a file's name
        raise bad_input(f"is not a full record with an id like FM-00001; {_EMIT_AGAIN}", case.path)
    return case


def _entry(path: Path, case: Case, edition: Edition) -> Entry:
    prose, provenance = public_prose(case) if edition == "public" else case.prose, case.provenance
    return Entry(
        path=path,
        id=case.id,
        variant=case.variant,
        fault_title=prose.family_title,
        abstract=prose.abstract,
        category=prose.category,
        mechanism=provenance.mechanism,
        fault=provenance.fault,
        group=case.evaluation_group,
        is_open=case.is_open,
        is_draft=provenance.draft,
        license=provenance.license,
        creator=provenance.created_by,
        credit=provenance.credit,
        source=provenance.project or provenance.credit.partition(". ")[0],
        has_project=case.layout is not None,
        carries_files=case.carries_files,
        requirements=case.requirements,
        models=tuple(sorted(set(provenance.written_by.values()))),
        is_real="broken" in provenance.real_stages,
    )


def _repeated_ids(entries: Sequence[Entry]) -> Iterator[Problem]:
    owners: dict[str, Entry] = {}
    for entry in entries:
        # Ids name files, and some file systems ignore case.
        if (owner := owners.setdefault(entry.id.lower(), entry)) is not entry:
            yield Problem(f"duplicate id {entry.id}: {shown(owner.path)} has it too", shown(entry.path), kind="failure")
