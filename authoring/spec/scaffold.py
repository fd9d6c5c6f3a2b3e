"""`new`: a mechanism's first files."""

import re
from dataclasses import dataclass
from pathlib import Path

from authoring import limits
from authoring.errors import bad_input
from authoring.files import read_python, read_text, replace_folder, shown, write_file
from authoring.resources import BUNDLED_MECHANISMS, TEMPLATES
from authoring.spec.workspace import (
    MODEL_FILE,
    NAME_RULE,
    SOURCE_FILE,
    SPEC_FILE,
    Workspace,
    is_name,
    name_from_path,
    solution_files,
)

SCHEMA_FILE = "mechanism.schema.json"
SCHEMA_LINE = f"# yaml-language-server: $schema=../{SCHEMA_FILE}\n"
STARTER = TEMPLATES / "starter"
_CODING_COMMENT = re.compile(r"\A((?:.*\n)??[ \t]*#.*?coding[:=][ \t]*)[-\w.]+")


@dataclass(frozen=True)
class Scaffold:
    folder: Path
    origin: str
    is_new: bool


def scaffold(root: Path, name: str, *, blank: bool = False, copy_of: str | None = None) -> Scaffold:
    if blank and copy_of:
        raise bad_input("--blank and --from cannot be used together")
    copy_of = copy_of and name_from_path(copy_of)
    for each in (name, copy_of or name):
        require_name(each)
    workspace = Workspace(root.absolute())
    source, origin = _origin(workspace, name, blank, copy_of)
    return place_mechanism(workspace, name, _texts(source), origin)


def require_name(name: str) -> None:
    if not is_name(name):
        raise bad_input(f"`{name}` cannot name a mechanism: {NAME_RULE}")


def place_mechanism(workspace: Workspace, name: str, texts: dict[str, str], origin: str) -> Scaffold:
    """Write a new mechanism's files, unless they are already there. `origin` says what they are."""
    folder = workspace.mechanisms / name
    workspace.mechanisms.mkdir(parents=True, exist_ok=True)
    with workspace.locked():
        if folder.exists() and not folder.is_dir():
            raise bad_input("is a file, not a mechanism's folder; nothing was changed", shown(folder))
        present = [(folder / file).exists() for file in (SPEC_FILE, MODEL_FILE)]
        exists = any(present)
        if exists and not (all(present) and _is_copy(_texts(folder), texts)):
            raise bad_input("already holds a different mechanism; nothing was changed", shown(folder))
        if not exists:
            provide_schema(workspace)
            replace_folder(folder, texts)
    return Scaffold(folder, origin, not exists)


def provide_schema(workspace: Workspace) -> None:
    """Editors read the schema from beside the mechanisms, where each spec's first line points."""
    if not (workspace.mechanisms / SCHEMA_FILE).exists():
        write_file(workspace.mechanisms / SCHEMA_FILE, (BUNDLED_MECHANISMS / SCHEMA_FILE).read_text("utf-8"))


def _origin(workspace: Workspace, name: str, blank: bool, copy_of: str | None) -> tuple[Path, str]:
    if copy_of and (workspace.mechanisms / copy_of / SPEC_FILE).exists():
        return workspace.mechanisms / copy_of, f"a copy of {copy_of}"
    bundled = BUNDLED_MECHANISMS / (copy_of or name)
    if not blank and (bundled / SPEC_FILE).exists():
        return bundled, f"a copy of the bundled mechanism {bundled.name}"
    if copy_of:
        raise bad_input(f"neither this workspace nor fm-author has a mechanism `{copy_of}`")
    return STARTER, "the starter"


def _texts(folder: Path) -> dict[str, str]:
    # The copies are saved as UTF-8, whatever the originals declare.
    return {SPEC_FILE: read_text(folder / SPEC_FILE, limits.SPEC_BYTES)} | {
        file: _CODING_COMMENT.sub(r"\1utf-8", read_python(folder / file))
        for file in (MODEL_FILE, *solution_files(folder), *(path.name for path in folder.glob(SOURCE_FILE)))
    }


def _is_copy(found: dict[str, str], original: dict[str, str]) -> bool:
    """A copy may have gained or lost solutions since it was made."""
    return all(found[file] == original[file] for file in found.keys() & original.keys())
