"""Find a case and read its harness. Both are remembered for as long as their files are unchanged."""

import json
import os
import time
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from authoring import limits
from authoring.cases.ledger import ID_PATTERN
from authoring.cases.records import Record, checked_record, digest, read_record
from authoring.cases.script_parts import our_script_parts
from authoring.cases.stage_code import stage_code
from authoring.cases.store import Cases, find_record
from authoring.errors import bad_input
from authoring.files import shown
from authoring.scoring.harness import Harness
from authoring.source.text import SourceError
from authoring.spec.workspace import Workspace
from authoring.values.convention import Convention

AnyPath = str | os.PathLike[str]
_CACHED_CASES = 512
_SETTLED_NANOSECONDS = 3_000_000_000


@dataclass(frozen=True, eq=False)
class Case:
    """What scoring keeps of a record."""

    id: str
    family: str
    evaluation_group: str
    mechanism: str
    sha256: str
    fixed_script: str
    harness: Harness


def find_case(case: AnyPath | Mapping[str, Any], root: AnyPath) -> Case:
    """`case` is an id in the workspace at `root`, the path of a full record, or the record itself."""
    return _case_in(record_json(case)) if isinstance(case, Mapping) else case_at(record_path(case, root))


def record_path(case: AnyPath, root: AnyPath) -> Path:
    if isinstance(case, str) and ID_PATTERN.fullmatch(case) and not (Path(case).exists() or Path(root, case).exists()):
        return path_of_id(case, Workspace.at(root))
    return find_record(case, root)


def path_of_id(case_id: str, workspace: Workspace) -> Path:
    return _ids(workspace, _version(workspace.ledger_file)).path_of(case_id)


def case_at(path: Path) -> Case:
    return _case_at(path, _version(path))


def _version(path: Path) -> Hashable:
    """Differs whenever the file does. A file's times are coarse, so one that is newly written is read as well."""
    try:
        with path.open("rb", buffering=0) as file:
            status = os.fstat(file.fileno())
            is_new = time.time_ns() - status.st_ctime_ns < _SETTLED_NANOSECONDS
            content = hash(file.read(min(status.st_size, limits.JSON_FILE_BYTES))) if is_new else None
    except OSError:
        return object()  # whoever reads it next says what is wrong
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns, content


@lru_cache(maxsize=8)
def _ids(workspace: Workspace, version: Hashable) -> Cases:
    return Cases(workspace)


@lru_cache(maxsize=_CACHED_CASES)
def _case_at(path: Path, version: Hashable) -> Case:
    return _case_of(read_record(path), shown(path))


@lru_cache(maxsize=32)
def _case_in(text: str) -> Case:
    return _case_of(checked_record(json.loads(text), "the record"), "the record")


def record_json(record: Mapping[str, Any]) -> str:
    try:
        return json.dumps(dict(record))
    except (TypeError, ValueError, RecursionError) as error:
        raise bad_input(f"is not a case record: {error}", "the record") from None


def _case_of(record: Record, path: str) -> Case:
    harness = harness_of(record, path)
    names = record["id"], record["family"], record["evaluation_group"], str(record["provenance"].get("mechanism"))
    return Case(*names, record["sha256"], record["implementations"]["fixed"]["source"], harness)


def harness_of(record: Record, path: str) -> Harness:
    if "harness" not in record:
        message = "has no harness, as public records don't; score against the full record, or pass --visible"
        raise bad_input(message, path)
    if digest(record) != record["sha256"]:
        raise bad_input("does not match its digest, so its harness cannot be trusted; emit it again", path)
    try:
        stored = record["harness"]
        if stored["format"] not in (1, 2):
            raise bad_input(f"has harness format {stored['format']!r}, which needs a newer fm-author", path)
        return Harness.of(stored, broken_code(record), code_of(record, "fixed"), _script_checks(record))
    except (KeyError, TypeError, ValueError, SourceError):
        raise bad_input("has a harness that fm-author did not write", path) from None


def _script_checks(record: Record) -> str:
    parts = our_script_parts(record["implementations"]["broken"]["source"])
    return parts.runtime + parts.check + parts.table + parts.ending if parts else ""


def broken_code(record: Record) -> str:
    return code_of(record, "broken")


def code_of(record: Record, stage: str) -> str:
    return stage_code(record["implementations"][stage]["source"], Convention.of(record).entry)
