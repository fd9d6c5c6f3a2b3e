"""`new`: a mechanism's first two files."""

from dataclasses import dataclass
from pathlib import Path

from authoring import limits
from authoring.errors import bad_input
from authoring.files import read_python, read_text, replace_folder, shown, write_file
from authoring.resources import BUNDLED_MECHANISMS, TEMPLATES
from authoring.spec.workspace import MODEL_FILE, NAME_RULE, SPEC_FILE, Workspace, is_name

SCHEMA_FILE = "mechanism.schema.json"
SCHEMA_LINE = f"# yaml-language-server: $schema=../{SCHEMA_FILE}\n"
STARTER = TEMPLATES / "starter"


@dataclass(frozen=True)
class Scaffold:
    folder: Path
    origin: str
    is_new: bool


def scaffold(root: Path, name: str, *, blank: bool = False, copy_of: str | None = None) -> Scaffold:
    if blank and copy_of:
        raise bad_input("--blank and --from cannot be used together")
    for each in (name, copy_of or name):
        if not is_name(each):
            raise bad_input(f"`{each}` cannot name a mechanism: {NAME_RULE}")
    workspace = Workspace(root.absolute())
    source, origin = _origin(workspace, name, blank, copy_of)
    texts = _texts(source)
    folder = workspace.mechanisms / name
    workspace.mechanisms.mkdir(parents=True, exist_ok=True)
    with workspace.locked():
        exists = any((folder / file).exists() for file in texts)
        if exists and _texts(folder) != texts:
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
    return {
        SPEC_FILE: read_text(folder / SPEC_FILE, limits.SPEC_BYTES),
        MODEL_FILE: read_python(folder / MODEL_FILE),
    }
