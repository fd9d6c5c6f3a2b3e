"""`check`: everything that a reviewer would ask, in one run."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from authoring.cases.ledger import Ledger
from authoring.cases.strength import percent, strengths, survivors
from authoring.commands.check.prose import proofread
from authoring.errors import AuthoringError, Kind, Problem
from authoring.files import shown
from authoring.mining.fixtures.format import Fixtures
from authoring.mining.fixtures.notes import fault_problems, note_problem
from authoring.mining.fixtures.updating import problems_of, saved_fixtures
from authoring.sandbox.jobs import run_job
from authoring.sandbox.tasks import Executors
from authoring.spec.loading import load_mechanism
from authoring.spec.mechanism import Mechanism
from authoring.spec.workspace import FIXTURES_FILE, Workspace

_Task = tuple[Mechanism, Fixtures | None]

_LOWEST_GOOD_SCORE = 90
_SURVIVORS_SHOWN = 5


def check_workspace(workspace: Workspace, names: Sequence[str], executors: Executors) -> list[Problem]:
    problems: list[Problem] = []
    families: dict[str, str] = {}
    try:
        Ledger(workspace)
    except AuthoringError as error:
        problems += error.problems

    def tasks() -> Iterator[_Task]:
        for name in names:
            try:
                mechanism = load_mechanism(workspace, name)
            except AuthoringError as error:
                problems.extend(error.problems)
                executors.progress.advance()
                continue
            problems.extend([*mechanism.warnings, *proofread(mechanism), *_family_clashes(mechanism, families)])
            try:
                fixtures = saved_fixtures(workspace, mechanism)
                problems.extend(_fixture_findings(workspace, mechanism, fixtures))
            except AuthoringError as error:
                fixtures = None
                problems.extend(error.problems)
            yield mechanism, fixtures

    names = workspace.select(names)
    executors.progress.start("Checking", len(names))
    for (mechanism, _), result in executors.map(_survey, tasks()):
        problems += problems_of(mechanism, result) if isinstance(result, AuthoringError) else result
        executors.progress.advance()
    return sorted(dict.fromkeys(problems), key=lambda problem: (problem.path, problem.line or 0))


def _survey(task: _Task) -> list[Problem]:
    mechanism, fixtures = task
    inputs = _saved_inputs(mechanism, fixtures)
    found, notes = run_job("authoring.commands.check.survey:survey", mechanism, inputs, confined=mechanism.is_foreign)
    problems: list[Problem] = found
    # An input that the reference trips on is no check, but it shows that the domain is stated too loosely.
    notes = [note._replace(kind="warning") for note in notes]
    if fixtures and not fixtures.staleness(mechanism, drafts=False):
        return problems + fault_problems(mechanism, replace(fixtures, notes=[*fixtures.notes, *notes]), drafts=False)
    return problems + [note_problem(mechanism, note) for note in notes]


def _saved_inputs(mechanism: Mechanism, fixtures: Fixtures | None) -> list[Any]:
    if not fixtures or fixtures.fingerprint != mechanism.fingerprint:
        return []
    of_faults = [fixture.args for section in fixtures.faults.values() for fixture in section.inputs]
    return [row["args"] for row in fixtures.hidden] + of_faults


def _family_clashes(mechanism: Mechanism, families: dict[str, str]) -> Iterator[Problem]:
    for fault in mechanism.faults:
        name = f"{mechanism.name}/{fault.name}"
        if (owner := families.setdefault(fault.family, name)) != name:
            yield Problem(f"the family `{fault.family}` is also that of {owner}", mechanism.spec_path, fault.line)


def _fixture_findings(workspace: Workspace, mechanism: Mechanism, fixtures: Fixtures | None) -> Iterator[Problem]:
    if not fixtures or (reason := fixtures.staleness(mechanism, drafts=False)):
        state = f"is stale ({reason})" if fixtures else "is missing"
        path = shown(workspace.mechanisms / mechanism.name / FIXTURES_FILE)
        yield Problem(f"{state}; run `fm-author mine-fixtures {mechanism.name}`", path, 1, "warning")
        return
    if not fixtures.mutants:
        message = "the reference has no distinguishable mutants, so nothing shows how strong the checks are"
        yield Problem(message, mechanism.model_path, mechanism.model_lines["reference"], "notice")
    found = strengths(mechanism, fixtures, 1, drafts=False)
    if not (missed := survivors(mechanism, fixtures, found)):
        return
    lowest = min(score for each in found for score in percent(each.killed, len(fixtures.mutants)))
    kind: Kind = "warning" if lowest < _LOWEST_GOOD_SCORE else "notice"
    message = (
        f"{len(missed)} of {len(fixtures.mutants)} mutants survive the visible checks of some variant, and the lowest "
        f"mutation score is {lowest:g}%; more `checks:` would raise it, and `mine-fixtures --survivors` shows them"
    )
    yield Problem(message, mechanism.spec_path, mechanism.spec_lines.get(("checks",), 1), kind)
    for survivor in missed[:_SURVIVORS_SHOWN] if kind == "warning" else ():
        diff = "".join(f"\n    {line}" for line in survivor["diff"])
        message = f"this mutant survives in {survivor['where']}:{diff}"
        yield Problem(message, mechanism.model_path, survivor["line"], "notice")
