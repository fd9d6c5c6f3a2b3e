"""The source that a mechanism was harvested from. The workspace keeps it once, as a zip file beside the mechanisms."""

import hashlib
import io
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from authoring import limits
from authoring.errors import AuthoringError, bad_input
from authoring.files import python_text, read_bytes, replacing, shown
from authoring.source.library import Library

SUFFIX = ".project.zip"


class Layout(NamedTuple):
    """Where a program's files lie in its project. A folder is a path from its top that ends in `/`, or is empty."""

    project: str
    """The zip file's name, without its suffix."""
    folder: str
    """The SOURCE folder, or the one that held a SOURCE file. The project goes further up if its package does."""
    imports: str
    """The folder that imports start in."""

    def in_folder(self, path: str) -> str | None:
        """A program's path as a path in the SOURCE folder, if it lies there."""
        whole = self.imports + path
        return whole.removeprefix(self.folder) if whole.startswith(self.folder) else None


class Project:
    """`contents` has each file's bytes, by its path."""

    def __init__(self, contents: Mapping[str, bytes]) -> None:
        self.contents = dict(sorted(contents.items()))
        self._libraries: dict[str, Library] = {}

    @classmethod
    def read(cls, mechanisms: Path, name: str) -> "Project":
        path = mechanisms / (name + SUFFIX)
        if not path.is_file():
            raise bad_input(
                "is missing; it holds the source of harvested mechanisms, so copy it with them", shown(path)
            )
        status = path.stat()
        return _read(path, status.st_mtime_ns, status.st_size)

    @cached_property
    def digest(self) -> str:
        hashes = [(path, hashlib.sha256(data).hexdigest()) for path, data in self.contents.items()]
        return hashlib.sha256(ascii(hashes).encode()).hexdigest()[:10]

    def save(self, mechanisms: Path, name: str) -> None:
        """Its name ends in its digest, so one that is there needs no writing. Compression would vary with zlib."""
        if not (path := mechanisms / (name + SUFFIX)).exists():
            with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
                for member, data in self.contents.items():
                    archive.writestr(zipfile.ZipInfo(member), data)

    def library(self, imports: str) -> Library:
        """The text files under the folder that imports start in."""
        if imports not in self._libraries:
            self._libraries[imports] = Library(dict(self._texts_under(imports)))
        return self._libraries[imports]

    def _texts_under(self, folder: str) -> Iterator[tuple[str, str]]:
        for path, data in self.contents.items():
            if path.startswith(folder) and len(data) <= limits.SOURCE_BYTES:
                with suppress(AuthoringError, UnicodeDecodeError):
                    yield path.removeprefix(folder), python_text(data, path) if path.endswith(".py") else data.decode()


@lru_cache(maxsize=4)
def _read(path: Path, *version: int) -> Project:
    try:
        with zipfile.ZipFile(io.BytesIO(read_bytes(path, 2 * limits.PROJECT_BYTES))) as archive:
            if sum(member.file_size for member in archive.infolist()) > limits.PROJECT_BYTES:
                raise zipfile.BadZipFile(f"it holds more than {limits.PROJECT_BYTES // limits.MB} MB")
            project = Project({name: archive.read(name) for name in archive.namelist() if is_inside(name)})
    except zipfile.BadZipFile as error:
        raise bad_input(f"cannot be read: {error}", shown(path)) from None
    if not path.name.endswith(f"-{project.digest}{SUFFIX}"):
        raise bad_input("has been changed; edit the source itself, and run `harvest --refresh`", shown(path))
    return project


def is_inside(path: str) -> bool:
    """Whether a stored path stays within the folder that it is written to."""
    return bool(path) and not path.startswith("/") and ".." not in PurePosixPath(path).parts
