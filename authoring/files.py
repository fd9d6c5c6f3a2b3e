"""Reading files within limits, locking them, and writing them whole or not at all."""

import fcntl
import gzip
import io
import json
import os
import re
import shutil
import zlib
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from importlib.util import decode_source
from pathlib import Path
from typing import Any, BinaryIO

from authoring import limits
from authoring.errors import AuthoringError, Problem, bad_input
from authoring.json_places import line_of, line_of_repeat

# A result may be 100 levels deep, and a file holds it a few levels down.
_JSON_NESTING = 120


def shown(path: Path) -> str:
    """The path as a user would type it from the current folder."""
    try:
        return str(path.relative_to(Path.cwd()))
    except (ValueError, OSError):
        return str(path)


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise bad_input(f"cannot be read: {error.strerror}", shown(path)) from None
    return _within(limit, data, shown(path))


def _within(limit: int, data: bytes, path: str) -> bytes:
    if len(data) > limit:
        raise bad_input(f"is larger than the limit of {limit // limits.KB:,} KB", path)
    return data


def read_text(path: Path, limit: int) -> str:
    return _utf8_text(read_bytes(path, limit), shown(path))


def _utf8_text(data: bytes, path: str) -> str:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise bad_input("is not UTF-8 text; save it as UTF-8", path, line) from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_python(path: Path) -> str:
    return python_text(read_bytes(path, limits.SOURCE_BYTES), shown(path))


def python_text(data: bytes, path: str) -> str:
    try:
        return decode_source(_within(limits.SOURCE_BYTES, data, path))
    except (SyntaxError, UnicodeDecodeError):
        return _utf8_text(data, path)  # fails too, and names the line


class _RepeatedKey(Exception):
    pass


def parse_json(text: str, path: str, line: int | None = None) -> Any:
    """Parse JSON. `line` is the place to report when the text is one row of a file."""
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        is_conflict = text.startswith("<<<<<<<", error.pos)
        message = "has an unresolved merge conflict" if is_conflict else f"is not valid JSON: {error.msg}"
        raise bad_input(message, path, line or error.lineno) from None
    except _RepeatedKey as error:
        [key] = error.args
        raise bad_input(f"the key {key!r} is given twice", path, line or line_of_repeat(key, text)) from None
    except RecursionError:
        raise bad_input("is nested too deeply", path, line) from None
    except ValueError:
        digits = re.search(r"\d{640}", text)  # the lowest limit that Python allows
        line = line or text.count("\n", 0, digits.start() if digits else 0) + 1
        raise bad_input("has a number with too many digits", path, line) from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        seen: set[str] = set()
        for key, _ in pairs:
            if key in seen:
                raise _RepeatedKey(key)
            seen.add(key)
    return mapping


def require_writable(value: Any, path: str) -> None:
    """Refuse parsed JSON that could not be hashed, sent to a worker or written out again."""
    level = [value]
    for _ in range(_JSON_NESTING):
        level = [
            item
            for each in level
            for item in (each.values() if isinstance(each, dict) else each if isinstance(each, list) else ())
            if isinstance(item, (dict, list))
        ]
    if level:
        raise bad_input(f"is nested more than {_JSON_NESTING} levels deep", path)
    try:
        json.dumps(value, ensure_ascii=False).encode()
    except UnicodeEncodeError:
        raise bad_input("has half of a surrogate pair, which is not text", path) from None


def read_json(path: Path) -> Any:
    return parse_json(read_text(path, limits.JSON_FILE_BYTES), shown(path))


def read_jsonl(path: Path) -> Iterator[tuple[int, dict[str, Any] | Problem]]:
    """Each row of a .jsonl or .jsonl.gz file, or what is wrong with it, and its line. A bad row costs only itself."""
    number, limit = 0, limits.SAMPLE_ROW_BYTES
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as data:
            file = io.TextIOWrapper(data, json.detect_encoding(data.peek(4)[:4]), errors="surrogateescape")
            while line := file.readline(limit):
                number += 1
                if len(line) == limit:
                    while line and not line.endswith("\n"):
                        line = file.readline(limit)
                    yield number, Problem(f"the row is longer than {limit // limits.MB} MB", shown(path), number)
                elif line.strip("\ufeff \t\n"):
                    yield number, _row(line, shown(path), number)
    except (OSError, EOFError, UnicodeError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise bad_input(f"cannot be read: {reason}", shown(path), number + 1 if number else None) from None


def _row(line: str, path: str, number: int) -> dict[str, Any] | Problem:
    try:
        line.encode()
        row = parse_json(line.removeprefix("\ufeff"), path)  # joined files have a mark in each part
    except UnicodeEncodeError:
        return Problem("the row is not UTF-8 text", path, number)
    except AuthoringError as error:
        return Problem(f"the row {error.problems[0].message}; each line must be one whole object", path, number)
    return row if isinstance(row, dict) else Problem("the row must be a JSON object, in braces", path, number)


def line_in(path: Path, *place: str | int) -> int | None:
    """The line of a value in a JSON file."""
    return line_of(place, read_text(path, limits.JSON_FILE_BYTES)) if path.is_file() else None


def format_problem(found: Any, newest: int) -> str | None:
    """What is wrong with a file's `format`, if it is not one from 1 to `newest`."""
    if type(found) is not int or found < 1:
        known = "the number 1" if newest == 1 else f"a number from 1 to {newest}"
        return f"has the format {json.dumps(found)}, which no fm-author writes; it should be {known}"
    return f"has format {found}, which needs a newer fm-author" if found > newest else None


def read_versioned(path: Path, newest: int) -> dict[str, Any]:
    """Read one of our JSON files, refusing any format that this release doesn't know."""
    data = read_json(path)
    if not isinstance(data, dict) or "format" not in data:
        raise bad_input("has no `format`, so fm-author did not write it", shown(path))
    require_writable(data, shown(path))
    if problem := format_problem(data["format"], newest):
        raise bad_input(problem, shown(path), line_in(path, "format"))
    return data


@contextmanager
def locked(path: Path, on_busy: Callable[[], object]) -> Iterator[None]:
    """Keep other commands from a file or folder. If one has it, `on_busy` may raise; if not, this waits."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            on_busy()
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A draft that takes a file's place in one step. The caller holds a lock, so the draft's name is free."""
    path = path.resolve()
    draft = path.with_name(f".{path.name}.new")
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, shown(path)) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def write_file(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())


def _spare_folders(folder: Path) -> tuple[Path, Path]:
    return folder.with_name(f".{folder.name}.new"), folder.with_name(f".{folder.name}.old")


def recover_folder(folder: Path) -> bool:
    """Undo what an interrupted `replace_folder` left. Returns whether it left anything."""
    new, old = _spare_folders(folder)
    if not (os.path.lexists(new) or os.path.lexists(old)):
        return False
    # With `old` alone, the folder was being removed, and that is finished instead.
    if old.exists() and new.exists() and not folder.exists():
        old.rename(folder)
    for spare in (old, new):
        if spare.is_symlink():
            spare.unlink()
        elif spare.exists():
            shutil.rmtree(spare)
    return True


def replace_folder(folder: Path, texts: Mapping[str, str], *, owned: Collection[str] = ()) -> None:
    """Swap in a folder that holds `texts`. Files other than `owned` carry over; an empty result goes."""
    recover_folder(folder)
    new, old = _spare_folders(folder)
    try:
        if folder.exists():
            shutil.copytree(folder, new, symlinks=True, ignore=lambda at, _: owned if at == str(folder) else ())
        else:
            new.mkdir(parents=True)
        for name, text in texts.items():
            (new / name).parent.mkdir(exist_ok=True)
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
