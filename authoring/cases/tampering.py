"""A wrong digest does not say which field changed, but the case's siblings share most of its fields."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from authoring.cases.records import RECORD_FILE, Record, digest, read_record
from authoring.errors import AuthoringError
from authoring.json_places import Place

_OWN_FIELDS = ("id", "variant", "checks", "mutation", "implementations", "verification", "harness", "sha256")
_OUTSIDE_DIGEST = ("generated_at", "python")


def changed_fields(record: Record, path: Path) -> list[Place]:
    """The fields whose values in an intact sibling restore the record's digest, if there are any."""
    for sibling in _siblings(path):
        stem = sibling["title"].removesuffix(f"{sibling['variant']:02}")
        own = {key: record[key] for key in _OWN_FIELDS if key in record}
        restored: Record = {**sibling, "title": f"{stem}{record['variant']:02}", **own}
        if digest(restored) == record["sha256"]:
            fields = _differing(record, restored, "provenance")
            within = _differing(record["provenance"], restored["provenance"], *_OUTSIDE_DIGEST)
            return [*((key,) for key in fields), *(("provenance", key) for key in within)]
    return []


def _differing(first: Record, second: Record, *ignored: str) -> list[str]:
    return [key for key in first | second if key not in ignored and first.get(key) != second.get(key)]


def _siblings(path: Path) -> Iterator[Record]:
    for other in sorted(path.parent.parent.glob(f"case-0?/{RECORD_FILE}")):
        with suppress(AuthoringError):
            sibling = read_record(other)
            if digest(sibling) == sibling["sha256"]:
                yield sibling
