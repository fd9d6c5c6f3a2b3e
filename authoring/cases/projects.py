"""How a record holds its project's three programs: the broken files once, and what each other stage changes in them."""

import os
from collections.abc import Mapping
from typing import Any

from authoring.source.program import Program

Edits = Mapping[str, list[Any]]
"""For each file that differs, `[start, end, text]`: the characters that go, and what takes their place."""


def edits_between(old: Mapping[str, str], new: Mapping[str, str]) -> Edits:
    edits = {}
    for path, text in new.items():
        if text != old[path]:
            start = len(os.path.commonprefix([old[path], text]))
            tail = len(os.path.commonprefix([old[path][start:][::-1], text[start:][::-1]]))
            edits[path] = [start, len(old[path]) - tail, text[start : len(text) - tail]]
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
