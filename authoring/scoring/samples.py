"""A file of samples: one JSON object a line, with `task_id` and `solution`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from authoring import limits
from authoring.errors import AuthoringError, bad_input
from authoring.files import parse_json, shown

Row = dict[str, Any]


def sample_lines(path: Path) -> Iterator[tuple[int, str | None]]:
    """Each line that isn't blank, with its number. One that is too long is None."""
    # Bytes that aren't UTF-8 spoil only their own line.
    with path.open(encoding="utf-8-sig", errors="surrogateescape") as file:
        number = 0
        while line := file.readline(limits.SAMPLE_ROW_BYTES):
            number += 1
            is_whole = len(line) < limits.SAMPLE_ROW_BYTES
            while len(line) == limits.SAMPLE_ROW_BYTES and not line.endswith("\n"):
                line = file.readline(limits.SAMPLE_ROW_BYTES)
            if number == 1 and "\0" in line[:4]:
                raise bad_input("is not UTF-8 text; save it as UTF-8", shown(path), 1)
            if line.strip() or not is_whole:
                yield number, line if is_whole else None


def parse_row(line: str | None, required: tuple[str, ...] = ("task_id", "solution")) -> Row:
    """Its errors have no place: the caller knows the file and the line."""
    if line is None:
        raise bad_input(f"the row is longer than the limit of {limits.SAMPLE_ROW_BYTES // limits.MB} MB")
    try:
        line.encode()
        row = parse_json(line.removeprefix("\ufeff"), "")
    except UnicodeEncodeError:
        raise bad_input("the row is not UTF-8 text") from None
    except AuthoringError as error:
        raise bad_input(f"the row {error.problems[0].message}; each line must be one whole object") from None
    if not isinstance(row, dict):
        raise bad_input('the row must be an object such as {"task_id": ..., "solution": ...}')
    for key in required:
        if not isinstance(row.get(key), str):
            raise bad_input(f"the row's `{key}` is missing or is not text")
    return row
