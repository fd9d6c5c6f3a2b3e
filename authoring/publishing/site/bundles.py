"""A case's files as a zip, and the whole edition's as another."""

import io
from collections.abc import Mapping
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from authoring.cases.case import Case
from authoring.cases.records import RECORD_FILE
from authoring.licensing.texts import LICENSE_FILE
from authoring.publishing.site.prose import without_marks
from authoring.publishing.templating import render

_UNIX = 3


def bundle(case: Case, notice: str) -> bytes:
    """But for the licence's `notice`, its files depend only on what the case's digest covers."""
    files = {f"{name}.py": stage.script for name, stage in case.stages.items()}
    files |= {
        RECORD_FILE: case.timeless().text,
        LICENSE_FILE: notice,
        "README.txt": render("site/bundle.txt.jinja", case=case, without_marks=without_marks),
    }
    return zipped({f"{case.id}/{name}": text for name, text in files.items()})


def zipped(files: Mapping[str, str]) -> bytes:
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for path in sorted(files):
            add_file(archive, path, files[path])
    return buffer.getvalue()


def add_file(archive: ZipFile, path: str, text: str) -> None:
    member = ZipInfo(path, date_time=(1980, 1, 1, 0, 0, 0))
    member.create_system, member.external_attr = _UNIX, 0o100644 << 16
    archive.writestr(member, text, ZIP_DEFLATED)


def add_bundle(edition: ZipFile, folder: str, data: bytes) -> None:
    """zipfile can't copy a member as it is, and compressing is a fifth of a build's time."""
    assert edition.fp
    for member in ZipFile(io.BytesIO(data)).infolist():
        start = member.header_offset + len(member.FileHeader())
        member.filename, member.header_offset = f"{folder}/{member.filename}", edition.start_dir
        edition.start_dir += edition.fp.write(member.FileHeader() + data[start : start + member.compress_size])
        edition.filelist.append(member)
