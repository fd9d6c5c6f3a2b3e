"""Store each thing once. A *slim* record leaves out what it shares with others, and says under `shared` where that is.

A shared file is named by its hash. So the record's digest covers it, and it is safe to look for it in several folders.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any

from authoring import limits
from authoring.cases.projects import edited
from authoring.cases.records import FORMAT, Record, sealed
from authoring.errors import bad_input
from authoring.files import read_text, shown
from authoring.values import json_lines, sha256

SHARED_FOLDER = "_shared"
Place = Mapping[str, Any]


@dataclass(frozen=True)
class SharedFile:
    text: str

    @classmethod
    def of(cls, fields: Mapping[str, Any]) -> "SharedFile":
        """`fields` has each value under its dotted name in a record."""
        return cls(json_lines(json.loads(json.dumps({"format": FORMAT, **fields}, sort_keys=True)), 2) + "\n")

    @cached_property
    def name(self) -> str:
        return f"{sha256(self.text)[:32]}.json"

    @cached_property
    def fields(self) -> Mapping[str, Any]:
        return dict(json.loads(self.text))

    def place(self, indices: Sequence[int] | None = None) -> Place:
        """That of a whole field, or of some of its items, such as `0-249 260-261`."""
        if indices is None:
            return {"file": self.name}
        runs = ([index for _, index in run] for _, run in groupby(enumerate(indices), lambda pair: pair[1] - pair[0]))
        return {"file": self.name, "items": " ".join(f"{run[0]}-{run[-1]}" for run in runs)}


def shared_names(record: Record) -> dict[str, str]:
    """The files that a record needs, each with one of the fields that it holds."""
    return {place["file"]: field for field, place in record.get("shared", {}).items() if "file" in place}


def folders_above(record: Path) -> tuple[Path, ...]:
    """Where a record's shared files may be: for one in generated/, as far up as that folder."""
    return tuple(parent / SHARED_FOLDER for parent in record.absolute().parents[:4])


def find_shared(name: str, field: str, folders: Sequence[Path], record_path: str) -> SharedFile:
    for path in (folder / name for folder in folders):
        if path.is_file():
            status = path.stat()
            return _read(path, (status.st_ino, status.st_size, status.st_ctime_ns))
    missing = "its project's files" if field.startswith("project.") else "its hidden checks"
    message = (
        f"lacks {missing}, which are in {SHARED_FOLDER}/{name}; copy that folder from generated/ too, "
        "or take the whole `record` from a row of `fm-author export --edition member`"
    )
    raise bad_input(message, record_path)


@lru_cache(maxsize=8)
def _read(path: Path, version: object) -> SharedFile:
    file = SharedFile(read_text(path, limits.JSON_FILE_BYTES))
    # Saving it with another layout changes nothing.
    if file.name != path.name and (file := _laid_out_again(file)).name != path.name:
        raise bad_input("does not match the hash in its name; run `fm-author emit` to write it again", shown(path))
    return file


def _laid_out_again(file: SharedFile) -> SharedFile:
    try:
        return SharedFile.of(file.fields)
    except (ValueError, TypeError, RecursionError):
        return file


def field_of(record: Record, field: str, folders: Sequence[Path], record_path: str) -> Any:
    """A field, by its dotted name, from the record or from where the record says that it is."""
    *parents, key = field.split(".")
    holder = record
    for parent in parents:
        holder = holder[parent]
    place = record.get("shared", {}).get(field)
    if place is None:
        return holder[key]
    if "characters" in place:
        start, end = place["characters"]
        return holder["source"][start:end]
    value = find_shared(place["file"], field, folders, record_path).fields[place.get("from", field)]
    if "labels" in place:
        return [{"label": label, **row} for label, row in zip(place["labels"], _items(value, place["items"]))]
    if "items" in place:
        return list(_items(value, place["items"]))
    return edited(value, place["edits"]) if "edits" in place else value


def _items(values: list[Any], runs: str) -> Iterator[Any]:
    for run in runs.split():
        first, last = map(int, run.split("-"))
        yield from values[first : last + 1]


def with_fields(record: Record, fields: Mapping[str, Any]) -> Record:
    """A slim record with its shared fields put in, under a digest of its own."""
    whole = {key: value for key, value in record.items() if key != "shared"}
    for field, value in fields.items():
        *parents, key = field.split(".")
        holder = whole
        for parent in parents:
            holder[parent] = holder = dict(holder[parent])
        holder[key] = value
    return sealed(whole)
