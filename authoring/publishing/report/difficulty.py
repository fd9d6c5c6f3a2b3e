"""How hard each model found the cases, from the verdicts that `evaluate` keeps."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import fmean

from authoring.errors import AuthoringError, Problem, bad_input
from authoring.files import read_versioned, shown
from authoring.models.intervals import wilson
from authoring.publishing.catalogue import Entry, read_catalogue
from authoring.publishing.report import weaknesses
from authoring.publishing.report.figures import FaultFigures, KindRate, MechanismFigures, ModelFigures, Weakness
from authoring.publishing.solve_rates import Tally, read_tallies
from authoring.sandbox.tasks import Progress
from authoring.spec.workspace import Workspace

_AGREEMENTS_FORMAT = 1


def model_figures(
    workspace: Workspace, mechanisms: Sequence[MechanismFigures], progress: Progress, problems: list[Problem]
) -> list[ModelFigures]:
    """One for each model and level of hints. What the verdicts show of a mechanism is added to its weaknesses."""
    by_name = {each.name: each for each in mechanisms}
    faults = {f"{each.name}/{fault.name}": fault for each in mechanisms for fault in each.faults}
    paths = sorted(workspace.verdicts.glob("*.jsonl"))
    if not paths or not any(each.cases for each in mechanisms):
        return []
    entries = {entry.id: entry for entry in read_catalogue(workspace, progress)}
    models = []
    for path in paths:
        try:
            tallies, found = read_tallies(workspace, [path], list(entries.values()))
        except AuthoringError as error:
            problems += [Problem(each.message, each.path, each.line, "warning") for each in error.problems]
            continue
        problems += [each for each in found if each.kind != "notice"]
        for model, cases in tallies.items():
            if own := {entries[each]: tally for each, tally in cases.items() if entries[each].family in faults}:
                models.append(_rated(model, path.stem.rpartition(".")[2], own, faults))
    for name, weakness in (*_unsolved(models), *_agreements(workspace, entries)):
        if name in by_name:
            by_name[name].weaknesses.append(weakness)
    return models


def _rated(model: str, hints: str, tallies: Mapping[Entry, Tally], faults: Mapping[str, FaultFigures]) -> ModelFigures:
    rates = {entry: tally.repaired / tally.samples for entry, tally in tallies.items()}
    groups = _means((entry.group, rate) for entry, rate in rates.items())
    families = _means((entry.family, rate) for entry, rate in rates.items())
    estimate = wilson(fmean(groups.values()), len(groups))
    return ModelFigures(
        model=model,
        hints=hints,
        samples=sum(tally.samples for tally in tallies.values()),
        groups=len(groups),
        solve_rate=estimate.mean,
        interval=(estimate.low, estimate.high),
        faults=families,
        by_maker=_by_kind([(faults[family].maker, rate) for family, rate in families.items()]),
        by_change=_by_kind([(faults[family].change, rate) for family, rate in families.items()]),
    )


def _by_kind(rates: Sequence[tuple[str, float]]) -> dict[str, KindRate]:
    """The hardest first."""
    counts, means = Counter(kind for kind, _ in rates), _means(rates)
    return {kind: KindRate(means[kind], counts[kind]) for kind in sorted(means, key=means.__getitem__)}


def _means(pairs: Iterable[tuple[str, float]]) -> dict[str, float]:
    values = defaultdict(list)
    for key, value in pairs:
        values[key].append(value)
    return {key: fmean(values[key]) for key in sorted(values)}


def _unsolved(models: Sequence[ModelFigures]) -> Iterator[tuple[str, Weakness]]:
    """A model that repairs few faults says nothing against any one of them."""
    tried = {family for each in models if each.solve_rate >= weaknesses.ABLE_SOLVE_RATE for family in each.faults}
    solved = {family for each in models for family, rate in each.faults.items() if rate}
    unsolved = defaultdict(list)
    for family in sorted(tried - solved):
        mechanism, _, fault = family.partition("/")
        unsolved[mechanism].append(fault)
    return ((name, weaknesses.of_unsolved(faults)) for name, faults in unsolved.items())


def _agreements(workspace: Workspace, entries: Mapping[str, Entry]) -> Iterator[tuple[str, Weakness]]:
    path = workspace.verdicts / "agreements.json"
    for row in read_versioned(path, _AGREEMENTS_FORMAT).get("agreements", []) if path.exists() else ():
        match row:
            case {"cases": [str(first), *_], "agreeing": int(agreeing), "replies": int(replies), "text": str(text)}:
                entry = entries.get(first)
                if entry and entry.case("member").fingerprint == row.get("fingerprint"):
                    yield entry.mechanism, weaknesses.of_agreement(entry.fault, agreeing, replies, text)
            case _:
                raise bad_input("is damaged; delete it, and run `fm-author evaluate` again", shown(path))
