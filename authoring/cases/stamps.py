"""Remember what a mechanism's cases were made from, so that emit can skip it. Deleting this costs only time."""

import hashlib
import json
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from authoring.cases.ledger import Ledger
from authoring.files import write_file
from authoring.resources import PACKAGE, TEMPLATES
from authoring.spec.workspace import FIXTURES_FILE, IMPORTED_FILE, MODEL_FILE, SPEC_FILE, Workspace


def _file_states(*folders: Path) -> list[Any]:
    states = []
    for folder in folders:
        for parent, children, names in os.walk(folder):
            children[:] = sorted(child for child in children if child not in ("__pycache__", "_bundled"))
            for name in sorted(names):
                status = os.lstat(f"{parent}/{name}")
                states.append([parent[len(str(folder)) :], name, status.st_size, status.st_ctime_ns])
    return states


def _content_hash(path: Path) -> str:
    with suppress(OSError), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
    return ""


class Stamps:
    def __init__(self, workspace: Workspace, options: Mapping[str, Any]) -> None:
        self.workspace = workspace
        self.folder = workspace.cache / "emitted"
        self._shared = json.dumps([options, _content_hash(workspace.settings_file), _file_states(PACKAGE, TEMPLATES)])
        self._sources: dict[str, list[str]] = {}

    def _key(self, name: str, ledger: Ledger) -> str:
        folder = self.workspace.mechanisms / name
        # Hashed once, before loading, so that an edit made during a run is not taken as emitted.
        if name not in self._sources:
            self._sources[name] = [_content_hash(folder / file) for file in (SPEC_FILE, MODEL_FILE, IMPORTED_FILE)]
        ids = {key: ids for key, ids in ledger.families.items() if key.startswith(f"{name}/")}
        state = [self._sources[name], _content_hash(folder / FIXTURES_FILE), ids]
        text = json.dumps([self._shared, state, _file_states(self.workspace.generated / name)])
        return hashlib.sha256(text.encode()).hexdigest()

    def unchanged_ids(self, name: str, ledger: Ledger) -> list[str] | None:
        """The mechanism's case ids, if neither its sources nor its cases have changed since they were emitted."""
        key = self._key(name, ledger)
        with suppress(OSError, ValueError):
            saved_key, *ids = (self.folder / name).read_text("ascii").split()
            return ids if saved_key == key else None
        return None

    def stamp(self, name: str, ledger: Ledger, ids: list[str]) -> None:
        if not self.folder.is_dir():
            self.folder.mkdir(parents=True)
            write_file(self.workspace.cache / ".gitignore", "*\n")
        write_file(self.folder / name, " ".join([self._key(name, ledger), *ids]))
