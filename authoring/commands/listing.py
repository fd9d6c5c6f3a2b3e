"""`list` and `show`: what a workspace holds."""

from pathlib import Path
from typing import Any

from authoring.cases.ledger import Ledger
from authoring.cases.records import RECORD_FILE, read_record
from authoring.cases.script_parts import read_table
from authoring.cases.stage_code import stage_code
from authoring.errors import AuthoringError, Problem, bad_input
from authoring.files import shown
from authoring.mining.fixtures.updating import saved_fixtures
from authoring.source.text import SourceError, diff_lines
from authoring.spec.loading import load_each
from authoring.spec.mechanism import STAGES, Mechanism
from authoring.spec.workspace import Workspace

_PROSE = ("id", "title", "category", "contract", "abstract", "root_cause", "failed_approach", "repair")
_FACTS = ("mutation", "difficulty", "convention")


def list_mechanisms(workspace: Workspace, names: list[str]) -> tuple[list[dict[str, Any]], list[Problem]]:
    mechanisms, problems = load_each(workspace, workspace.select(names))
    ledger = Ledger(workspace)
    return [
        {
            "name": mechanism.name,
            "title": mechanism.title,
            "category": mechanism.category,
            "fixtures": _fixtures_state(workspace, mechanism),
            "faults": [
                {
                    "name": fault.name,
                    "title": fault.title,
                    "draft": fault.draft,
                    "ids": ledger.families.get(f"{mechanism.name}/{fault.name}", []),
                    "cases": len([*workspace.generated.glob(f"{mechanism.name}/{fault.name}/case-*/{RECORD_FILE}")]),
                }
                for fault in mechanism.faults
            ],
        }
        for mechanism in mechanisms
    ], problems


def _fixtures_state(workspace: Workspace, mechanism: Mechanism) -> str:
    try:
        fixtures = saved_fixtures(workspace, mechanism)
    except AuthoringError:
        return "damaged"
    return "missing" if not fixtures else "stale" if fixtures.staleness(mechanism, drafts=False) else "current"


def describe_case(path: Path) -> dict[str, Any]:
    record = read_record(path)
    stages = [stage for stage in STAGES if stage in record["implementations"]]
    try:
        code = {stage: stage_code(record["implementations"][stage]["source"]) for stage in stages}
        checks = [
            {
                **check._asdict(),
                "stages": {
                    stage: {key: seen[key] for key in ("actual", "passed")} for stage, seen in zip(stages, runs)
                },
            }
            for check, *runs in zip(
                read_table(record["implementations"]["broken"]["source"])[record["variant"] - 1],
                *(record["verification"][stage]["observations"] for stage in stages),
            )
        ]
    except (SourceError, KeyError, TypeError) as error:
        raise bad_input(f"is not a whole case record: {error}", shown(path)) from None
    diffs = {stage: diff_lines(code["broken"], code[stage]) for stage in stages[1:]}
    return {key: record[key] for key in (*_PROSE, *_FACTS) if key in record} | {
        "path": shown(path),
        "diffs": diffs,
        "checks": checks,
    }
