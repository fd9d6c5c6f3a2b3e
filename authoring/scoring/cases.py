"""Find a case and read its harness. Both are remembered for as long as their files are unchanged."""

import json
import os
import time
from collections.abc import Hashable, Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from authoring import limits
from authoring.cases.case import Case
from authoring.cases.ledger import ID_PATTERN
from authoring.cases.store import Cases, find_record, in_workspace
from authoring.errors import AuthoringError, bad_input
from authoring.scoring.harness import Harness
from authoring.source.fingerprint import fingerprint
from authoring.source.program import Program
from authoring.source.text import syntax_error
from authoring.source.versions import why_invalid
from authoring.spec.mechanism import Mechanism
from authoring.spec.portable import mechanism_from
from authoring.spec.projects import Layout
from authoring.spec.workspace import Workspace
from authoring.values import to_json

AnyPath = str | os.PathLike[str]
_CACHED_CASES = 512
_SETTLED_NANOSECONDS = 3_000_000_000


def find_case(case: AnyPath | Mapping[str, Any], root: AnyPath) -> Case:
    """`case` is an id in the workspace at `root`, the path of a record, or the record itself."""
    if not isinstance(case, Mapping):
        return _in_workspace(case_at(record_path(case, root)), Path(root).absolute())
    try:
        text = json.dumps(dict(case))
    except (TypeError, ValueError, RecursionError) as error:
        raise bad_input(f"is not a case record: {error}", "the record") from None
    return _in_workspace(_case_in(text), Path(root).absolute())


def record_path(case: AnyPath, root: AnyPath) -> Path:
    if isinstance(case, str) and ID_PATTERN.fullmatch(case) and not (Path(case).exists() or Path(root, case).exists()):
        return path_of_id(case, Workspace.at(root))
    return find_record(case, root)


def path_of_id(case_id: str, workspace: Workspace) -> Path:
    return _ids(workspace, _version(workspace.ledger_file)).path_of(case_id)


def case_at(path: Path) -> Case:
    return _case_at(path, _version(path))


def _version(path: Path) -> Hashable:
    """Differs whenever the file does. A file's times are coarse, so one that is newly written is read as well."""
    try:
        with path.open("rb", buffering=0) as file:
            status = os.fstat(file.fileno())
            is_new = time.time_ns() - status.st_ctime_ns < _SETTLED_NANOSECONDS
            content = hash(file.read(min(status.st_size, limits.JSON_FILE_BYTES))) if is_new else None
    except OSError:
        return object()  # whoever reads it next says what is wrong
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns, content


@lru_cache(maxsize=8)
def _ids(workspace: Workspace, version: Hashable) -> Cases:
    return Cases(workspace)


@lru_cache(maxsize=_CACHED_CASES)
def _case_at(path: Path, version: Hashable) -> Case:
    return Case.read(path)


_case_in = lru_cache(maxsize=32)(Case.parse)
_in_workspace = lru_cache(maxsize=_CACHED_CASES)(in_workspace)


@lru_cache(maxsize=_CACHED_CASES)
def harness_of(case: Case) -> Harness:
    stored, script, projects = case.harness, case.broken.around_code, case.projects
    try:
        harness = Harness.of(stored, case.broken.program, case.stages["fixed"].program)
        project = (projects["broken"], projects["fixed"]) if projects and not harness.broken.is_package else None
        return replace(harness, script_checks=script[1] if script else "", project=project)
    except (AttributeError, KeyError, TypeError, ValueError):
        raise bad_input("has a harness that fm-author did not write", case.path) from None


def visible_harness(case: Case) -> Harness:
    """A public record is enough."""
    labels, args, expected = zip(*((label, to_json(args), to_json(expected)) for label, args, expected in case.checks))
    settings = case.accept, limits.CPU_SECONDS, case.convention
    broken, project = case.broken.program, case.projects.get("broken")
    in_project = (project, project) if project and not broken.is_package else None
    return Harness([*labels], [*args], [*expected], *settings, [], broken, Program.single(""), project=in_project)


def require_layout(case: Case) -> Layout:
    if case.layout:
        return case.layout
    if "::" not in case.provenance.origin and case.has_harness:
        why = "it was not harvested from source files, so its repair is a file, such as an edited broken.py"
    elif case.has_harness and not case.provenance.project:
        why = "its mechanism holds a copy of the code alone; harvest its source again"
    else:
        why = "this record has no project; use the workspace's case, or a member bundle"
    raise bad_input(f"{case.id} has no source folder: {why}", case.path)


def mechanism_of(case: Case, root: AnyPath) -> Mechanism:
    """What can make new checks for a case. The error says why there is nothing."""
    if "oracle" not in case.harness:
        return _in_its_workspace(case, root)
    if case.provenance.project and not case.projects:
        raise bad_input("the record lacks its project; score against the workspace's case, or its bundle", case.path)
    return _carried(case)


@lru_cache(maxsize=_CACHED_CASES)
def _carried(case: Case) -> Mechanism:
    harness = harness_of(case)
    try:
        mechanism = mechanism_from(case.harness["oracle"], harness.in_project.fixed, harness.accept, harness.convention)
    except (AttributeError, KeyError, TypeError, ValueError):
        raise bad_input("its harness has an oracle that fm-author did not write", case.path) from None
    if error := syntax_error(mechanism.model):
        raise bad_input(f"the case's model.py {why_invalid(mechanism.model, error)}", case.path)
    return mechanism


def workspaces_of(case: Case, root: AnyPath) -> list[Path]:
    """The folders that may hold its mechanism: the one in whose generated/ the record lies, and `root`."""
    above = (folder.parent for folder in Path(case.path).absolute().parents if folder.name == "generated")
    return [each for each in (*above, Path(root)) if (each / "mechanisms").is_dir()]


def _in_its_workspace(case: Case, root: AnyPath) -> Mechanism:
    """Records of formats 1 and 2 carry nothing of their mechanism."""
    from authoring.spec.loading import load_mechanism  # slow to load, and seldom needed

    advice = f"{case.id} was emitted by an earlier release, and %s; run `fm-author emit` in its workspace"
    try:
        workspace = Workspace.at([*workspaces_of(case, root), root][0])
        mechanism = load_mechanism(workspace, *workspace.select([case.provenance.mechanism]))
        is_same = fingerprint(mechanism.reference) == fingerprint(case.stages["fixed"].code)
    except AuthoringError:
        raise bad_input(advice % "its mechanism is not here") from None
    if not is_same or replace(mechanism.convention, rounding=False) != case.convention:
        raise bad_input(advice % f"the reference of {mechanism.name} has changed since")
    return replace(mechanism, accept=case.accept, convention=case.convention)
