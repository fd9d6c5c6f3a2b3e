"""The rows of a file of tasks, whatever its format."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from authoring.errors import AuthoringError, Problem, bad_input
from authoring.files import line_in, read_json, read_jsonl

Row = dict[str, Any]
_SUFFIXES = (".jsonl.gz", ".jsonl", ".json", ".parquet")
_ROWS_AT_ONCE = 64


def _suffix(path: Path) -> str:
    return next((each for each in _SUFFIXES if path.name.lower().endswith(each)), "")


def is_dataset(path: Path) -> bool:
    return bool(_suffix(path))


def dataset_name(path: Path) -> str:
    return path.name[: -len(_suffix(path))]


def rows(path: Path) -> Iterator[tuple[int, Row | Problem]]:
    """Each with the number that `placed` takes. A bad row costs only itself."""
    try:
        yield from {".json": _in_array, ".parquet": _in_table}.get(_suffix(path), read_jsonl)(path)
    except AuthoringError as error:
        yield 0, error.problems[0]


def placed(message: str, path: Path, number: int) -> Problem:
    if _suffix(path) == ".parquet":
        return Problem(f"row {number}: {message}", str(path))
    return Problem(message, str(path), line_in(path, number - 1) if _suffix(path) == ".json" else number)


def _in_array(path: Path) -> Iterator[tuple[int, Row | Problem]]:
    try:
        found = read_json(path)
    except AuthoringError as error:
        [problem, *_] = error.problems
        advice = "; a .json file holds one array of tasks, and a .jsonl file one task a line"
        raise bad_input(problem.message + advice, path, problem.line) from None
    for number, row in enumerate(found if isinstance(found, list) else [found], 1):
        yield number, row if isinstance(row, dict) else placed("a task must be a JSON object, in braces", path, number)


def _in_table(path: Path) -> Iterator[tuple[int, Row | Problem]]:
    try:
        from pyarrow import ArrowException, parquet
    except ImportError:
        raise bad_input("needs pyarrow to be read; install fm-author[parquet]", path) from None
    try:
        batches = parquet.ParquetFile(path).iter_batches(_ROWS_AT_ONCE)
        yield from enumerate((row for batch in batches for row in batch.to_pylist()), 1)
    except (OSError, ValueError, ArrowException) as error:
        raise bad_input(f"cannot be read as Parquet: {error}", path) from None
