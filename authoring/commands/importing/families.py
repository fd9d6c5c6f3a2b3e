"""Published records, verified and grouped by mechanism and fault."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from authoring.cases.ledger import ID_PATTERN, consecutive_ids
from authoring.cases.records import Record, is_ours, read_record
from authoring.cases.rerunning import mismatches
from authoring.cases.script_parts import ScriptParts, our_script_parts, read_table
from authoring.errors import AuthoringError, Problem, bad_input
from authoring.files import shown
from authoring.sandbox.servers import Sandbox
from authoring.source.text import SourceError
from authoring.spec.mechanism import Table
from authoring.spec.workspace import is_name, slug
from authoring.values import brief, to_json
from authoring.values.convention import Convention


@dataclass(frozen=True)
class Family:
    name: str
    path: str
    record: Record
    table: Table

    def script(self, stage: str) -> str:
        return str(self.record["implementations"][stage]["source"])

    @property
    def convention(self) -> Convention:
        return Convention.of(self.record)

    @property
    def parts(self) -> ScriptParts | None:
        """Those of the broken script, if fm-author wrote it."""
        return our_script_parts(self.script("broken"))

    @property
    def titles(self) -> tuple[str, str]:
        """The mechanism's and the fault's."""
        title = re.sub(r" \u00b7 case \d+$", "", self.record["title"])
        mechanism, _, fault = title.partition(": ")
        return mechanism, fault or title

    @property
    def ids(self) -> list[str]:
        match = ID_PATTERN.fullmatch(self.record["id"])
        if not match or int(match[2]) < self.record["variant"]:
            raise bad_input(f"the id {brief(self.record['id'])} is not a prefix, a hyphen and a number", self.path)
        width = len(match[2]) if match[2].startswith("0") else 1
        return consecutive_ids(match[1], int(match[2]) - self.record["variant"] + 1, width)


def _record_files(path: Path) -> list[Path]:
    return sorted(path.rglob("case.json")) or sorted(path.glob("*.json")) or [path]


def read_families(paths: Sequence[Path], sandbox: Sandbox) -> dict[str, list[Family]]:
    groups: dict[str, dict[str, Family]] = {}
    for path in (file for given in paths for file in _record_files(given)):
        record, place = read_record(path), shown(path)
        if problems := [Problem(f"{key}: {text}", place, kind="failure") for key, text in mismatches(record, sandbox)]:
            raise AuthoringError(*problems)
        name, fault = _names(record)
        try:
            family = Family(fault, place, record, read_table(record["implementations"]["broken"]["source"]))
        except SourceError as error:
            raise bad_input(str(error), place) from None
        siblings = groups.setdefault(name, {})
        earlier = siblings.setdefault(fault, family)
        if to_json(earlier.table) != to_json(family.table) or earlier.ids != family.ids:
            raise bad_input(f"is of the same family as {earlier.path}, but has other checks or ids", place)
        if next(iter(siblings.values())).record["evaluation_group"] != record["evaluation_group"]:
            raise bad_input(f"would be named {name} like a record of another group; import them apart", place)
        if "fixed" in record["implementations"]:
            siblings[fault] = family
    return {name: list(families.values()) for name, families in groups.items()}


def _names(record: Record) -> tuple[str, str]:
    """Folder names for the mechanism and the fault. A record's text is never used as a path."""
    own = [str(record["provenance"].get(key)) for key in ("mechanism", "fault")]
    if is_ours(record) and all(map(is_name, own)):
        return own[0], own[1]
    group = record["evaluation_group"]
    name = slug(group.rpartition(f"{slug(record['category'])}-")[2]) or "imported"
    return name, slug(record["family"].removeprefix(group)) or "fault"
