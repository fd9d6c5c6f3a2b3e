"""`export`: generated/ as a dataset."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from authoring.cases.editions import Edition
from authoring.cases.splits import SPLITS, Splits
from authoring.errors import Problem, Report
from authoring.publishing.catalogue import Entry, read_catalogue
from authoring.publishing.cautions import cautions
from authoring.publishing.destination import check_destination
from authoring.publishing.export.card import CARD_FILE, data_file, dataset_card
from authoring.publishing.export.formats import Format, format_named
from authoring.publishing.export.rows import Row
from authoring.publishing.owned_folder import rebuilt
from authoring.running.tasks import Progress
from authoring.spec.workspace import Workspace


@dataclass
class ExportReport(Report):
    """`splits` has the number of cases in each split that has any."""

    splits: dict[str, int] = field(default_factory=dict)
    left_out: int = 0


def export_dataset(
    workspace: Workspace, out: Path, *, format_name: str, edition: Edition, splits: Splits, progress: Progress
) -> ExportReport:
    layout = format_named(format_name)
    with workspace.locked(progress.say):
        problems = check_destination(workspace, out, "export", edition)
        entries = read_catalogue(workspace, progress)
        problems += cautions(workspace, entries, edition, has_splits=True)
        included = [entry for entry in entries if entry.is_open or edition == "member" or not layout.needs_repair]
        cases = _divided(included, splits)
        with rebuilt(out, "export", edition, [CARD_FILE, *(data_file(split, layout) for split in cases)]) as folder:
            progress.start("Writing", len(included))
            for split, each in cases.items():
                with folder.open(data_file(split, layout)) as file:
                    layout.write(file, layout.columns, _rows(each, layout, edition, progress))
            folder.write(CARD_FILE, dataset_card(cases, layout, edition, splits))
    left_out = len(entries) - len(included)
    problems += _gaps(cases, splits, left_out, format_name)
    return ExportReport(problems, {split: len(each) for split, each in cases.items()}, left_out)


def _divided(entries: Sequence[Entry], splits: Splits) -> dict[str, list[Entry]]:
    """An empty split is left out, because `datasets` refuses an empty file."""
    split_of = {group: splits.of(group) for group in {entry.group for entry in entries}}
    cases = {split: [entry for entry in entries if split_of[entry.group] == split] for split in SPLITS}
    return {split: each for split, each in cases.items() if each}


def _rows(entries: Sequence[Entry], layout: Format, edition: Edition, progress: Progress) -> Iterator[Row]:
    for entry in entries:
        with entry.opened(edition) as record:
            yield layout.row(record)
        progress.advance()


def _gaps(cases: Mapping[str, object], splits: Splits, left_out: int, format_name: str) -> Iterator[Problem]:
    if left_out:
        message = (
            f"{format_name} needs the repair, so it leaves out the {left_out:,} cases whose repair is for members; "
            "--edition member has them"
        )
        yield Problem(message, kind="notice" if cases else "warning")
    empty = [split for split, ratio in zip(SPLITS, splits.ratios) if ratio and split not in cases]
    if cases and empty:
        message = f"no group fell in {' or '.join(empty)}, so there is no such file; try another --seed or --ratios"
        yield Problem(message, kind="notice")
