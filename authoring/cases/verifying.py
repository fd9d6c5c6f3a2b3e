"""`verify`: check records against their own hashes, and against running their scripts again."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import zip_longest
from pathlib import Path

from authoring.cases.case import Case
from authoring.cases.ledger import Ledger
from authoring.cases.parcels import Parcel, packed, records_in
from authoring.cases.records import RECORD_FILE
from authoring.cases.rerunning import mismatches
from authoring.cases.sharing import find_shared, folders_above, shared_names
from authoring.errors import AuthoringError, Problem, Report
from authoring.files import shown
from authoring.json_places import Place, line_of, spelled
from authoring.sandbox.choosing import available_sandbox, chosen_sandbox
from authoring.sandbox.tasks import Executors, batched
from authoring.spec.workspace import Workspace

_BATCH = 5
_FOREIGN = "fm-author did not write this record, so its digest cannot be recomputed and its prose is unchecked"


@dataclass
class VerifyReport(Report):
    """Paths of records."""

    passed: list[str] = field(default_factory=list)
    failed: list[str] = field(default_factory=list)


@dataclass
class _Finding:
    path: str
    problems: list[Problem]
    id: str = ""
    case: str = ""
    """The family and the variant. Copies and editions of one case may share an id."""
    shared: Mapping[str, str] = field(default_factory=dict)


def verify_paths(paths: Sequence[Path], root: Path, executors: Executors, *, sandbox: bool = True) -> VerifyReport:
    """Verify records and folders, by default the workspace's own cases, which need no sandbox unless harvested."""
    workspace = Workspace(root.absolute())
    with workspace.locked(executors.progress.say) if workspace.mechanisms.is_dir() else nullcontext():
        given = [path if path.exists() or not (root / path).exists() else root / path for path in paths]
        found = {record: None for path in given or [workspace.generated] for record in records_in(path.absolute())}
        findings = sorted(_findings(list(found), workspace, executors, sandbox), key=lambda finding: finding.path)
        report = VerifyReport([] if paths else _ledger_problems(workspace))
    _note_duplicate_ids(findings)
    for finding in findings:
        report.problems += finding.problems
        (report.failed if any(each.is_error for each in finding.problems) else report.passed).append(finding.path)
    return report


def _ledger_problems(workspace: Workspace) -> list[Problem]:
    try:
        Ledger(workspace)
    except AuthoringError as error:
        return list(error.problems)
    return []


def _findings(paths: list[Path], workspace: Workspace, executors: Executors, sandbox: bool) -> list[_Finding]:
    generated = workspace.generated.resolve()
    foreign = {path for path in paths if not path.resolve().is_relative_to(generated)}
    if foreign and not executors.scheduler:
        chosen_sandbox(sandbox)  # refuses now, rather than midway
    findings = []

    def parcels() -> Iterator[Parcel]:
        for path in paths:
            try:
                yield packed(path, is_own=path not in foreign)
            except AuthoringError as error:
                findings.append(_Finding(shown(path), list(error.problems)))
                executors.progress.advance()

    executors.progress.start("Verifying", len(paths))
    for batch, results in executors.map(partial(_verify_batch, sandbox), batched(parcels(), _BATCH)):
        if isinstance(results, AuthoringError):
            raise results
        for parcel, finding in zip(batch, results):
            finding.problems += _check_shared_files(finding.shared, parcel)
            findings.append(finding)
        executors.progress.advance(len(batch))
    return findings


def _note_duplicate_ids(findings: list[_Finding]) -> None:
    holders: dict[str, _Finding] = {}
    for finding in findings:
        if finding.id and (first := holders.setdefault(finding.id, finding)).case != finding.case:
            message = f"duplicate id {finding.id}: {first.path} has it too"
            finding.problems.append(Problem(message, finding.path, kind="failure"))


def _check_shared_files(names: Mapping[str, str], parcel: Parcel) -> Iterator[Problem]:
    """A record may travel without them, but then it cannot be scored."""
    for name, held in names.items():
        try:
            find_shared(name, held, folders_above(Path(parcel.path)), parcel.path)
        except AuthoringError as error:
            [problem] = error.problems
            is_alone = problem.path == parcel.path and not parcel.is_own
            yield replace(problem, kind="warning" if is_alone else "failure")


def _failure(parcel: Parcel, place: Place, message: str) -> Problem:
    return Problem(f"{spelled(place)}: {message}", parcel.path, line_of(place, parcel.text), "failure")


def _verify_batch(sandbox: bool, parcels: list[Parcel]) -> list[_Finding]:
    return [_verify(parcel, sandbox) for parcel in parcels]


def _verify(parcel: Parcel, sandbox: bool) -> _Finding:
    try:
        case = Case.parse(parcel.text, parcel.path)
        is_trusted = parcel.is_own and not case.is_foreign
    except AuthoringError as error:
        return _Finding(parcel.path, list(error.problems))
    kind = available_sandbox() if is_trusted and sandbox else chosen_sandbox(sandbox)
    try:
        problems = [_failure(parcel, place, message) for place, message in mismatches(case, kind)]
    except AuthoringError as error:
        problems = [Problem(f"was not verified: {error}", parcel.path, kind="failure")]
    problems += _check_scripts_beside(case, parcel)
    if not case.is_ours:
        problems.append(Problem(_FOREIGN, parcel.path, kind="notice"))
    return _Finding(parcel.path, problems, case.id, f"{case.family} {case.variant}", shared_names(case.record))


def _check_scripts_beside(case: Case, parcel: Parcel) -> Iterator[Problem]:
    folder, name = os.path.split(parcel.path)
    if not parcel.scripts and not (parcel.is_own and name == RECORD_FILE):
        return  # a record may travel alone
    for stage, implementation in case.record["implementations"].items():
        path = os.path.join(folder, f"{stage}.py")
        found, wanted = parcel.scripts.get(stage), implementation["source"].encode()
        if found is None:
            yield Problem("is missing", path, kind="failure")
        elif found != wanted:
            message = f"differs from implementations.{stage}.source in the record"
            if found.replace(b"\r\n", b"\n") == wanted:
                message += "; only its CRLF line endings differ, so mark generated/ as `-text` in .gitattributes"
            lines = zip_longest(found.split(b"\n"), wanted.split(b"\n"))
            yield Problem(message, path, next(n for n, (a, b) in enumerate(lines, 1) if a != b), "failure")
