"""An output folder in which a command touches only the files that it wrote.

Three orders of events make a crash harmless at any point. The old build goes before the new one starts, so editions
never mix. A file is in the journal before it is in place, so the next run knows it. And it is put in place whole, so
one with another hash is someone else's work.
"""

import hashlib
import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TextIO

from authoring.cases.editions import Edition
from authoring.errors import AuthoringError, Problem, bad_input
from authoring.files import locked, shown
from authoring.publishing.journal import Command, heading, journal_line, journal_name, read_journal
from authoring.values import sha256

_LISTED_OBSTACLES = 20


class OwnedFolder:
    def __init__(self, path: Path, drafts: Path, journal: TextIO) -> None:
        self._path, self._drafts, self._journal = path, drafts, journal

    def hash_of(self, name: str) -> str:
        return _hash_of(self._path / name)

    @contextmanager
    def open(self, name: str) -> Iterator[BinaryIO]:
        """A file to stream into. It appears under its name only once it is whole."""
        draft, target = self._drafts / sha256(name), self._path / name
        with draft.open("wb") as file:
            yield file
        self._journal.write(journal_line(name, _hash_of(draft)))
        self._journal.flush()
        target.parent.mkdir(parents=True, exist_ok=True)
        os.replace(draft, target)

    def write(self, name: str, content: str | bytes, *, executable: bool = False) -> None:
        with self.open(name) as file:
            if executable:
                os.fchmod(file.fileno(), 0o755)
            file.write(content.encode() if isinstance(content, str) else content)


@contextmanager
def rebuilt(out: Path, command: Command, edition: Edition, names: Collection[str]) -> Iterator[OwnedFolder]:
    """Remove the command's last build, to make way for the files in `names`. A refusal changes nothing."""

    def refuse() -> None:
        """Two workspaces may name the same --out, and each has only its own lock."""
        raise bad_input("another fm-author command is writing here", shown(out))

    out.mkdir(parents=True, exist_ok=True)
    journal_path = out / journal_name(command)
    drafts = out / f"{journal_name(command)}.partial"
    with locked(out, refuse):
        written = read_journal(journal_path)
        if obstacles := list(_obstacles(out, names, written, journal_path)):
            raise AuthoringError(*obstacles[:_LISTED_OBSTACLES])
        if drafts.exists():
            shutil.rmtree(drafts)
        _remove(out, written)
        try:
            with journal_path.open("w", encoding="utf-8") as journal:
                journal.write(heading(edition))
                journal.flush()
                drafts.mkdir()
                yield OwnedFolder(out, drafts, journal)
        except OSError as error:
            raise OSError(error.errno, error.strerror or str(error), error.filename or shown(out)) from None
        finally:
            shutil.rmtree(drafts, ignore_errors=True)


def _hash_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _folders_of(names: Collection[str]) -> list[Path]:
    """Relative, and each before its parent."""
    nearest = {Path(folder) for folder in set(map(os.path.dirname, names))}
    return sorted({each for folder in nearest for each in (folder, *folder.parents)} - {Path()}, reverse=True)


def _obstacles(out: Path, names: Collection[str], written: dict[str, str], journal: Path) -> Iterator[Problem]:
    def in_the_way(path: Path, why: str = "fm-author did not write it") -> Problem:
        return Problem(f"is in the way, and {why}; move it, or choose another --out", shown(path))

    if journal.is_symlink():
        yield in_the_way(journal)
    for folder in (out / each for each in _folders_of([*names, *written])):
        if folder.is_symlink() or (folder.exists() and not folder.is_dir()):
            yield in_the_way(folder)
    for name in sorted({*names, *written}):
        path = out / name
        if not os.path.lexists(path):
            continue
        if name not in written or path.is_symlink() or not path.is_file():
            yield in_the_way(path)
        elif path.stat().st_size and _hash_of(path) != written[name]:  # a power cut can leave a new file empty
            yield in_the_way(path, "it was changed after fm-author wrote it")


def _remove(out: Path, names: Collection[str]) -> None:
    for name in reversed(list(names)):  # the front page was written last, and goes first
        (out / name).unlink(missing_ok=True)
    for folder in _folders_of(names):
        with suppress(OSError):  # someone else's files are in it
            (out / folder).rmdir()
