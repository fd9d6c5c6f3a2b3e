"""The public functions. Import them from `authoring`."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from authoring.cases import emitting
from authoring.cases.emitting import EmitReport
from authoring.cases.records import checked_record
from authoring.cases.store import find_record
from authoring.cases.verifying import VerifyReport, verify_paths
from authoring.errors import AuthoringError, Problem, Report
from authoring.mining import updating
from authoring.running.tasks import Executors
from authoring.scoring.judging import Score, harness_of, judge, read_case
from authoring.spec.loading import load_mechanism
from authoring.spec.mechanism import Mechanism
from authoring.spec.workspace import Workspace
from authoring.version import __version__

__all__ = ["AuthoringError", "EmitReport", "Mechanism", "Problem", "Score", "VerifyReport", "__version__"]

AnyPath = str | os.PathLike[str]


@dataclass
class MineReport(Report):
    """Names of mechanisms."""

    mined: list[str] = field(default_factory=list)
    up_to_date: list[str] = field(default_factory=list)


def load(name: str, *, root: AnyPath = ".") -> Mechanism:
    """Read and validate a mechanism without running its code."""
    workspace = Workspace.at(root)
    return load_mechanism(workspace, *workspace.select([name]))


def mine(
    names: str | Sequence[str] = (),
    *,
    root: AnyPath = ".",
    seed: int = 1,
    budget: int | None = None,
    drafts: bool = False,
    force: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> MineReport:
    """Bring fixtures.json up to date for the named mechanisms, or for all."""
    report, request = MineReport(), updating.Request(seed, budget, drafts, force)
    for result in updating.mine_workspace(Workspace.at(root), _listed(names), request, Executors(jobs, scheduler)):
        if isinstance(result, Problem):
            report.problems.append(result)
        else:
            (report.up_to_date if result.was_current else report.mined).append(result.mechanism.name)
            report.problems += updating.fault_problems(result.mechanism, result.fixtures, drafts)
    report.mined.sort()
    return report


def emit(
    names: str | Sequence[str] = (),
    *,
    root: AnyPath = ".",
    seed: int = 1,
    drafts: bool = False,
    frozen: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> EmitReport:
    """Write the cases of the named mechanisms, or of all, to generated/."""
    request = emitting.Request(seed, drafts, frozen)
    return emitting.emit_workspace(Workspace.at(root), _listed(names), request, Executors(jobs, scheduler))


def verify(
    paths: AnyPath | Sequence[AnyPath] = (),
    *,
    root: AnyPath = ".",
    sandbox: bool = True,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> VerifyReport:
    """Verify records or folders of them, by default generated/."""
    return verify_paths([*map(Path, _listed(paths))], Path(root), Executors(jobs, scheduler), sandbox=sandbox)


def score(case: AnyPath | Mapping[str, Any], source: str, *, root: AnyPath = ".", sandbox: bool = True) -> Score:
    """Grade a repair. `case` is an id, the path of a full record, or the record itself. Threads may share this."""
    if isinstance(case, Mapping):
        harness = harness_of(checked_record(dict(case), "the record"), "the record")
    else:
        _, harness = read_case(find_record(case, root))
    return judge(harness, source, sandbox=sandbox)


def _listed(items: Any) -> list[Any]:
    return [items] if isinstance(items, str | os.PathLike) else list(items)
