"""The case folders under generated/."""

import os
import sys
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from authoring.cases.case import Case
from authoring.cases.ledger import ID_PATTERN, Ledger, consecutive_ids
from authoring.cases.records import CASE_FILES, RECORD_FILE, Record, digest, read_record, record_text
from authoring.cases.sharing import SHARED_FOLDER
from authoring.errors import AuthoringError, bad_input
from authoring.files import recover_folder, replace_folder, shown
from authoring.spec.mechanism import VARIANTS
from authoring.spec.workspace import Workspace, is_name

Change = Literal["new", "changed", "unchanged"]


@dataclass(frozen=True)
class BuiltCase:
    mechanism: str
    fault: str
    variant: int
    id: str
    sha256: str
    scripts: dict[str, str]
    """By file name."""
    record_lines: list[str]
    """A mechanism's records share most of their lines, which are then held and sent only once."""

    @classmethod
    def of(cls, record: Record) -> "BuiltCase":
        mechanism, fault = record["provenance"]["mechanism"], record["provenance"]["fault"]
        scripts = {f"{stage}.py": script["source"] for stage, script in record["implementations"].items()}
        lines = list(map(sys.intern, record_text(record).split("\n")))
        return cls(mechanism, fault, record["variant"], record["id"], record["sha256"], scripts, lines)


def case_folder(workspace: Workspace, family: str, variant: int) -> Path:
    """`family` is MECHANISM/FAULT."""
    return workspace.generated / family / f"case-{variant:02}"


def record_paths(workspace: Workspace) -> list[Path]:
    """Every generated record, with each family's five together."""
    paths = workspace.generated.glob(f"*/*/case-0[1-{VARIANTS}]/{RECORD_FILE}")
    return sorted(paths, key=lambda path: path.parts)


class Cases:
    """Finds records by id."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.ledger = Ledger(workspace)

    def path_of(self, case_id: str) -> Path:
        place = self.ledger.place_of(case_id)
        if not place:
            raise bad_input(f"no case has the id `{case_id}`")
        path = case_folder(self.workspace, *place) / RECORD_FILE
        if not path.exists():
            raise bad_input(f"{case_id} ({place[0]}) is not in {shown(self.workspace.generated)}; run `fm-author emit`")
        return path


def find_record(case: str | os.PathLike[str], root: str | os.PathLike[str]) -> Path:
    """`case` is a record's file, its folder, or an id in the workspace at `root`."""
    for path in (Path(case), Path(root, case)):
        if path.exists():
            return (path / RECORD_FILE if path.is_dir() else path).absolute()
    if os.sep in str(case) or str(case).endswith(".json"):
        raise bad_input("does not exist", case)
    return Cases(Workspace.at(root)).path_of(str(case))


def in_workspace(case: Case, root: str | os.PathLike[str]) -> Case:
    """For a slim record that was copied out of generated/, or is given as a dict: its shared files may be there."""
    generated, mechanism = Workspace(Path(root).absolute()).generated, case.provenance.mechanism
    folders = [generated / mechanism / SHARED_FOLDER, generated / SHARED_FOLDER] if is_name(mechanism) else []
    return replace(case, shared_folders=(*case.shared_folders, *folders))


def _record_in(folder: Path) -> Record | None:
    try:
        return read_record(folder / RECORD_FILE)
    except AuthoringError:
        return None


def _emitted_record(workspace: Workspace, family: str, variant: int) -> Record | None:
    """The record in a case's folder, unless it is something that the user put there."""
    record = _record_in(case_folder(workspace, family, variant))
    provenance = record["provenance"] if record else {}
    return record if f"{provenance.get('mechanism')}/{provenance.get('fault')}" == family else None


def save_case(workspace: Workspace, case: BuiltCase) -> Change:
    folder = case_folder(workspace, f"{case.mechanism}/{case.fault}", case.variant)
    recover_folder(folder)
    existed, record = (folder / RECORD_FILE).exists(), _record_in(folder)
    if record and record["sha256"] == case.sha256 == digest(record):
        scripts = {folder / name: text for name, text in case.scripts.items()}
        if all(path.is_file() and path.read_bytes() == text.encode() for path, text in scripts.items()):
            return "unchanged"
    replace_folder(folder, {RECORD_FILE: "\n".join(case.record_lines), **case.scripts}, owned=CASE_FILES)
    has_new_id = record is not None and record["id"] != case.id
    return "changed" if existed and not has_new_id else "new"


def remove_family(workspace: Workspace, family: str) -> list[str]:
    """Remove the cases that emit wrote for a fault, and no other file. Returns their ids."""
    removed, was_there = [], False
    for variant in range(1, VARIANTS + 1):
        folder = case_folder(workspace, family, variant)
        was_there |= recover_folder(folder)
        if record := _emitted_record(workspace, family, variant):
            replace_folder(folder, {}, owned=CASE_FILES)
            removed.append(record["id"])
    if removed or was_there:
        with suppress(OSError):  # they stay if anything else is in them
            (workspace.generated / family).rmdir()
            (workspace.generated / family).parent.rmdir()
    return removed


def ids_on_disk(workspace: Workspace, family: str) -> list[str]:
    """A family's five ids as any one of its cases implies them, or none."""
    for variant in range(1, VARIANTS + 1):
        record = _emitted_record(workspace, family, variant)
        if record and (match := ID_PATTERN.fullmatch(record["id"])) and int(match[2]) >= variant - 1:
            return consecutive_ids(match[1], int(match[2]) - variant + 1, len(match[2]))
    return []


def group_on_disk(workspace: Workspace, family: str) -> str | None:
    """The evaluation group under which a family's cases were emitted."""
    records = (_emitted_record(workspace, family, variant) for variant in range(1, VARIANTS + 1))
    return next((record["evaluation_group"] for record in records if record), None)


def families_on_disk(workspace: Workspace, mechanism: str = "*") -> list[str]:
    folders = workspace.generated.glob(f"{mechanism}/*/")
    return sorted(
        f"{path.parent.name}/{path.name}" for path in folders if is_name(path.parent.name) and is_name(path.name)
    )
