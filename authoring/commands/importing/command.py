"""`import`: Failure Map records into mechanisms. Their code runs only in the sandbox until it is imported."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from authoring.cases.ledger import Ledger
from authoring.commands.importing.families import read_families
from authoring.commands.importing.mechanisms import mechanism_files
from authoring.errors import bad_input
from authoring.files import replace_folder, shown
from authoring.sandbox.choosing import chosen_sandbox
from authoring.spec.scaffold import provide_schema
from authoring.spec.workspace import Workspace


@dataclass(frozen=True)
class Imported:
    name: str
    folder: str
    ids: dict[str, list[str]]


def import_records(root: Path, paths: Sequence[Path], reference: Path | None, *, sandbox: bool) -> list[Imported]:
    """Nothing is written unless every record can be imported."""
    kind = chosen_sandbox(sandbox)
    groups = read_families(paths, kind)
    if reference and len(groups) > 1:
        raise bad_input(f"--reference serves one mechanism, but these records are of {', '.join(groups)}")
    files = {name: mechanism_files(name, families, reference, kind) for name, families in groups.items()}
    workspace = Workspace(root.absolute())
    workspace.mechanisms.mkdir(parents=True, exist_ok=True)
    with workspace.locked():
        ledger = Ledger(workspace)
        for name, families in groups.items():
            folder = workspace.mechanisms / name
            present = [file for file in files[name] if (folder / file).exists()]
            if any((folder / file).read_bytes() != files[name][file].encode() for file in present):
                raise bad_input(
                    "already holds a different mechanism; import all of a group's records at once", shown(folder)
                )
            for family in families:
                ledger.claim(f"{name}/{family.name}", family.ids)
        ledger.save()
        provide_schema(workspace)
        for name, texts in files.items():
            replace_folder(workspace.mechanisms / name, texts)
    return [
        Imported(name, shown(workspace.mechanisms / name), {family.name: family.ids for family in families})
        for name, families in groups.items()
    ]
