"""The case folders under generated/, and the files that they share."""

import os
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Literal

from authoring.cases.case import Case
from authoring.cases.earlier import note_earlier
from authoring.cases.ledger import ID_PATTERN, Ledger, consecutive_ids
from authoring.cases.records import CASE_FILES, RECORD_FILE, SHARED_NAME, sealed
from authoring.cases.sharing import SHARED_FOLDER, SharedFile, shared_names
from authoring.errors import AuthoringError, bad_input
from authoring.files import recover_folder, replace_folder, shown, write_file
from authoring.spec.mechanism import VARIANTS
from authoring.spec.workspace import Workspace, is_name

Change = Literal["new", "changed", "unchanged"]


@dataclass(frozen=True)
class BuiltCase:
    case: Case
    checks: SharedFile
    """What it shares with its mechanism's other cases."""
    project: SharedFile | None
    """What it shares with other mechanisms' too."""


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


def _case_in(folder: Path) -> Case | None:
    try:
        return Case.read(folder / RECORD_FILE)
    except AuthoringError:
        return None


def _emitted_case(workspace: Workspace, family: str, variant: int) -> Case | None:
    """The case in a folder, unless it is something that the user put there."""
    case = _case_in(case_folder(workspace, family, variant))
    return case if case and f"{case.provenance.mechanism}/{case.provenance.fault}" == family else None


def save_cases(workspace: Workspace, mechanism: str, built: Sequence[BuiltCase]) -> dict[str, Change]:
    """What happened to each id. Shared files come first, so that no case is ever without its own."""
    for file in {each.checks for each in built}:
        _save_shared(workspace.generated / mechanism, file)
    for file in {each.project for each in built if each.project}:
        _save_shared(workspace.generated, file)
    folders = [case_folder(workspace, f"{mechanism}/{each.case.provenance.fault}", each.case.variant) for each in built]
    for folder in folders:
        recover_folder(folder)
    old = list(map(_case_in, folders))
    note_earlier(workspace, mechanism, filter(None, old))
    return {each.case.id: _save(folder, each.case, saved) for each, folder, saved in zip(built, folders, old)}


def _save_shared(folder: Path, file: SharedFile) -> None:
    path = folder / SHARED_FOLDER / file.name
    if not _holds(path, file.text):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_file(path, file.text)


def _holds(path: Path, text: str) -> bool:
    return path.is_file() and path.read_bytes() == text.encode()


def _save(folder: Path, case: Case, old: Case | None) -> Change:
    scripts = {f"{stage}.py": script["source"] for stage, script in case.record["implementations"].items()}
    is_same = old and old.sha256 == case.sha256 and old.matches_digest
    if is_same and all(_holds(folder / name, text) for name, text in scripts.items()):
        return "unchanged"
    had_this_id = old.id == case.id if old else (folder / RECORD_FILE).exists()
    replace_folder(folder, {RECORD_FILE: case.text, **scripts}, owned=CASE_FILES)
    return "changed" if had_this_id else "new"


def remove_unused_shared(folder: Path, known_in_use: Collection[str] = ()) -> None:
    """Remove a folder's shared files that no case below it needs."""
    paths = (folder / SHARED_FOLDER).glob("*")
    unused = {path for path in paths if SHARED_NAME.search(path.name) and path.name not in known_in_use}
    for record in folder.glob(f"**/{RECORD_FILE}"):
        if not unused:
            break
        if case := _case_in(record.parent):
            unused -= {folder / SHARED_FOLDER / name for name in shared_names(case.record)}
    for path in unused:
        path.unlink()
    with suppress(OSError):
        (folder / SHARED_FOLDER).rmdir()


def remove_family(workspace: Workspace, family: str) -> list[str]:
    """Remove the cases that emit wrote for a fault, and no other file. Returns their ids."""
    removed, was_there = [], False
    for variant in range(1, VARIANTS + 1):
        folder = case_folder(workspace, family, variant)
        was_there |= recover_folder(folder)
        if case := _emitted_case(workspace, family, variant):
            replace_folder(folder, {}, owned=CASE_FILES)
            removed.append(case.id)
    if removed or was_there:
        with suppress(OSError):  # it stays if anything else is in it
            (workspace.generated / family).rmdir()
    return removed


def ids_on_disk(workspace: Workspace, family: str) -> list[str]:
    """A family's five ids as any one of its cases implies them, or none."""
    for variant in range(1, VARIANTS + 1):
        case = _emitted_case(workspace, family, variant)
        if case and (match := ID_PATTERN.fullmatch(case.id)) and int(match[2]) >= variant - 1:
            return consecutive_ids(match[1], int(match[2]) - variant + 1, len(match[2]))
    return []


def move_to_group(workspace: Workspace, mechanism: str, group: str) -> list[str]:
    """Give a mechanism's cases another evaluation group, without running them. Returns the ids that changed."""
    moved = []
    for family, variant in product(families_on_disk(workspace, mechanism), range(1, VARIANTS + 1)):
        case = _emitted_case(workspace, family, variant)
        if case and case.evaluation_group != group and case.matches_digest:
            note_earlier(workspace, mechanism, [case])
            regrouped = Case(sealed(case.record | {"evaluation_group": group}))
            _save(case_folder(workspace, family, variant), regrouped, case)
            moved.append(case.id)
    return moved


def families_on_disk(workspace: Workspace, mechanism: str = "*") -> list[str]:
    folders = workspace.generated.glob(f"{mechanism}/*/")
    return sorted(
        f"{path.parent.name}/{path.name}" for path in folders if is_name(path.parent.name) and is_name(path.name)
    )
