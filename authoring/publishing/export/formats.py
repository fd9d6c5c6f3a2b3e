"""The table of export formats. A new format is one more entry."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from typing import BinaryIO

from authoring.cases.records import Record
from authoring.errors import bad_input
from authoring.publishing.export.humaneval import HUMANEVAL_COLUMNS, humaneval_row
from authoring.publishing.export.rows import RECORD_COLUMNS, Column, Row, record_row
from authoring.publishing.export.writers import write_jsonl, write_parquet


@dataclass(frozen=True)
class Format:
    suffix: str
    columns: Sequence[Column]
    row: Callable[[Record], Row]  # it sees only the edition's record
    write: Callable[[BinaryIO, Sequence[Column], Iterable[Row]], None]
    usage: str  # the dataset card's section on using it, in templates/export/
    needs_repair: bool = False
    needs_module: str | None = None  # which the extra with the format's name installs


FORMATS = {
    "jsonl": Format("jsonl", RECORD_COLUMNS, record_row, write_jsonl, "records.md.jinja"),
    "parquet": Format("parquet", RECORD_COLUMNS, record_row, write_parquet, "records.md.jinja", needs_module="pyarrow"),
    "humaneval": Format(
        "jsonl", HUMANEVAL_COLUMNS, humaneval_row, write_jsonl, "humaneval.md.jinja", needs_repair=True
    ),
}


def format_named(name: str) -> Format:
    if name not in FORMATS:
        raise bad_input(f"--format is `{name}`; it must be one of {', '.join(FORMATS)}")
    module = FORMATS[name].needs_module
    if module and not find_spec(module):
        raise bad_input(f"--format {name} needs {module}; install it with: pip install 'fm-author[{name}]'")
    return FORMATS[name]
