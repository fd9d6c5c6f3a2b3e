"""What a mechanism.yaml says today, which may be newer than its cases. Nothing here runs or checks the mechanism."""

from dataclasses import dataclass
from typing import Any

from authoring.errors import AuthoringError, Problem
from authoring.files import shown
from authoring.spec.workspace import SPEC_FILE, Workspace
from authoring.spec.yaml_values import Document, read_document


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


def current_spec(workspace: Workspace, mechanism: str) -> Spec | None:
    """None if it is gone or half written."""
    path = workspace.mechanisms / mechanism / SPEC_FILE
    try:
        document = read_document(path)
    except AuthoringError:
        return None
    return Spec(shown(path), document, document.value) if isinstance(document.value, dict) else None


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
