"""`export`: generated/ as a dataset."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from authoring.cases.splits import SPLITS
from authoring.errors import Problem, Report, bad_input
from authoring.files import shown
from authoring.publishing.catalogue import Entry
from authoring.publishing.cautions import cautions
from authoring.publishing.destination import check_destination
from authoring.publishing.export.card import CARD_FILE
from authoring.publishing.export.dataset import Dataset, Options
from authoring.publishing.export.formats import format_for
from authoring.publishing.owned_folder import rebuilt
from authoring.publishing.selection import chosen_cases
from authoring.publishing.solve_rates import solve_rates
from authoring.sandbox.tasks import Progress
from authoring.spec.workspace import Workspace


@dataclass
class ExportReport(Report):
    """`splits` has the number of cases in each split that has any. `left_out` counts those that lack their repair."""

    splits: dict[str, int] = field(default_factory=dict)
    left_out: int = 0


def export_dataset(workspace: Workspace, out: Path, options: Options, progress: Progress) -> ExportReport:
    layout = format_for(options)
    rates = solve_rates(options.verdicts)
    with workspace.locked(progress.say):
        problems = check_destination(workspace, out, "export", options.edition)
        entries, gaps = chosen_cases(workspace, progress, one_per_mechanism=options.one_per_mechanism)
        problems += [*gaps, *_unmeasured(entries, rates, options)]
        usable = [entry for entry in entries if entry.is_open or options.edition == "member" or not layout.needs_repair]
        kept = [entry for entry in usable if not options.band or rates.get(entry.id) in options.band]
        problems += cautions(workspace, kept, options.edition)
        dataset = Dataset(options, _divided(kept, options), rates)
        with rebuilt(out, "export", options.edition, [CARD_FILE, *layout.file_names(dataset)]) as folder:
            progress.start("Writing", len(dataset.entries))
            layout.write(folder, dataset, progress)
    left_out = len(entries) - len(usable)
    problems += _omissions(dataset, without_repair=left_out, out_of_band=len(usable) - len(kept))
    return ExportReport(problems, {split: len(each) for split, each in dataset.cases.items()}, left_out)


def _divided(entries: Sequence[Entry], options: Options) -> dict[str, list[Entry]]:
    split_of = {group: options.splits.of(group) for group in {entry.group for entry in entries}}
    cases = {split: [entry for entry in entries if split_of[entry.group] == split] for split in _wanted(options)}
    return {split: each for split, each in cases.items() if each}


def _wanted(options: Options) -> list[str]:
    if options.only_split:
        return [options.only_split]
    return [split for split, ratio in zip(SPLITS, options.splits.ratios) if ratio]


def _unmeasured(entries: Sequence[Entry], rates: Mapping[str, float], options: Options) -> Iterator[Problem]:
    unmeasured = [entry.id for entry in entries if entry.id not in rates]
    if options.verdicts and len(unmeasured) == len(entries):
        raise bad_input("has no verdict on any case of this export", shown(options.verdicts[0]))
    if options.verdicts and unmeasured:
        message = f"{len(unmeasured):,} of the cases have no verdict, and so no solve rate, such as {unmeasured[0]}"
        yield Problem(message, kind="notice")


def _omissions(dataset: Dataset, *, without_repair: int, out_of_band: int) -> Iterator[Problem]:
    reasons = []
    if without_repair:
        reasons.append(
            f"{dataset.options.format_name} needs the repair, so it leaves out the {without_repair:,} cases whose "
            "repair is for members; --edition member has them"
        )
    if out_of_band:
        reasons.append(f"{out_of_band:,} of the cases are left out for having no solve rate in the band")
    empty = [split for split in _wanted(dataset.options) if split not in dataset.cases]
    if empty and (dataset.cases or not reasons):
        reasons.append(f"no group fell in {' or '.join(empty)}; try another --seed or --ratios")
    return (Problem(reason, kind="notice" if dataset.cases else "warning") for reason in reasons)
