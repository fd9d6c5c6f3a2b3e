"""What the last harvest of each source gave, for `report`. It is in the cache, so it may be missing."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from authoring.errors import AuthoringError
from authoring.files import read_versioned, write_file
from authoring.spec.workspace import Workspace
from authoring.values import sha256

FORMAT = 1


class LoggedSkip(NamedTuple):
    origin: str
    cause: str
    detail: str
    advice: str


class SourceLog(NamedTuple):
    source: str
    """Without the place where this machine keeps it."""
    mechanisms: list[str]
    skipped: list[LoggedSkip]

    def save(self, workspace: Workspace, location: str) -> None:
        (folder := workspace.cache / "harvests").mkdir(parents=True, exist_ok=True)
        write_file(folder / f"{sha256(ascii(location))[:16]}.json", json.dumps({"format": FORMAT, **self._asdict()}))


def source_logs(workspace: Workspace) -> list[SourceLog]:
    return sorted(_readable_logs(workspace))


def _readable_logs(workspace: Workspace) -> Iterator[SourceLog]:
    for path in workspace.cache.glob("harvests/*.json"):
        with suppress(AuthoringError, KeyError, TypeError):
            stored = read_versioned(path, FORMAT)
            yield SourceLog(stored["source"], stored["mechanisms"], [LoggedSkip(*each) for each in stored["skipped"]])
