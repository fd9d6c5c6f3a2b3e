"""`mine-fixtures`: bring a workspace's fixtures up to date."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from authoring.errors import AuthoringError, Problem, bad_input
from authoring.files import shown, write_file
from authoring.mining.fixtures import Fixtures, read_fixtures
from authoring.running.jobs import run_job
from authoring.running.tasks import Executors
from authoring.spec.loading import load_each, load_mechanism
from authoring.spec.mechanism import Mechanism
from authoring.spec.workspace import FIXTURES_FILE, IMPORTED_FILE, MODEL_FILE, SPEC_FILE, Workspace


@dataclass(frozen=True)
class Request:
    seed: int = 1
    budget: int | None = None
    """None keeps the budget of the saved fixtures."""
    drafts: bool = False
    force: bool = False
    afresh: bool = False


@dataclass(frozen=True)
class Mined:
    mechanism: Mechanism
    fixtures: Fixtures
    was_current: bool


def saved_fixtures(workspace: Workspace, mechanism: Mechanism) -> Fixtures | None:
    return read_fixtures(workspace.mechanisms / mechanism.name / FIXTURES_FILE)


def fault_problems(mechanism: Mechanism, fixtures: Fixtures, drafts: bool) -> list[Problem]:
    return [
        Problem(f"{mechanism.name}/{fault.name}: {section.problem}", mechanism.spec_path, fault.line, "failure")
        for fault in mechanism.active_faults(drafts)
        if (section := fixtures.of(fault)) and section.problem
    ]


def problems_of(mechanism: Mechanism, error: AuthoringError) -> list[Problem]:
    """A task's problems, each with a path that names the mechanism."""
    return [problem if problem.path else replace(problem, path=mechanism.model_path) for problem in error.problems]


def _mine(seed: int, drafts: bool, task: tuple[Mechanism, int]) -> Fixtures:
    mechanism, budget = task
    fixtures: Fixtures = run_job("authoring.mining.search:mine_mechanism", mechanism, seed, budget, drafts)
    return fixtures


def mine_and_save(
    workspace: Workspace,
    tasks: Sequence[tuple[Mechanism, int]],
    seed: int,
    drafts: bool,
    executors: Executors,
) -> Iterator[Mined | Problem]:
    """Mine each mechanism with its budget. The caller holds the lock."""
    if not tasks:
        return
    executors.progress.start("Mining", len(tasks))
    for (mechanism, _), result in executors.map(partial(_mine, seed, drafts), tasks):
        executors.progress.advance()
        if isinstance(result, AuthoringError):
            yield from problems_of(mechanism, result)
        else:
            write_file(workspace.mechanisms / mechanism.name / FIXTURES_FILE, result.text())
            yield Mined(mechanism, result, False)


def mine_workspace(
    workspace: Workspace, names: Sequence[str], request: Request, executors: Executors
) -> Iterator[Mined | Problem]:
    if request.budget is not None and request.budget < 1:
        raise bad_input(f"budget is {request.budget}; it must be at least 1")
    with workspace.locked(executors.progress.say):
        mechanisms, problems = load_each(workspace, workspace.select(names))
        yield from problems
        if request.afresh:
            mechanisms = [_without_imported_checks(workspace, each) for each in mechanisms]
        for result in _mine_what_is_due(workspace, mechanisms, request, executors):
            if request.afresh and isinstance(result, Mined) and result.fixtures.is_complete:
                # Only now, so that a search that fails or is stopped loses nothing.
                (workspace.mechanisms / result.mechanism.name / IMPORTED_FILE).unlink(missing_ok=True)
            yield result


def _without_imported_checks(workspace: Workspace, mechanism: Mechanism) -> Mechanism:
    """The mechanism as it loads from a copy of its folder that lacks imported.json."""
    if not any(fault.published for fault in mechanism.faults):
        return mechanism
    with TemporaryDirectory() as root:
        copy = Workspace(Path(root))
        (copy.mechanisms / mechanism.name).mkdir(parents=True)
        for file in (SPEC_FILE, MODEL_FILE):
            shutil.copyfile(workspace.mechanisms / mechanism.name / file, copy.mechanisms / mechanism.name / file)
        fingerprints = [fault.fingerprint for fault in load_mechanism(copy, mechanism.name).faults]
    faults = (replace(fault, published=None, fingerprint=new) for fault, new in zip(mechanism.faults, fingerprints))
    return replace(mechanism, faults=tuple(faults))


def _mine_what_is_due(
    workspace: Workspace, mechanisms: Sequence[Mechanism], request: Request, executors: Executors
) -> Iterator[Mined | Problem]:
    tasks = []
    for mechanism in mechanisms:
        try:
            saved = saved_fixtures(workspace, mechanism)
        except AuthoringError as error:
            saved = None
            if not request.force:
                yield from error.problems
                continue
        if saved and _is_current(saved, mechanism, request):
            yield Mined(mechanism, saved, True)
        else:
            tasks.append((mechanism, request.budget or (saved.budget if saved else 1)))
    yield from mine_and_save(workspace, tasks, request.seed, request.drafts, executors)


def _is_current(saved: Fixtures, mechanism: Mechanism, request: Request) -> bool:
    return (
        not (request.force or request.afresh or saved.staleness(mechanism, request.drafts))
        and (saved.seed, saved.budget) == (request.seed, request.budget or saved.budget)
        and set(saved.faults) <= {fault.name for fault in mechanism.faults}
    )


def with_current_fixtures(
    workspace: Workspace,
    mechanisms: Sequence[Mechanism],
    drafts: bool,
    frozen: bool,
    executors: Executors,
    problems: list[Problem],
) -> list[Mechanism]:
    """Mine what is missing or stale, or refuse if `frozen`. Returns the mechanisms that are then current."""
    current, tasks = set(), []
    for mechanism in mechanisms:
        try:
            saved = saved_fixtures(workspace, mechanism)
        except AuthoringError as error:
            problems += error.problems
            continue
        reason = saved.staleness(mechanism, drafts) if saved else ""
        state = f"stale ({reason})" if saved else "missing"
        if saved and not reason:
            current.add(mechanism.name)
        elif frozen:
            path = shown(workspace.mechanisms / mechanism.name / FIXTURES_FILE)
            problems.append(
                Problem(f"is {state}, and --frozen forbids mining; run mine-fixtures", path, kind="failure")
            )
        else:
            executors.progress.say(f"{mechanism.name}: fixtures are {state}; mining them with seed 1.")
            tasks.append((mechanism, saved.budget if saved else 1))
    for result in mine_and_save(workspace, tasks, 1, drafts, executors):
        if isinstance(result, Problem):
            problems.append(result)
        else:
            current.add(result.mechanism.name)
    return [mechanism for mechanism in mechanisms if mechanism.name in current]
