"""`emit`: bring generated/ up to date."""

import datetime
import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from authoring.cases.ledger import Ledger, id_order
from authoring.cases.stamps import Stamps
from authoring.cases.store import (
    BuiltCase,
    families_on_disk,
    move_to_group,
    remove_family,
    remove_unused_shared,
    save_cases,
)
from authoring.errors import AuthoringError, Problem, Report, bad_input
from authoring.sandbox.choosing import chosen_sandbox
from authoring.sandbox.jobs import expect_jobs, run_job
from authoring.sandbox.tasks import Executors
from authoring.spec.groups.store import Groups
from authoring.spec.mechanism import Mechanism
from authoring.spec.workspace import FIXTURES_FILE, Workspace, is_name

if TYPE_CHECKING:
    from authoring.mining.fixtures.format import Fixtures

_BUILD = "authoring.cases.building:build_cases"
_Task = tuple[Mechanism, "Fixtures", dict[str, list[str]]]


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
        if due := emission.due(workspace.select(names)):
            emission.emit(due, generated_at)
        if not names:
            emission.remove_cases_of_absent_mechanisms()
        emission.settle_groups()
        if due or emission.report.removed:
            remove_unused_shared(workspace.generated, emission.projects)
        return emission.finished_report()


def _timestamp() -> str:
    epoch = os.environ.get("SOURCE_DATE_EPOCH")
    try:
        moment = (
            datetime.datetime.fromtimestamp(int(epoch), datetime.UTC) if epoch else datetime.datetime.now(datetime.UTC)
        )
    except (ValueError, OverflowError, OSError):
        raise bad_input(f"SOURCE_DATE_EPOCH is `{epoch}`; it must be whole seconds since 1970") from None
    return moment.isoformat(timespec="microseconds")


def _build(seed: int, generated_at: str, task: _Task) -> list[BuiltCase | Problem]:
    results: list[BuiltCase | Problem] = run_job(_BUILD, *task, seed, generated_at, confined=task[0].is_foreign)
    return results


