"""What generated/ holds. Every record is checked before anything is published, and only a summary is kept."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from authoring import limits
from authoring.cases.editions import Edition, in_edition
from authoring.cases.ledger import ID_PATTERN, id_order
from authoring.cases.records import Record, digest, is_ours, read_record
from authoring.cases.store import record_paths
from authoring.errors import AuthoringError, Problem, bad_input, failure
from authoring.files import read_text, shown
from authoring.sandbox.tasks import Progress
from authoring.source.text import SourceError
from authoring.spec.workspace import Workspace

UNKNOWN_LICENSE = "unknown"
_EMIT_AGAIN = "run `fm-author emit` to write it again"
_FULL_FIELDS = {"repair": str, "repair_access": str, "harness": dict, "mutation": dict}
_PROVENANCE_FIELDS = ("mechanism", "fault", "license", "created_by", "python", "generated_at")


@dataclass(frozen=True, slots=True)
class Entry:
    """One case, in words that both editions have."""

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

    @property
    def family(self) -> str:
        """MECHANISM/FAULT, as the ledger has it."""
        return f"{self.mechanism}/{self.fault}"

    @contextmanager
    def opened(self, edition: Edition) -> Iterator[Record]:
        """The record, read again under the same lock. A fault in its scripts is reported with its path."""
        try:
            yield in_edition(json.loads(read_text(self.path, limits.JSON_FILE_BYTES)), edition)
        except SourceError as error:
            raise bad_input(str(error), shown(self.path)) from None


def read_catalogue(workspace: Workspace, progress: Progress) -> list[Entry]:
    """Every case, with each fault's variants together. The caller holds the workspace's lock."""
    paths = record_paths(workspace)
    if not paths:
        raise bad_input("holds no cases; run `fm-author emit` first", shown(workspace.generated))
    entries: list[Entry] = []
    problems: list[Problem] = []
    progress.start("Reading", len(paths))
    for path in paths:
        try:
            entries.append(_entry(path, in_edition(_full_record(path), "public")))
        except AuthoringError as error:
            problems += error.problems
        progress.advance()
    problems += [*_repeated_ids(entries), *_half_emitted(entries)]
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


def without_siblings(entries: Sequence[Entry]) -> list[Entry]:
    """The cases of each mechanism's oldest fault. A new fault gets higher ids, so it never changes the choice."""
    oldest = {min(cases, key=lambda entry: id_order(entry.id)).family for cases in by_mechanism(entries).values()}
    return [entry for entry in entries if entry.family in oldest]


def _full_record(path: Path) -> Record:
    record = read_record(path)
    if not is_ours(record):
        raise bad_input("was not written by fm-author; `fm-author import` makes a mechanism of it", shown(path))
    if record["sha256"] != digest(record):
        raise failure(f"the digest does not match, so the record was changed; {_EMIT_AGAIN}", shown(path))
    missing = [key for key, kind in _FULL_FIELDS.items() if not isinstance(record.get(key), kind)]
    missing += [f"provenance.{key}" for key in _PROVENANCE_FIELDS if not isinstance(record["provenance"].get(key), str)]
    missing += [] if "fixed" in record["implementations"] else ["implementations.fixed"]
    if missing:
        raise bad_input(f"is not a full record: it has no `{missing[0]}`; {_EMIT_AGAIN}", shown(path))
    if not ID_PATTERN.fullmatch(record["id"]):  # it becomes a file's name
        raise bad_input(f"has the id `{record['id']}`, which is not like FM-00001; {_EMIT_AGAIN}", shown(path))
    return record


def _entry(path: Path, record: Record) -> Entry:
    provenance = record["provenance"]
    return Entry(
        path=path,
        id=record["id"],
        variant=record["variant"],
        fault_title=record["title"].removesuffix(f" \u00b7 case {record['variant']:02}"),
        abstract=record["abstract"],
        category=record["category"],
        mechanism=provenance["mechanism"],
        fault=provenance["fault"],
        group=record["evaluation_group"],
        is_open=record["repair_access"] == "open",
        is_draft=bool(provenance.get("draft")),
        license=provenance["license"],
        creator=provenance["created_by"],
        credit=provenance.get("credit", ""),
    )


def _repeated_ids(entries: Sequence[Entry]) -> Iterator[Problem]:
    owners: dict[str, Entry] = {}
    for entry in entries:
        # Ids name files, and some file systems ignore case.
        if (owner := owners.setdefault(entry.id.lower(), entry)) is not entry:
            yield Problem(f"duplicate id {entry.id}: {shown(owner.path)} has it too", shown(entry.path), kind="failure")


def _half_emitted(entries: Sequence[Entry]) -> Iterator[Problem]:
    """A mechanism's cases share their repair, so one open case opens all, and one stray case leaks across splits."""
    for name, (first, *others) in by_mechanism(entries).items():
        for entry in others:
            if (entry.is_open, entry.group) != (first.is_open, first.group):
                key = "evaluation_group" if entry.is_open == first.is_open else "repair_access"
                message = (
                    f"its `{key}` differs from that of {first.id}, in the same mechanism; "
                    f"run `fm-author emit {name}`{' with --drafts' * (entry.is_draft or first.is_draft)}"
                )
                yield Problem(message, shown(entry.path), kind="failure")
                break
