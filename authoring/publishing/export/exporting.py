"""`export`: generated/ as a dataset."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from authoring.cases.splits import SPLITS
from authoring.errors import Problem, Report
from authoring.licensing.texts import LICENSE_FILE
from authoring.publishing.catalogue import Entry, by_mechanism
from authoring.publishing.destination import check_destination
from authoring.publishing.export.card import CARD_FILE
from authoring.publishing.export.dataset import Dataset, Options
from authoring.publishing.export.dividing import divide, require_whole_projects
from authoring.publishing.export.formats import Format, format_for
from authoring.publishing.export.overlap import Benchmark
from authoring.publishing.notices import edition_notice
from authoring.publishing.owned_folder import rebuilt
from authoring.publishing.selection import select_cases
from authoring.publishing.solve_rates import pooled_rates, read_tallies
from authoring.sandbox.tasks import Progress
from authoring.spec.workspace import Workspace


@dataclass
class ExportReport(Report):
    splits: dict[str, int] = field(default_factory=dict)
    """The number of cases in each split that has any."""
    left_out: int = 0
    """The number of cases that the format cannot hold."""
    omitted: dict[str, list[str]] = field(default_factory=dict)
    """By reason, the faults that were not published."""


def export_dataset(workspace: Workspace, out: Path, options: Options, progress: Progress) -> ExportReport:
    layout = format_for(options)
    with workspace.locked(progress.say):
        problems = check_destination(workspace, out, "export", options.edition)
        selection = select_cases(workspace, options.choice, progress)
        everything = selection.catalogue
        split_of, moves = divide(workspace, everything, options.splits, by_source=options.split_by == "source")
        if layout.ships_projects:
            require_whole_projects(everything, split_of, options.format_name)
        if options.excluded is not None:
            benchmark = Benchmark(options.excluded)
            selection.omit("overlap", _overlapping(selection.entries, benchmark, layout, options))
        tallies, unrated = read_tallies(workspace, options.verdicts, selection.entries)
        rates = pooled_rates(tallies)
        usable, reasons = _usable(selection.entries, layout, options)
        kept = [entry for entry in usable if not options.band or rates.get(entry.id) in options.band]
        if out_of_band := len(usable) - len(kept):
            reasons.append(f"{out_of_band:,} of the cases are left out for having no solve rate in the band")
        dataset = Dataset(workspace, options, _divided(kept, split_of, options), tallies, rates, selection.omissions)
        names = [CARD_FILE, LICENSE_FILE, *layout.file_names(dataset)]
        with rebuilt(out, "export", options.edition, names) as folder:
            progress.start("Writing", len(dataset.entries))
            folder.write(LICENSE_FILE, edition_notice(dataset.entries))
            layout.write(folder, dataset, progress)
    return ExportReport(
        [*problems, *selection.problems, *moves, *unrated, *_shortfalls(dataset, reasons)],
        {split: len(each) for split, each in dataset.cases.items()},
        len(selection.entries) - len(usable),
        {reason: sorted({entry.family for entry in each}) for reason, each in selection.omitted.items()},
    )


def _overlapping(entries: Sequence[Entry], benchmark: Benchmark, layout: Format, options: Options) -> set[str]:
    """A case counts with all the code that goes out with it."""
    found = set()
    for cases in by_mechanism(entries).values():
        case = cases[0].case("member")
        if benchmark.overlaps(case) or any(map(benchmark.is_in, layout.project_code(cases[0], case, options))):
            found |= {entry.family for entry in cases}
    return found


def _usable(entries: Sequence[Entry], layout: Format, options: Options) -> tuple[list[Entry], list[str]]:
    """The cases that a format can hold, and why it can't hold the others."""
    obstacles = [layout.obstacle(entry, options) for entry in entries]
    reasons = [
        f"{options.format_name} leaves out the {obstacles.count(each):,} cases {each}"
        for each in dict.fromkeys(filter(None, obstacles))
    ]
    return [entry for entry, obstacle in zip(entries, obstacles) if not obstacle], reasons


def _divided(entries: Sequence[Entry], split_of: Mapping[str, str], options: Options) -> dict[str, list[Entry]]:
    cases = {split: [entry for entry in entries if split_of[entry.group] == split] for split in _wanted(options)}
    return {split: each for split, each in cases.items() if each}


def _wanted(options: Options) -> list[str]:
    if options.only_split:
        return [options.only_split]
    return [split for split, ratio in zip(SPLITS, options.splits.ratios) if ratio]


def _shortfalls(dataset: Dataset, reasons: list[str]) -> Iterator[Problem]:
    empty = [split for split in _wanted(dataset.options) if split not in dataset.cases]
    if empty and (dataset.cases or not reasons):
        reasons = [*reasons, f"no group fell in {' or '.join(empty)}; try another --seed or --ratios"]
    return (Problem(reason, kind="notice" if dataset.cases else "warning") for reason in reasons)
