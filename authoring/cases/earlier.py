"""mechanisms/NAME/earlier.json: the digests that cases had in formats 1 and 2. Verdicts of that time name no more."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from authoring.cases.case import Case
from authoring.errors import AuthoringError, bad_input
from authoring.files import read_versioned, shown, write_file
from authoring.spec.workspace import Workspace, is_name
from authoring.values import json_lines

EARLIER_FILE = "earlier.json"
FORMAT = 1


def _fingerprints(workspace: Workspace, mechanism: str) -> dict[str, Any]:
    """By digest."""
    path = workspace.mechanisms / mechanism / EARLIER_FILE
    stored = read_versioned(path, FORMAT).get("fingerprints") if is_name(mechanism) and path.exists() else {}
    if not isinstance(stored, dict):
        raise bad_input("is damaged: `fingerprints` is missing or has the wrong type; restore it", shown(path))
    return stored


def note_earlier(workspace: Workspace, mechanism: str, cases: Iterable[Case]) -> None:
    """Call it before these cases are written anew."""
    found = {}
    for case in cases:
        if case.provenance.format in (1, 2):
            with suppress(AuthoringError):  # a damaged case was never scored
                found[case.sha256] = case.fingerprint
    if found:
        stored = {"format": FORMAT, "fingerprints": _fingerprints(workspace, mechanism) | found}
        write_file(workspace.mechanisms / mechanism / EARLIER_FILE, json_lines(stored, 2) + "\n")


def earlier_digests(workspace: Workspace, case: Case) -> list[str]:
    """The digests of the older records that had this case's code and checks."""
    known = _fingerprints(workspace, case.provenance.mechanism)
    return [digest for digest, fingerprint in known.items() if fingerprint == case.fingerprint]
