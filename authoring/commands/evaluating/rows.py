"""The output of `evaluate`. Runs add up in it, so that one file can hold several models."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from authoring.errors import Problem, bad_input
from authoring.files import locked, read_jsonl, replacing, shown

Row = dict[str, Any]


def slot(row: Row) -> tuple[str, str, str, int]:
    """A new row takes the place of one with the same."""
    sample = row.get("sample")
    return str(row.get("model")), str(row.get("hints")), row["task_id"], sample if type(sample) is int else 0


def read_rows(path: Path) -> list[Row]:
    """Refuses a file that holds anything but verdicts."""
    if path.suffix.lower() == ".gz":
        raise bad_input("cannot be compressed; give --out a .jsonl file", shown(path))
    rows = []
    for line, row in read_jsonl(path) if path.exists() else ():
        if isinstance(row, Problem) or not (isinstance(row.get("task_id"), str) and "verdict" in row):
            raise bad_input("holds something that is no verdict; give --out another file", shown(path), line)
        rows.append(row)
    return rows


def add_rows(path: Path, new: Iterable[Row]) -> list[Row]:
    """Returns all that the file then has."""
    if not (added := {slot(row): row for row in new}):
        return read_rows(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    with locked(path.parent, lambda: None):
        rows = sorted([*(row for row in read_rows(path) if slot(row) not in added), *added.values()], key=slot)
        with replacing(path) as file:
            file.writelines(json.dumps(row).encode() + b"\n" for row in rows)
    return rows
