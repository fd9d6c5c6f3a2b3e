"""Formats with one file of rows for each split, and a dataset card that tells loaders about them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from typing import BinaryIO

from authoring.cases.case import Case
from authoring.errors import bad_input
from authoring.publishing.catalogue import Entry
from authoring.publishing.export.card import CARD_FILE, card
from authoring.publishing.export.dataset import Dataset, Options
from authoring.publishing.export.rows import PROMPT, SOLVE_RATE, SOLVE_RATES, Column, Row, json_or_empty
from authoring.publishing.owned_folder import OwnedFolder
from authoring.publishing.solve_rates import rates_by_model
from authoring.sandbox.tasks import Progress
from authoring.scoring.prompts import repair_prompt
from authoring.values import sha256


@dataclass(frozen=True)
class Table:
    suffix: str
    columns: Sequence[Column]
    row: Callable[[Case], Row]
    write_rows: Callable[[BinaryIO, Sequence[Column], Iterable[Row]], None]
    usage: str  # the dataset card's section on using it, in templates/export/
    config_name: str = "default"  # what a reader asks `load_dataset` for
    is_program: bool = False  # whether a row is one program with its repair, for a runner to execute
    needs_module: str | None = None  # which the extra with the format's name installs
    ships_projects = False

    def project_code(self, entry: Entry, case: Case, options: Options) -> Iterable[str]:
        has_files = options.split_by == "source" and options.edition == "member" and not self.is_program
        return case.projects["fixed"].files.values() if has_files and case.projects else ()

    def obstacle(self, entry: Entry, options: Options) -> str:
        if self.is_program and entry.carries_files:
            return "that need their package's files; jsonl, parquet and harbor have them"
        if self.is_program and options.edition == "public" and not entry.is_open:
            return "whose repair is for members; --edition member has them"
        return ""

    def check(self, options: Options) -> None:
        name = options.format_name
        if self.needs_module and not find_spec(self.needs_module):
            raise bad_input(
                f"--format {name} needs {self.needs_module}; install it with: pip install 'fm-author[{name}]'"
            )
        if self.is_program and options.hints != Options.hints:
            raise bad_input(f"--hints does not apply to --format {name}, whose prompt is the start of a program")

    def file_names(self, dataset: Dataset) -> list[str]:
        return list(self._files(dataset).values())

    def write(self, folder: OwnedFolder, dataset: Dataset, progress: Progress) -> None:
        columns = [
            *self.columns,
            *([] if self.is_program else [PROMPT]),
            *([SOLVE_RATE, SOLVE_RATES] if dataset.options.verdicts else []),
        ]
        files = self._files(dataset)
        for split, name in files.items():
            with folder.open(name) as file:
                self.write_rows(file, columns, dataset.each(split, partial(self._full_row, dataset), progress))
        digest = sha256(" ".join(map(folder.hash_of, files.values())))
        folder.write(
            CARD_FILE, card("table.md.jinja", dataset, table=self, columns=columns, files=files, digest=digest)
        )

    def _files(self, dataset: Dataset) -> dict[str, str]:
        return {split: f"data/{split}.{self.suffix}" for split in dataset.cases}

    def _full_row(self, dataset: Dataset, case: Case) -> Row:
        case = case.whole(project=dataset.options.split_by == "source")  # or else a library would lie in every split
        row = self.row(case) | {SOLVE_RATE.name: dataset.solve_rates.get(case.id)}
        row[SOLVE_RATES.name] = json_or_empty(rates_by_model(dataset.tallies, case.id))
        return row if self.is_program else row | {PROMPT.name: repair_prompt(case, dataset.options.hints)}
