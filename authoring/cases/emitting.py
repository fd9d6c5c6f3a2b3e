"""`emit`: bring generated/ up to date."""

import datetime
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from authoring.cases.ledger import Ledger
from authoring.cases.stamps import Stamps
from authoring.cases.store import BuiltCase, families_on_disk, remove_family, save_case
from authoring.errors import AuthoringError, Problem, Report, bad_input
from authoring.running.jobs import run_job
from authoring.running.tasks import Executors
from authoring.spec.mechanism import Mechanism
from authoring.spec.workspace import Workspace


@dataclass
class EmitReport(Report):
    """Case ids by what happened to them."""

    new: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Request:
    seed: int = 1
    drafts: bool = False
    frozen: bool = False


def emit_workspace(workspace: Workspace, names: Sequence[str], request: Request, executors: Executors) -> EmitReport:
    generated_at = _timestamp()
    with workspace.locked(executors.progress.say):
        emission = _Emission(workspace, request, executors)
        due = []
        for name in workspace.select(names):
            ids = emission.stamps.unchanged_ids(name, emission.ledger)
            emission.report.unchanged += ids or ()
            due += [name] * (ids is None)
        if due:
            emission.emit(due, generated_at)
        present = set(workspace.names())
        for family in families_on_disk(workspace) if not names else ():
            if family.partition("/")[0] not in present:
                emission.remove(family)
    for ids in (emission.report.new, emission.report.changed, emission.report.unchanged):
        ids.sort()
    return emission.report


def _timestamp() -> str:
    epoch = os.environ.get("SOURCE_DATE_EPOCH")
    try:
        moment = (
            datetime.datetime.fromtimestamp(int(epoch), datetime.UTC) if epoch else datetime.datetime.now(datetime.UTC)
        )
    except (ValueError, OverflowError, OSError):
        raise bad_input(f"SOURCE_DATE_EPOCH is `{epoch}`; it must be whole seconds since 1970") from None
    return moment.isoformat(timespec="microseconds")


def _build(seed: int, generated_at: str, task: tuple[Any, ...]) -> list[BuiltCase | Problem]:
    results: list[BuiltCase | Problem] = run_job("authoring.cases.building:build_cases", *task, seed, generated_at)
    return results


class _Emission:
    def __init__(self, workspace: Workspace, request: Request, executors: Executors) -> None:
        self.workspace, self.request, self.executors = workspace, request, executors
        self.ledger = Ledger(workspace)
        self.stamps = Stamps(workspace, {"seed": request.seed, "drafts": request.drafts})
        self.report = EmitReport()

    def remove(self, family: str) -> None:
        self.report.removed += remove_family(self.workspace, family)

    def emit(self, names: list[str], generated_at: str) -> None:
        # Imported here: a run with nothing to do should not pay for the YAML parser and the validator.
        from authoring.mining.updating import (
            fault_problems,
            problems_of,
            saved_fixtures,
            with_current_fixtures,
        )
        from authoring.spec.loading import load_each, load_settings

        workspace, request, problems = self.workspace, self.request, self.report.problems
        mechanisms, load_problems = load_each(workspace, names)
        problems += load_problems
        mechanisms = with_current_fixtures(
            workspace, mechanisms, request.drafts, request.frozen, self.executors, problems
        )
        ids = self._assign_ids(mechanisms, load_settings(workspace))
        # Fixtures are read as each task starts, so that they are never all in memory.
        tasks = ((each, saved_fixtures(workspace, each), ids[each.name]) for each in mechanisms)
        self.executors.progress.start("Emitting", len(mechanisms))
        for (mechanism, fixtures, _), results in self.executors.map(partial(_build, request.seed, generated_at), tasks):
            assert fixtures
            found = problems_of(mechanism, results) if isinstance(results, AuthoringError) else results
            self._save(mechanism, [*fault_problems(mechanism, fixtures, request.drafts), *found])
            self.executors.progress.advance()

    def _assign_ids(self, mechanisms: list[Mechanism], settings: Any) -> dict[str, dict[str, list[str]]]:
        """Ids are saved before any case bears them, so a crash cannot lead to their reuse."""
        moved = [self.ledger.follow_rename(each.name, fault) for each in mechanisms for fault in each.faults]
        ids = {
            each.name: {
                fault.name: self.ledger.ids_for(f"{each.name}/{fault.name}", settings)
                for fault in each.active_faults(self.request.drafts)
            }
            for each in mechanisms
        }
        for family in filter(None, moved):
            remove_family(self.workspace, family)
        self.ledger.save()
        return ids

    def _save(self, mechanism: Mechanism, results: Sequence[BuiltCase | Problem]) -> None:
        name, cases = mechanism.name, [each for each in results if isinstance(each, BuiltCase)]
        problems = [each for each in results if isinstance(each, Problem)]
        if not mechanism.active_faults(self.request.drafts):
            advice = "its drafts need --drafts" if mechanism.faults else f"`fm-author suggest {name}` proposes some"
            problems.append(Problem(f"{name} has no finished faults; {advice}", mechanism.spec_path, kind="notice"))
        for case in cases:
            getattr(self.report, save_case(self.workspace, case)).append(case.id)
        for family in set(families_on_disk(self.workspace, name)) - {
            f"{name}/{each.name}" for each in mechanism.faults
        }:
            self.remove(family)
        self.report.problems += problems
        if cases and not any(problem.is_error for problem in problems):
            self.stamps.stamp(name, self.ledger, [case.id for case in cases])
