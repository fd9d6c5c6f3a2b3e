"""A case's files as a zip, and the whole edition's as another."""

import io
from collections.abc import Mapping
from copy import copy
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from authoring.cases.case import Case
from authoring.cases.records import RECORD_FILE
from authoring.licensing.texts import LICENSE_FILE
from authoring.publishing.site.prose import without_marks
from authoring.publishing.templating import render

_UNIX = 3


def bundle(case: Case, notice: str, edition: ZipFile, folder: str) -> bytes:
    """But for the licence's `notice`, its files depend only on what the case's digest covers.

    They are added to `edition` too, under `folder`.
    """
    files = {f"{name}.py": stage.script for name, stage in case.stages.items()}
    files |= {
        RECORD_FILE: case.timeless().text,
        LICENSE_FILE: notice,
        "README.txt": render("site/bundle.txt.jinja", case=case, without_marks=without_marks),
    }
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            member = add_file(archive, f"{case.id}/{name}", files[name])
            _add_compressed(edition, folder, copy(member), buffer.getvalue()[-member.compress_size :])
    return buffer.getvalue()


def zipped(files: Mapping[str, str]) -> bytes:
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for path in sorted(files):
            add_file(archive, path, files[path])
    return buffer.getvalue()


def add_file(archive: ZipFile, path: str, text: str) -> ZipInfo:
    member = ZipInfo(path, date_time=(1980, 1, 1, 0, 0, 0))
    member.create_system, member.external_attr = _UNIX, 0o100644 << 16
    archive.writestr(member, text, ZIP_DEFLATED)
    return member


def _add_compressed(archive: ZipFile, folder: str, member: ZipInfo, data: bytes) -> None:
    """zipfile can't copy a member, and compressing is a third of a build's time."""
    assert archive.fp
    member.filename, member.header_offset = f"{folder}/{member.filename}", archive.start_dir
    archive.start_dir += archive.fp.write(member.FileHeader() + data)
    archive.filelist.append(member)
