"""`list` and `show`: what a workspace holds."""

from pathlib import Path
from typing import Any

from authoring.cases.case import Case
from authoring.cases.ledger import Ledger
from authoring.cases.records import RECORD_FILE
from authoring.errors import AuthoringError, Problem
from authoring.mining.fixtures.updating import saved_fixtures
from authoring.source.diffs import diff_lines
from authoring.spec.loading import load_each
from authoring.spec.mechanism import Mechanism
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
    case = Case.read(path)
    runs = [stage.verification.observations for stage in case.stages.values()]
    checks = [
        {
            **check._asdict(),
            "stages": {name: {"actual": each.actual, "passed": each.passed} for name, each in zip(case.stages, seen)},
        }
        for check, *seen in zip(case.checks, *runs)
    ]
    diffs = {name: diff_lines(case.broken.code, stage.code) for name, stage in case.stages.items() if name != "broken"}
    fields = {key: case.record[key] for key in (*_PROSE, *_FACTS) if key in case.record}
    return fields | {"path": case.path, "diffs": diffs, "checks": checks}
