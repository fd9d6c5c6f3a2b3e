"""Reading files within limits, and writing them whole or not at all."""

import json
import os
import shutil
from collections.abc import Collection, Mapping
from importlib.util import decode_source
from pathlib import Path
from typing import Any

from authoring import limits
from authoring.errors import bad_input


def shown(path: Path) -> str:
    """The path as a user would type it from the current folder."""
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise bad_input(f"cannot be read: {error.strerror}", shown(path)) from None
    if len(data) > limit:
        raise bad_input(f"is larger than the limit of {limit // limits.KB:,} KB", shown(path))
    return data


def read_text(path: Path, limit: int) -> str:
    try:
        text = read_bytes(path, limit).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise bad_input("is not UTF-8 text; save it as UTF-8", shown(path), line) from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_python(path: Path) -> str:
    try:
        return decode_source(read_bytes(path, limits.SOURCE_BYTES))
    except (SyntaxError, UnicodeDecodeError):
        return read_text(path, limits.SOURCE_BYTES)  # fails too, and names the line


def parse_json(text: str, path: str, line: int | None = None) -> Any:
    """Parse JSON. `line` is the place to report when the text is one row of a file."""
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise bad_input(f"is not valid JSON: {error.msg}", path, line or error.lineno) from None
    except RecursionError:
        raise bad_input("is nested too deeply", path, line) from None
    except ValueError as error:
        raise bad_input(str(error), path, line) from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        seen: set[str] = set()
        for key, _ in pairs:
            if key in seen:
                raise ValueError(f"the key {key!r} is given twice")
            seen.add(key)
    return mapping


def read_json(path: Path) -> Any:
    return parse_json(read_text(path, limits.JSON_FILE_BYTES), shown(path))


def read_versioned(path: Path, version: int) -> dict[str, Any]:
    """Read one of our JSON files, refusing any format that this release doesn't know."""
    data = read_json(path)
    if not isinstance(data, dict) or "format" not in data:
        raise bad_input("has no `format`, so fm-author did not write it", shown(path))
    if data["format"] != version:
        raise bad_input(f"has format {data['format']!r}, which needs a newer fm-author", shown(path))
    return data


def write_file(path: Path, text: str) -> None:
    """Replace a file in one step. The caller holds the workspace's lock, so the draft's name is free."""
    path = path.resolve()
    draft = path.with_name(f".{path.name}.new")
    try:
        with draft.open("wb") as file:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, shown(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def _spare_folders(folder: Path) -> tuple[Path, Path]:
    return folder.with_name(f".{folder.name}.new"), folder.with_name(f".{folder.name}.old")


def recover_folder(folder: Path) -> None:
    """Undo what an interrupted `replace_folder` left."""
    new, old = _spare_folders(folder)
    if old.exists() and new.exists() and not folder.exists():
        old.rename(folder)
    for spare in (old, new):
        if spare.exists():
            shutil.rmtree(spare)


def replace_folder(folder: Path, texts: Mapping[str, str], *, owned: Collection[str] = ()) -> None:
    """Swap in a folder that holds `texts`. Files other than `owned` carry over; an empty result goes."""
    recover_folder(folder)
    new, old = _spare_folders(folder)
    try:
        if folder.exists():
            shutil.copytree(folder, new, True, lambda at, _: owned if at == str(folder) else ())
        else:
            new.mkdir(parents=True)
        for name, text in texts.items():
            (new / name).write_bytes(text.encode())
        if folder.exists():
            folder.rename(old)
        if any(new.iterdir()):
            new.rename(folder)
        else:
            new.rmdir()
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), shown(folder)) from None
    finally:
        recover_folder(folder)
