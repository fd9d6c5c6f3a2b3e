"""What earlier runs decided: each target's name and group, and why some were skipped. Losing it costs only time."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from authoring.errors import AuthoringError
from authoring.generation.harvesting.grouping import Groups, Likeness, likeness
from authoring.generation.harvesting.targets import Cause, Skip, Target
from authoring.spec.workspace import SPEC_FILE, Workspace
from authoring.spec.yaml_values import read_document

FORMAT = 1


class Claim(NamedTuple):
    name: str
    group: str


class Journal:
    """A line is added for each decision as it is made, so a run that is killed and resumed decides the same."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._path = workspace, workspace.cache / "harvest.jsonl"
        self._claims: dict[str, Claim] = {}
        self._skips: dict[str, Skip] = {}
        self._groups = Groups()
        self._names_in_this_run: set[str] = set()
        workspace.cache.mkdir(exist_ok=True)
        with self._path.open("a+", encoding="ascii", errors="replace") as file:
            file.seek(0)
            for line in file:
                with suppress(ValueError, LookupError, TypeError):  # a killed run may leave half a line
                    self._apply(json.loads(line))

    def _apply(self, entry: dict[str, Any]) -> None:
        if entry["format"] != FORMAT:
            return
        if "cause" in entry:
            self._skips[entry["attempt"]] = Skip(Cause[entry["cause"]], entry["detail"])
        else:
            self._claims[entry["digest"]] = Claim(entry["name"], entry["group"])
            self._groups.add(Likeness(*entry["likeness"]), entry["group"])

    def _add(self, **entry: Any) -> None:
        entry["format"] = FORMAT
        with self._path.open("a", encoding="ascii") as file:
            file.write("\n" + json.dumps(entry))
        self._apply(entry)

    def claim(self, target: Target) -> Claim | None:
        """None if this run has already had the very same target."""
        if target.digest not in self._claims:
            name, like = self._free_name(target), likeness(target)
            self._add(digest=target.digest, name=name, group=self._groups.find(like) or name, likeness=like)
        claim = self._claims[target.digest]
        if claim.name in self._names_in_this_run:
            return None
        self._names_in_this_run.add(claim.name)
        return claim

    def _free_name(self, target: Target) -> str:
        """A mechanism with the same origin keeps its name, even if its source has changed since."""
        is_taken = target.stem in self._names_in_this_run
        if (self._workspace.mechanisms / target.stem).exists():
            origin = stored_spec(self._workspace, target.stem).get("origin")
            is_taken |= not isinstance(origin, dict) or _place(str(origin.get("name"))) != _place(target.origin)
        return f"{target.stem}-{target.digest[:6]}" if is_taken else target.stem

    def earlier_skip(self, attempt: str) -> Skip | None:
        return self._skips.get(attempt)

    def note_skip(self, attempt: str, skip: Skip) -> None:
        self._add(attempt=attempt, cause=skip.cause.name, detail=skip.detail)


def _place(origin: str) -> str:
    path, separator, name = origin.rpartition("::")
    return f"{Path(path).resolve()}::{name}" if separator else origin


def stored_spec(workspace: Workspace, name: str) -> dict[str, Any]:
    """As far as it can be read, since its author may be in the middle of editing it."""
    with suppress(AuthoringError):
        if isinstance(spec := read_document(workspace.mechanisms / name / SPEC_FILE).value, dict):
            return spec
    return {}
