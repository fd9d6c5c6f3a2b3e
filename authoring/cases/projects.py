"""How a record holds its project's three programs: the broken files once, and what each other stage changes in them."""

from collections.abc import Mapping
from typing import Any

from authoring.source.diffs import extent
from authoring.source.program import Program

Edits = Mapping[str, list[Any]]
"""For each file that differs, `[start, end, text]`: the characters that go, and what takes their place."""


def edits_between(old: Mapping[str, str], new: Mapping[str, str]) -> Edits:
    edits = {}
    for path, text in new.items():
        if text != old[path]:
            start, end, _, new_end = extent(old[path], text)
            edits[path] = [start, end, text[start:new_end]]
    return edits


def edited(files: Mapping[str, str], edits: Edits) -> dict[str, str]:
    changed = {path: files[path][:start] + text + files[path][end:] for path, (start, end, text) in edits.items()}
    return {**files, **changed}


def stage_patch(broken: Program, stage: Program) -> dict[str, Any]:
    return {"edits": edits_between(broken.files, stage.files), "excerpt": stage.to_json()["excerpt"]}


def stage_program(project: Mapping[str, Any], patch: Mapping[str, Any]) -> Program:
    return Program.from_json(
        {**project, "files": edited(project["files"], patch["edits"]), "excerpt": patch["excerpt"]}
    )
