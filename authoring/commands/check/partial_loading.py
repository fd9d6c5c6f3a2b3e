"""Load what can be loaded of a spec with errors, so that `check` can report the rest in the same run."""

import re

from authoring import limits
from authoring.errors import AuthoringError, Problem
from authoring.files import read_text, shown
from authoring.spec.loading import load_mechanism
from authoring.spec.mechanism import Mechanism
from authoring.spec.workspace import SPEC_FILE, Workspace
from authoring.spec.yaml_values import Document
from authoring.spec.yaml_writing import block_end

_REQUIRED = ("title", "category", "contract", "relevance")
_ROUNDS = 3


def salvage(workspace: Workspace, name: str) -> tuple[Mechanism | None, list[Problem]]:
    """Blank each fault, example or key that has an error. Every other line keeps its number."""
    path = workspace.mechanisms / name / SPEC_FILE
    problems: list[Problem] = []
    text = None
    for _ in range(_ROUNDS):
        try:
            mechanism = load_mechanism(workspace, name, spec_text=text)
            return mechanism, [*problems, *mechanism.warnings]
        except AuthoringError as error:
            problems += error.problems
        try:
            text = _without(text or read_text(path, limits.SPEC_BYTES), [p for p in problems if p.path == shown(path)])
        except AuthoringError:
            break
    return None, list(dict.fromkeys(problems))


def _without(text: str, problems: list[Problem]) -> str:
    document, lines = Document(text, SPEC_FILE), text.split("\n")
    units = {
        line - 1: block_end(lines, line - 1)
        for place, line in document.lines.items()
        if len(place) == (2 if place[:1] in (("faults",), ("examples",)) else 1)
    }
    for problem in problems:
        for start, end in units.items():
            if start < (problem.line or 0) <= end and not re.fullmatch(r"`\w+` is missing", problem.message):
                lines[start:end] = [""] * (end - start)
    missing = [key for key in _REQUIRED if not any(line.startswith(f"{key}:") for line in lines)]
    return "\n".join([*lines, *(f"{key}: unknown" for key in missing)])
