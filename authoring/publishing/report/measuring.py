"""One mechanism's figures, from its spec and its fixtures, so that no emit is needed first."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from authoring.cases.case import Case
from authoring.cases.describing import difficulty
from authoring.cases.harness import saved_answers
from authoring.cases.records import RECORD_FILE
from authoring.cases.store import case_folder
from authoring.cases.variants import plan_variants
from authoring.errors import AuthoringError
from authoring.mining.fixtures.format import Fixtures
from authoring.publishing.report import kinds, weaknesses
from authoring.publishing.report.figures import FaultFigures, MechanismFigures, share
from authoring.sandbox.jobs import run_job
from authoring.spec.groups.store import project_of
from authoring.spec.mechanism import Fault, Mechanism
from authoring.spec.workspace import Workspace
from authoring.values import to_json

_BRANCHES = "authoring.publishing.report.branches:reached_branches"


class Stored(NamedTuple):
    mechanism: Mechanism
    fixtures: Fixtures | None
    ids: Mapping[str, list[str]]
    """The ledger's, by fault."""


def measured(workspace: Workspace, stored: Stored) -> MechanismFigures:
    mechanism, fixtures, ids = stored
    figures = MechanismFigures(mechanism.name, mechanism.title)
    if mechanism.origin:
        figures.harvested_from = project_of(mechanism) or mechanism.category
    if not fixtures or fixtures.shared_staleness(mechanism):
        fixtures = None
    faults = []
    for fault in mechanism.faults:
        own = _fault_figures(workspace, mechanism, fault, fixtures, ids.get(fault.name, []))
        if own.cases or not fault.draft:
            faults.append(fault)
            figures.faults.append(own)
    figures.weaknesses += weaknesses.of_state(mechanism, faults, figures, fixtures)
    if not fixtures:
        return figures

    inputs = list({to_json(args): args for args in _inputs(mechanism, faults, fixtures)}.values())
    figures.checks, figures.mutants = len(inputs), _mutant_count(fixtures)
    figures.killed_share = share(figures.mutants - len(fixtures.undistinguished), figures.mutants)
    figures.weaknesses += weaknesses.of_mutants(mechanism, figures, fixtures)
    if inputs:
        count, missed = run_job(_BRANCHES, mechanism, inputs, confined=mechanism.is_foreign)
        figures.branches, figures.branch_share = count, share(count - len(missed), count)
        figures.weaknesses += weaknesses.of_branches(mechanism, count, missed)
    return figures


def _mutant_count(fixtures: Fixtures) -> int:
    """Of a large program's killed mutants only a sample is kept, but all were numbered."""
    rows = [*fixtures.mutants, *fixtures.undistinguished]
    return max([len(rows), *(row.get("number", 0) + 1 for row in rows)])


def _inputs(mechanism: Mechanism, faults: list[Fault], fixtures: Fixtures) -> Iterator[list[Any]]:
    for fault in faults:
        if (section := fixtures.of(fault)) and not section.problem:
            yield from (args for args, _ in saved_answers(mechanism, fixtures, fault, section))


def _fault_figures(
    workspace: Workspace, mechanism: Mechanism, fault: Fault, fixtures: Fixtures | None, ids: list[str]
) -> FaultFigures:
    family = f"{mechanism.name}/{fault.name}"
    records = {each: case_folder(workspace, family, variant) / RECORD_FILE for variant, each in enumerate(ids, 1)}
    records = {each: path for each, path in records.items() if path.exists()}
    seed, sizes = 1, difficulty(fault, fault.broken, mechanism.reference)
    with suppress(AuthoringError, StopIteration):  # `verify` speaks of a damaged record
        case = Case.read(next(iter(records.values())))
        seed, sizes = case.provenance.seed, {**sizes, **(case.difficulty or {})}
    scores = []
    if fixtures and fixtures.mutants and (section := fixtures.of(fault)) and not section.problem:
        scores = [each.kills.bit_count() / len(fixtures.mutants) for each in plan_variants(fault, section, seed)]
    return FaultFigures(
        name=fault.name,
        title=fault.title,
        cases=list(records),
        maker=kinds.maker(fault),
        change=kinds.change(mechanism.reference, fault),
        program_lines=sizes["program_lines"],
        repair_lines=sizes["repair_lines"],
        mutation_scores=scores,
    )
