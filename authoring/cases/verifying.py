"""`verify`: check records against their own hashes, and against running their scripts again."""

import os
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path

from authoring import limits
from authoring.cases.records import RECORD_FILE, Record, checked_record, is_ours
from authoring.cases.rerunning import mismatches
from authoring.errors import AuthoringError, Problem, Report, bad_input
from authoring.files import parse_json, read_text, shown
from authoring.running.programs import available_sandbox, chosen_sandbox
from authoring.running.tasks import Executors, batched
from authoring.spec.mechanism import STAGES
from authoring.spec.workspace import Workspace

_BATCH = 5


@dataclass
class VerifyReport(Report):
    """Paths of records."""

    passed: list[str] = field(default_factory=list)
    failed: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Parcel:
    """A record and the scripts beside it, as a worker on another machine needs them."""

    path: str
    text: str
    scripts: dict[str, bytes]
    is_own: bool
    sandbox: bool


def verify_paths(paths: Sequence[Path], root: Path, executors: Executors, *, sandbox: bool = True) -> VerifyReport:
    """Verify records and folders, by default the workspace's own cases, which never need a sandbox."""
    workspace = Workspace(root.absolute())
    with workspace.locked(executors.progress.say) if workspace.mechanisms.is_dir() else nullcontext():
        paths = [path if path.exists() or not (root / path).exists() else root / path for path in paths]
        return _verify(paths or [workspace.generated], workspace.generated, executors, sandbox)


def _verify(paths: Sequence[Path], own: Path, executors: Executors, sandbox: bool) -> VerifyReport:
    report = VerifyReport()
    found = list(dict.fromkeys(record for path in paths for record in _records_in(path.absolute())))
    own = own.resolve()
    if not executors.scheduler and not all(path.resolve().is_relative_to(own) for path in found):
        chosen_sandbox(sandbox)

    def parcels() -> Iterator[_Parcel]:
        for path in found:
            try:
                text = read_text(path, limits.JSON_FILE_BYTES)
                yield _Parcel(shown(path), text, _scripts_beside(path), path.resolve().is_relative_to(own), sandbox)
            except AuthoringError as error:
                report.problems += error.problems
                report.failed.append(shown(path))

    executors.progress.start("Verifying", len(found))
    families: dict[str, tuple[str, str]] = {}
    for batch, results in executors.map(_verify_batch, batched(parcels(), _BATCH)):
        if isinstance(results, AuthoringError):
            raise results
        for parcel, (case_id, case, problems) in zip(batch, results):
            first_case, first_path = families.setdefault(case_id, (case, parcel.path))
            if case_id and first_case != case:
                problems.append(
                    Problem(f"duplicate id {case_id}: {first_path} has it too", parcel.path, kind="failure")
                )
            report.problems += problems
            (report.failed if any(each.is_error for each in problems) else report.passed).append(parcel.path)
        executors.progress.advance(len(batch))
    for results_in_order in (report.passed, report.failed):
        results_in_order.sort()
    report.problems.sort(key=lambda problem: problem.path)
    return report


def _records_in(path: Path) -> list[Path]:
    if not path.exists():
        raise bad_input("does not exist" + "; run `fm-author emit` first" * (path.name == "generated"), shown(path))
    if not path.is_dir():
        return [path]
    found = []
    for parent, children, names in os.walk(path):
        children[:] = sorted(child for child in children if not child.startswith("."))
        found += [file for name in sorted(names) if name.endswith(".json") and _is_record(file := Path(parent, name))]
        if RECORD_FILE not in names and os.path.basename(parent).startswith("case-0") and "broken.py" in names:
            found.append(Path(parent, RECORD_FILE))
    if not found:
        raise bad_input("holds no case records", shown(path))
    return found


def _is_record(path: Path) -> bool:
    if path.name == RECORD_FILE:
        return True
    with path.open("rb") as file:
        text = file.read(limits.JSON_FILE_BYTES).replace(b"\0", b"")  # so that a UTF-16 record is reported
    return b'"implementations"' in text and b'"verification"' in text


def _scripts_beside(path: Path) -> dict[str, bytes]:
    files = {stage: path.with_name(f"{stage}.py") for stage in STAGES if path.name == RECORD_FILE}
    return {stage: file.read_bytes() for stage, file in files.items() if file.is_file()}


def _verify_batch(parcels: list[_Parcel]) -> list[tuple[str, str, list[Problem]]]:
    results = []
    for parcel in parcels:
        try:
            record = checked_record(parse_json(parcel.text, parcel.path), parcel.path)
        except AuthoringError as error:
            results.append(("", "", list(error.problems)))
            continue
        kind = available_sandbox() if parcel.is_own and parcel.sandbox else chosen_sandbox(parcel.sandbox)
        problems = [
            Problem(f"{field}: {message}", parcel.path, _line_of(field, parcel.text), "failure")
            for field, message in mismatches(record, kind)
        ]
        problems += _check_scripts_beside(record, parcel)
        if not is_ours(record):
            message = (
                "fm-author did not write this record, so its digest cannot be recomputed and its prose is unchecked"
            )
            problems.append(Problem(message, parcel.path, kind="notice"))
        results.append((record["id"], f"{record['family']} {record['variant']}", problems))
    return results


def _line_of(field: str, text: str) -> int | None:
    at = text.rfind('"sha256":') - 1 if field == "sha256" else 0
    for key in field.partition("[")[0].split("."):
        at = text.find(f'"{key}":', max(at, 0))
    return text.count("\n", 0, at) + 1 if at >= 0 else None


def _check_scripts_beside(record: Record, parcel: _Parcel) -> Iterator[Problem]:
    for stage, implementation in record["implementations"].items() if parcel.scripts else ():
        path = os.path.join(os.path.dirname(parcel.path), f"{stage}.py")
        found, wanted = parcel.scripts.get(stage), implementation["source"].encode()
        if found is None:
            yield Problem("is missing", path, kind="failure")
        elif found != wanted:
            line = next(n for n, (a, b) in enumerate(zip_longest(found.split(b"\n"), wanted.split(b"\n")), 1) if a != b)
            endings = found.replace(b"\r\n", b"\n") == wanted
            cause = "; only its CRLF line endings differ, so mark generated/ as `-text` in .gitattributes" * endings
            yield Problem(f"differs from implementations.{stage}.source in the record{cause}", path, line, "failure")
