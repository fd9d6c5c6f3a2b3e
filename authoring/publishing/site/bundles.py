"""A case's scripts as a zip, whose bytes depend only on what the case's digest covers."""

import io
from zipfile import ZipFile, ZipInfo

from authoring.cases.records import Record
from authoring.publishing.templating import render

_UNIX = 3


def source_bundle(record: Record) -> bytes:
    files = {f"{stage}.py": script["source"] for stage, script in record["implementations"].items()}
    files["README.txt"] = render("site/bundle.txt.jinja", record=record)
    buffer = io.BytesIO()
    # Not compressed, because builds of zlib differ in what they write.
    with ZipFile(buffer, "w") as bundle:
        for name in sorted(files):
            member = ZipInfo(f"{record['id']}/{name}", date_time=(1980, 1, 1, 0, 0, 0))
            member.create_system, member.external_attr = _UNIX, 0o100644 << 16
            bundle.writestr(member, files[name])
    return buffer.getvalue()
