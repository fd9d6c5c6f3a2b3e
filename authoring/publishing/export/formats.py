"""The table of export formats. A new format is one more entry."""

from collections.abc import Iterable
from typing import Protocol

from authoring.cases.case import Case
from authoring.errors import bad_input
from authoring.publishing.catalogue import Entry
from authoring.publishing.export.dataset import Dataset, Options
from authoring.publishing.export.harbor.tasks import HarborTasks
from authoring.publishing.export.humaneval import HUMANEVAL_COLUMNS, humaneval_row, humanevalfix_row
from authoring.publishing.export.rows import RECORD_COLUMNS, record_row
from authoring.publishing.export.tables import Table
from authoring.publishing.export.writers import write_jsonl, write_parquet
from authoring.publishing.owned_folder import OwnedFolder
from authoring.sandbox.tasks import Progress


class Format(Protocol):
    @property
    def ships_projects(self) -> bool:
        """Whether a case harvested from source files comes with its whole project."""

    def project_code(self, entry: Entry, case: Case, options: Options) -> Iterable[str]:
        """The modules that go out with a full case, besides its scripts."""

    def obstacle(self, entry: Entry, options: Options) -> str:
        """Why a case must be left out, as words that follow `the cases`. Empty if it needn't."""

    def check(self, options: Options) -> None:
        """Refuse options that the format cannot meet."""

    def file_names(self, dataset: Dataset) -> list[str]:
        """All that `write` will write, but for the card."""

    def write(self, folder: OwnedFolder, dataset: Dataset, progress: Progress) -> None: ...


FORMATS: dict[str, Format] = {
    "jsonl": Table("jsonl", RECORD_COLUMNS, record_row, write_jsonl, "records.md.jinja"),
    "parquet": Table("parquet", RECORD_COLUMNS, record_row, write_parquet, "records.md.jinja", needs_module="pyarrow"),
    "humaneval": Table("jsonl", HUMANEVAL_COLUMNS, humaneval_row, write_jsonl, "humaneval.md.jinja", is_program=True),
    "humanevalfix": Table(
        "jsonl", HUMANEVAL_COLUMNS, humanevalfix_row, write_jsonl, "humanevalfix.md.jinja", "python", is_program=True
    ),
    "harbor": HarborTasks(),
}


def format_for(options: Options) -> Format:
    if options.format_name not in FORMATS:
        raise bad_input(f"--format is `{options.format_name}`; it must be one of {', '.join(FORMATS)}")
    layout = FORMATS[options.format_name]
    layout.check(options)
    return layout
