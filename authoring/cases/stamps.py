"""Remember what a mechanism's cases were made from, so that emit can skip it. Deleting this costs only time."""

import hashlib
import json
import os
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from authoring.cases.ledger import Ledger
from authoring.cases.sharing import SHARED_FOLDER
from authoring.files import write_file
from authoring.resources import PACKAGE, TEMPLATES
from authoring.spec.groups.store import Groups
from authoring.spec.workspace import (
    FIXTURES_FILE,
    IMPORTED_FILE,
    MODEL_FILE,
    SOURCE_FILE,
    SPEC_FILE,
    Workspace,
    solution_files,
)
from authoring.values import sha256


def _file_states(*folders: Path) -> list[Any]:
    """Enough to notice any write: unlike a modification time, a change time cannot be set back."""
    states = []
    for folder in folders:
        for parent, children, names in os.walk(folder):
            children[:] = sorted(child for child in children if child not in ("__pycache__", "_bundled"))
            for name in sorted(names):
                with suppress(FileNotFoundError):  # an editor's temporary file
                    status = os.lstat(f"{parent}/{name}")
                    states.append([parent.removeprefix(str(folder)), name, status.st_size, status.st_ctime_ns])
    return states


def _content_hash(path: Path) -> str:
    with suppress(OSError), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
    return ""


def _hash(*parts: Any) -> str:
    return sha256(json.dumps(parts, sort_keys=True))


class Stamps:
    """Files are hashed before they are loaded, so that an edit made during a run is not taken as emitted."""

    def __init__(self, workspace: Workspace, ledger: Ledger, groups: Groups, options: Mapping[str, Any]) -> None:
        self.workspace, self.ledger, self.groups = workspace, ledger, groups
        self.folder = workspace.cache / "emitted"
        self._shared = _hash(options, _content_hash(workspace.settings_file), _file_states(PACKAGE, TEMPLATES))
        self._sources: dict[str, dict[str, str]] = {}

    def unchanged_ids(self, name: str) -> list[str] | None:
        """The mechanism's case ids, if neither its sources nor its cases have changed since they were emitted."""
        solutions = solution_files(self.workspace.mechanisms / name)
        self.note(name, SPEC_FILE, MODEL_FILE, IMPORTED_FILE, FIXTURES_FILE, SOURCE_FILE, *solutions)
        with suppress(OSError, TypeError, ValueError):
            saved_key, ids, projects = json.loads((self.folder / name).read_bytes())
            return ids if saved_key == self._key(name, projects) else None
        return None

    def note(self, name: str, *files: str) -> None:
        """Hash files of a mechanism that are about to be read."""
        hashes = {file: _content_hash(self.workspace.mechanisms / name / file) for file in files}
        self._sources.setdefault(name, {}).update(hashes)

    def stamp(self, name: str, ids: list[str], projects: Collection[str]) -> None:
        """`projects` names the files that its cases share with other mechanisms'."""
        self.folder.mkdir(parents=True, exist_ok=True)
        if not (ignore_file := self.workspace.cache / ".gitignore").exists():
            write_file(ignore_file, "*\n")
        write_file(self.folder / name, json.dumps([self._key(name, projects), ids, sorted(projects)]))

    def _key(self, name: str, projects: Collection[str]) -> str:
        shared = [(self.workspace.generated / SHARED_FOLDER / each).stat().st_ctime_ns for each in sorted(projects)]
        cases = _file_states(self.workspace.generated / name)
        member = self.groups.members.get(name)
        group = member and [member.group, member.carries]
        return _hash(self._shared, self._sources[name], self.ledger.faults_of(name), group, cases, shared)
