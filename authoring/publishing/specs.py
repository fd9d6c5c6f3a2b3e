"""What a mechanism.yaml says today, which may be newer than its cases. Nothing here runs or checks the mechanism."""

from dataclasses import dataclass
from typing import Any

from authoring import limits
from authoring.errors import AuthoringError, Problem
from authoring.files import read_text, shown
from authoring.spec.workspace import SPEC_FILE, Workspace
from authoring.spec.yaml_values import Document


@dataclass(frozen=True)
class Spec:
    path: str
    document: Document
    keys: dict[str, Any]

    @property
    def faults(self) -> dict[str, dict[str, Any]]:
        return {name: _mapping(fault) for name, fault in _mapping(self.keys.get("faults")).items()}

    def warning(self, message: str, *place: str) -> Problem:
        return Problem(message, self.path, self.document.line_of(place), "warning")


def current_spec(workspace: Workspace, mechanism: str, mentioning: str = "") -> Spec | None:
    """None if it is gone or half written. `mentioning` spares the parsing of the many that lack a word."""
    path = workspace.mechanisms / mechanism / SPEC_FILE
    try:
        text = read_text(path, limits.SPEC_BYTES)
        document = Document(text, shown(path)) if mentioning in text else None
    except AuthoringError:
        return None
    return Spec(shown(path), document, document.value) if document and isinstance(document.value, dict) else None


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
