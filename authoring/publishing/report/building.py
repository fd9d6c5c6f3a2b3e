"""Gather a workspace's figures. One mechanism's trouble costs only its own."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from authoring.cases.ledger import Ledger
from authoring.errors import AuthoringError, Problem
from authoring.mining.fixtures.updating import saved_fixtures
from authoring.publishing.report import weaknesses
from authoring.publishing.report.difficulty import model_figures
from authoring.publishing.report.figures import MechanismFigures, Weakness, WorkspaceReport
from authoring.publishing.report.measuring import Stored, measured
from authoring.publishing.report.sources import source_figures
from authoring.publishing.templating import counted
from authoring.sandbox.tasks import Executors
from authoring.spec.loading import load_mechanism, load_settings
from authoring.spec.workspace import Workspace


def build_report(workspace: Workspace, names: Sequence[str], executors: Executors) -> WorkspaceReport:
    report = WorkspaceReport()
    with workspace.locked(executors.progress.say):
        mechanisms = _measure_each(workspace, workspace.select(names), executors, report.problems)
        try:
            report.models = model_figures(workspace, mechanisms, executors.progress, report.problems)
        except AuthoringError as error:
            report.problems += error.problems
        report.sources = source_figures(workspace, mechanisms, is_whole=not names)
    for mechanism in mechanisms:
        mechanism.weaknesses.sort(key=_rank)
        mechanism.faults.sort(key=lambda each: min(each.mutation_scores, default=0))
    report.mechanisms = sorted(mechanisms, key=_strength)
    faults = [fault for mechanism in mechanisms for fault in mechanism.faults]
    report.makers = dict(Counter(sorted(fault.maker for fault in faults)).most_common())
    report.changes = dict(Counter(sorted(fault.change for fault in faults)).most_common())
    report.totals = {
        "mechanisms": len(mechanisms),
        "faults": len(faults),
        "cases": sum(each.cases for each in mechanisms),
        "checks": sum(each.checks for each in mechanisms),
        "weak_mechanisms": sum(1 for each in mechanisms if each.needs_mending),
    }
    if waiting := [each.name for each in report.mechanisms if each.faults and not each.cases]:
        message = f"no cases yet for {counted(len(waiting), 'mechanism')}, such as {waiting[0]}; run `fm-author emit`"
        report.problems.append(Problem(message, kind="notice"))
    return report


def _measure_each(
    workspace: Workspace, names: Sequence[str], executors: Executors, problems: list[Problem]
) -> list[MechanismFigures]:
    load_settings(workspace)  # a fault here is reported once, not for each mechanism
    ledger, results = Ledger(workspace), dict[str, MechanismFigures | AuthoringError]()

    def loaded() -> Iterator[Stored]:
        for name in names:
            try:
                mechanism = load_mechanism(workspace, name)
                yield Stored(mechanism, saved_fixtures(workspace, mechanism), ledger.faults_of(name))
            except AuthoringError as error:
                results[name] = error
                executors.progress.advance()

    executors.progress.start("Measuring", len(names))
    for stored, result in executors.map(partial(measured, workspace), loaded()):
        results[stored.mechanism.name] = result
        executors.progress.advance()
    figures = []
    for name in names:
        if isinstance(result := results[name], AuthoringError):
            problems += result.problems
            result = MechanismFigures(name, weaknesses=[weaknesses.of_error(name, result)])
        figures.append(result)
    return figures


def _rank(weakness: Weakness) -> tuple[bool, float]:
    return weakness.is_minor, weakness.level


def _strength(mechanism: MechanismFigures) -> tuple[list[tuple[bool, float]], str]:
    """By its worst weakness, then its next."""
    return [*map(_rank, mechanism.weaknesses), (True, 1)], mechanism.name