class _Emission:
    def __init__(self, workspace: Workspace, request: Request, executors: Executors) -> None:
        self.workspace, self.request, self.executors = workspace, request, executors
        self.ledger, self.groups = Ledger(workspace), Groups(workspace)
        self.stamps = Stamps(workspace, self.ledger, self.groups, {"seed": request.seed, "drafts": request.drafts})
        self.report = EmitReport()
        self.projects: set[str] = set()
        """The shared files of the projects whose cases were built."""

    def due(self, names: Sequence[str]) -> list[str]:
        """The mechanisms that need work. The cases of the others are reported as unchanged."""
        due = []
        for name in names:
            if ids := self.stamps.unchanged_ids(name):
                self.report.unchanged += ids
            else:
                due.append(name)
        return due

    def emit(self, names: list[str], generated_at: str) -> None:
        expect_jobs(_BUILD, min(len(names), self.executors.local_width))
        # Imported here: a run with nothing to do should not pay for the YAML parser and the validator.
        from authoring.cases.numbering import assign_ids
        from authoring.mining.fixtures.notes import fault_problems
        from authoring.mining.fixtures.updating import problems_of, with_current_fixtures
        from authoring.spec.loading import load_each

        workspace, request, executors, problems = self.workspace, self.request, self.executors, self.report.problems
        loaded, load_problems = load_each(workspace, names)
        problems += load_problems
        if not executors.scheduler:
            chosen_sandbox(any(mechanism.is_foreign for mechanism in loaded))  # refuses once, not for each
        mined = with_current_fixtures(workspace, loaded, request.drafts, request.frozen, executors, problems)
        mined = self.groups.assign(mined, self.ledger.faults_of)
        numbering = assign_ids(workspace, self.ledger, mined, request.drafts)
        problems += numbering.problems
        for family in numbering.former_families:
            self._remove(family)
        numbered = [mechanism for mechanism in mined if mechanism.name in numbering.ids]
        executors.progress.start("Emitting", len(numbered))
        build = partial(_build, request.seed, generated_at)
        for (mechanism, fixtures, _), results in executors.map(build, self._tasks(numbered, numbering.ids)):
            found = problems_of(mechanism, results) if isinstance(results, AuthoringError) else results
            of_faults = [each for each in fault_problems(mechanism, fixtures, request.drafts) if each.kind != "notice"]
            self._save(mechanism, [*of_faults, *found])
            executors.progress.advance()

    def _tasks(self, mechanisms: list[Mechanism], ids: dict[str, dict[str, list[str]]]) -> Iterator[_Task]:
        """Fixtures are read as each task starts, so that they are never all in memory."""
        from authoring.mining.fixtures.updating import saved_fixtures

        for mechanism in mechanisms:
            self.stamps.note(mechanism.name, FIXTURES_FILE)
            fixtures = saved_fixtures(self.workspace, mechanism)
            if fixtures and not fixtures.staleness(mechanism, self.request.drafts):
                yield mechanism, fixtures, ids[mechanism.name]
            else:
                message = f"{FIXTURES_FILE} changed during the run; run emit again"
                self.report.problems.append(Problem(message, mechanism.spec_path, kind="failure"))
                self.executors.progress.advance()

    def _save(self, mechanism: Mechanism, results: Sequence[BuiltCase | Problem]) -> None:
        name, report = mechanism.name, self.report
        cases = [each for each in results if isinstance(each, BuiltCase)]
        problems = [each for each in results if isinstance(each, Problem)]
        if not mechanism.active_faults(self.request.drafts):
            advice = "its drafts need --drafts" if mechanism.faults else f"`fm-author suggest {name}` proposes some"
            problems.append(Problem(f"{name} has no finished faults; {advice}", mechanism.spec_path, kind="notice"))
        ids_by_change = {"new": report.new, "changed": report.changed, "unchanged": report.unchanged}
        changes = save_cases(self.workspace, name, cases)
        for case_id, change in changes.items():
            ids_by_change[change].append(case_id)
        current = {f"{name}/{fault.name}" for fault in mechanism.faults}
        for family in families_on_disk(self.workspace, name):
            if family not in current:
                self._remove(family)
        self._tidy(name, {each.checks.name for each in cases})
        projects = {each.project.name for each in cases if each.project}
        self.projects |= projects
        if cases and mechanism.layout:
            is_carried = any(each.case.carries_files for each in cases)
            self.groups.note_carried(mechanism, mechanism.program.files if is_carried else ())
        report.problems += problems
        if cases and not any(problem.is_error for problem in problems):
            self.stamps.stamp(name, list(changes), projects)

    def remove_cases_of_absent_mechanisms(self) -> None:
        present = set(self.workspace.names())
        for folder in sorted(self.workspace.generated.glob("*/")):
            if is_name(folder.name) and folder.name not in present:
                for family in families_on_disk(self.workspace, folder.name):
                    self._remove(family)
                self._tidy(folder.name)

    def settle_groups(self) -> None:
        """What scripts carry is known only now, and may tie a mechanism to others, named in this run or not."""
        for name, group in self.groups.settle().items():
            moved = set(move_to_group(self.workspace, name, group))
            self.report.unchanged = [each for each in self.report.unchanged if each not in moved]
            self.report.changed += moved.difference(self.report.new)

    def _tidy(self, name: str, in_use: Collection[str] = ()) -> None:
        remove_unused_shared(self.workspace.generated / name, in_use)
        with suppress(OSError):  # it stays if anything is in it
            (self.workspace.generated / name).rmdir()

    def _remove(self, family: str) -> None:
        self.report.removed += remove_family(self.workspace, family)

    def finished_report(self) -> EmitReport:
        report = self.report
        renamed = set(report.new) & set(report.removed)  # their ids left one folder for another
        return EmitReport(
            problems=sorted(report.problems, key=lambda problem: problem.path),
            new=sorted(set(report.new) - renamed, key=id_order),
            changed=sorted({*report.changed, *renamed}, key=id_order),
            unchanged=sorted(report.unchanged, key=id_order),
            removed=sorted(set(report.removed) - renamed, key=id_order),
        )
