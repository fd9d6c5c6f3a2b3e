"""A case's files as a zip, and the whole edition's as another."""

import io
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from authoring.cases.records import RECORD_FILE, Record, record_text
from authoring.publishing.templating import render
from authoring.values.convention import Convention

_UNIX = 3


def bundle_files(record: Record) -> dict[str, str]:
    """By path. They depend only on what the case's digest covers."""
    files = {f"{stage}.py": script["source"] for stage, script in record["implementations"].items()}
    files[RECORD_FILE] = record_text(_timeless(record))
    files["README.txt"] = render("site/bundle.txt.jinja", record=record, entry=Convention.of(record).entry)
    return {f"{record['id']}/{name}": files[name] for name in sorted(files)}


def source_bundle(files: dict[str, str]) -> bytes:
    buffer = io.BytesIO()
    # Not compressed, because builds of zlib differ in what they write.
    with ZipFile(buffer, "w", ZIP_STORED) as bundle:
        add_files(bundle, files)
    return buffer.getvalue()


def edition_archive(file: BinaryIO) -> ZipFile:
    return ZipFile(file, "w", ZIP_DEFLATED)


def add_files(archive: ZipFile, files: dict[str, str]) -> None:
    for path, text in files.items():
        member = ZipInfo(path, date_time=(1980, 1, 1, 0, 0, 0))
        member.create_system, member.external_attr = _UNIX, 0o100644 << 16
        archive.writestr(member, text, archive.compression)


def _timeless(record: Record) -> Record:
    provenance = {key: value for key, value in record["provenance"].items() if key not in ("generated_at", "python")}
    runs = {
        stage: {key: value for key, value in run.items() if key != "elapsed_ms"}
        for stage, run in record["verification"].items()
    }
    return record | {"provenance": provenance, "verification": runs}
