"""What earlier runs decided: each target's name and source, and why some were skipped. Losing it costs only time."""

import json
import re
from collections import defaultdict
from contextlib import suppress
from typing import Any

from authoring.errors import AuthoringError
from authoring.generation.harvesting.projects.index import PREFIX
from authoring.generation.harvesting.targets import Cause, Skip, Target
from authoring.spec.workspace import SPEC_FILE, Workspace
from authoring.spec.yaml_values import read_document

FORMAT = 2


class Journal:
    """A line is added for each decision as it is made, so a run that is killed and resumed decides the same."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._path = workspace, workspace.cache / "harvest.jsonl"
        self._names: dict[str, str] = {}
        """By a target's digest."""
        self._locations: dict[str, str] = {}
        """By a mechanism's name."""
        self._skips: dict[str, Skip] = {}
        self._heads: dict[str, str] = {}
        self.names_in_this_run: set[str] = set()
        self._namesakes = defaultdict(list)
        for name in workspace.names():
            self._namesakes[name].append(name)
            self._namesakes[re.sub(r"-[0-9a-f]{6}$", "", name)].append(name)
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
        elif "head" in entry:
            self._heads[entry["attempt"]] = entry["head"]
        else:
            self._names[entry["digest"]], self._locations[entry["name"]] = entry["name"], entry["location"]

    def _add(self, **entry: Any) -> None:
        entry["format"] = FORMAT
        with self._path.open("a", encoding="ascii") as file:
            file.write("\n" + json.dumps(entry))
        self._apply(entry)

    def claim(self, target: Target, location: str) -> str | None:
        """The name of its mechanism. None if this run has already had the very same target."""
        if target.digest not in self._names:
            self._add(digest=target.digest, name=self._name_for(target, location), location=location)
        if (name := self._names[target.digest]) in self.names_in_this_run:
            return None
        self.names_in_this_run.add(name)
        return name

    def names_from(self, location: str) -> list[str]:
        return [name for name, each in self._locations.items() if each == location]

    def _name_for(self, target: Target, location: str) -> str:
        """A mechanism from the same place keeps its name, even if its source has changed since."""
        for name in self._namesakes.get(target.stem, ()):
            if name not in self.names_in_this_run and self._is_from(name, target, location):
                return name
        is_taken = target.stem in self.names_in_this_run or (self._workspace.mechanisms / target.stem).exists()
        return f"{target.stem}-{target.digest[:6]}" if is_taken else target.stem

    def _is_from(self, name: str, target: Target, location: str) -> bool:
        """A spec doesn't say where its source lay, and two sources can have one name."""
        spec = stored_spec(self._workspace, name)
        origin = spec["origin"].get("name") if isinstance(spec.get("origin"), dict) else ""
        if str(origin).rpartition("/")[2] != target.stored_origin.rpartition("/")[2]:
            return False
        earlier = self._locations.get(name)
        is_lost = not earlier or not (earlier.startswith(PREFIX) or (self._workspace.root / earlier).exists())
        is_described_alike = target.description.split()[:8] == str(spec.get("contract")).split()[:8]
        return earlier == location or is_described_alike or (is_lost and "::" in target.origin)

    def earlier_skip(self, attempt: str) -> Skip | None:
        return self._skips.get(attempt)

    def note_skip(self, attempt: str, skip: Skip) -> None:
        self._add(attempt=attempt, cause=skip.cause.name, detail=skip.detail)

    def without_bugs_up_to(self, attempt: str) -> str:
        return self._heads.get(attempt, "")

    def note_no_bug(self, attempt: str, head: str) -> None:
        self._add(attempt=attempt, head=head)


def stored_spec(workspace: Workspace, name: str) -> dict[str, Any]:
    """As far as it can be read, since its author may be in the middle of editing it."""
    with suppress(AuthoringError):
        if isinstance(spec := read_document(workspace.mechanisms / name / SPEC_FILE).value, dict):
            return spec
    return {}
