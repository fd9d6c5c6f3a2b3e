"""Yield and skips, by the source that was harvested."""

from collections import defaultdict
from collections.abc import Sequence

from authoring.publishing.report.figures import MechanismFigures, Skips, SourceFigures, share
from authoring.spec.harvest_log import SourceLog, source_logs
from authoring.spec.workspace import Workspace


def source_figures(workspace: Workspace, mechanisms: Sequence[MechanismFigures], is_whole: bool) -> list[SourceFigures]:
    """Unless the report `is_whole`, only the sources of these mechanisms."""
    cases, logs = {each.name: each.cases for each in mechanisms}, source_logs(workspace)
    found = [_logged(log, cases) for log in logs if is_whole or not cases.keys().isdisjoint(log.mechanisms)]
    logged = {name for log in logs for name in log.mechanisms}
    unlogged = defaultdict(list)
    for each in mechanisms:
        if each.harvested_from and each.name not in logged:
            unlogged[each.harvested_from].append(each.cases)
    found += [SourceFigures(source, len(each), None, None, sum(each), []) for source, each in unlogged.items()]
    return sorted(found, key=lambda each: (-each.harvested - (each.skipped or 0), each.source))


def _logged(log: SourceLog, cases: dict[str, int]) -> SourceFigures:
    causes: dict[str, Skips] = {}
    for skip in log.skipped:
        causes.setdefault(skip.cause, Skips(skip.cause, skip.advice, {})).origins[skip.origin] = skip.detail
    harvested, skipped = len(log.mechanisms), len(log.skipped)
    return SourceFigures(
        source=log.source,
        harvested=harvested,
        skipped=skipped,
        share=share(harvested, harvested + skipped),
        cases=sum(cases.get(name, 0) for name in log.mechanisms),
        skips=sorted(causes.values(), key=lambda each: (-len(each.origins), each.cause)),
    )
