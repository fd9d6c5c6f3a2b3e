"""Rows into a file, a few at a time."""

import json
from collections.abc import Iterable, Sequence
from typing import BinaryIO

from authoring.publishing.export.rows import Column, Row
from authoring.sandbox.tasks import batched

_ROWS_IN_A_GROUP = 100


def write_jsonl(file: BinaryIO, columns: Sequence[Column], rows: Iterable[Row]) -> None:
    for row in rows:
        # ASCII, because some runners open the file in the locale's encoding, and some split lines at U+2028.
        file.write(json.dumps({column.name: row[column.name] for column in columns}).encode("ascii") + b"\n")


def write_parquet(file: BinaryIO, columns: Sequence[Column], rows: Iterable[Row]) -> None:
    import pyarrow
    import pyarrow.parquet

    schema = pyarrow.schema(
        (name, pyarrow.struct([(field, dtype) for field in fields]) if fields else dtype)
        for name, _, dtype, fields in columns
    )
    with pyarrow.parquet.ParquetWriter(file, schema, compression="zstd", write_statistics=False) as writer:
        for batch in batched(rows, _ROWS_IN_A_GROUP):
            writer.write_table(pyarrow.Table.from_pylist(batch, schema))
