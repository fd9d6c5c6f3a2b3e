"""Find records on disk, and pack each with its scripts for a worker, which may be on another machine."""

import json
import os
from dataclasses import dataclass
from pathlib import Path

from authoring import limits
from authoring.cases.records import CASE_FILES, RECORD_FILE
from authoring.cases.sharing import SHARED_FOLDER
from authoring.errors import bad_input
from authoring.files import read_bytes, read_text, shown
from authoring.spec.mechanism import STAGES


@dataclass(frozen=True)
class Parcel:
    path: str
    text: str
    scripts: dict[str, bytes]
    """Those beside the record, by stage."""
    is_own: bool
    """It is in this workspace's generated/."""


def records_in(path: Path) -> list[Path]:
    if not path.exists():
        advice = "; run `fm-author emit` first" if path.name == "generated" else ""
        raise bad_input(f"does not exist{advice}", shown(path))
    if not path.is_dir():
        return [path]
    found = []
    for parent, children, names in os.walk(path):
        folder = Path(parent)
        children[:] = sorted(child for child in children if not child.startswith(".") and child != SHARED_FOLDER)
        # A case folder that has lost its record is reported too.
        if RECORD_FILE in names or (folder.name.startswith("case-0") and set(names) & set(CASE_FILES)):
            found.append(folder / RECORD_FILE)
        found += [folder / name for name in sorted(names) if name != RECORD_FILE and _is_record(folder / name)]
    if not found:
        raise bad_input("holds no case records", shown(path))
    return found


def _is_record(path: Path) -> bool:
    if path.suffix.lower() != ".json" or path.name.startswith(".") or not path.is_file():
        return False
    with path.open("rb") as file:
        data = file.read(limits.JSON_FILE_BYTES)
    text = data.decode(json.detect_encoding(data), errors="replace")
    return '"implementations"' in text and '"verification"' in text


def packed(path: Path, *, is_own: bool) -> Parcel:
    text = read_text(path, limits.JSON_FILE_BYTES)
    files = {stage: path.with_name(f"{stage}.py") for stage in STAGES if path.name == RECORD_FILE}
    scripts = {stage: read_bytes(file, limits.JSON_FILE_BYTES) for stage, file in files.items() if file.is_file()}
    return Parcel(shown(path), text, scripts, is_own)
