"""Whose code a file is, and under what licence, as far as the files around it say."""

import os
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from importlib.metadata import distributions
from pathlib import Path

from authoring import limits
from authoring.errors import AuthoringError
from authoring.files import read_text
from authoring.generation.harvesting.finding.library import import_root, module_parts
from authoring.generation.harvesting.targets import Attribution

UNKNOWN = "unknown"
_TEXTS = {
    "MIT": r"Permission is hereby granted, free of charge.*The above copyright notice|^\W*(The )?MIT License",
    "Apache-2.0": r"^\W*Apache License,? Version 2\.0",
    "BSD-3-Clause": r"Redistribution and use in source and binary forms(?!.*advertising).*endorse or promote",
    "BSD-2-Clause": r"Redistribution and use in source and binary forms(?!.*advertising)",
    "ISC": r"Permission to use, copy, modify, and(/or)? distribute this software for any purpose.{0,50}, provided",
    "Unlicense": r"This is free and unencumbered software released into the public domain",
    "MPL-2.0": r"^\W*Mozilla Public License,? Version 2\.0",
    "GPL-3.0-only": r"^\W*GNU GENERAL PUBLIC LICENSE Version 3",
    "GPL-2.0-only": r"^\W*GNU GENERAL PUBLIC LICENSE Version 2",
    "LGPL-2.1-only": r"^\W*GNU LESSER GENERAL PUBLIC LICENSE Version 2\.1",
    "LGPL-3.0-only": r"^\W*GNU LESSER GENERAL PUBLIC LICENSE Version 3",
    "AGPL-3.0-only": r"^\W*GNU AFFERO GENERAL PUBLIC LICENSE Version 3",
}
_SPDX = re.compile(r"(?m)^#.*SPDX-License-Identifier: *(\S.*)")
_COPYRIGHT = re.compile(r"(?mi)^[#\s]*(Copyright (?:\(c\) *|\u00a9 *)?\d{4}(?!.*Free Software Foundation).*\S)")
_HEAD_CHARACTERS, _LONGEST_NAME = 2000, 60


def attribution(path: Path, text: str, stated: str | None) -> Attribution:
    """`stated` is the licence that the user gave. The file's own header comes before its project's."""
    top = module_parts(path)[0]
    project, head = _project(import_root(path), top), text[:_HEAD_CHARACTERS]
    header, notice = _SPDX.search(head), _COPYRIGHT.search(head)
    credit = f"{top}. {notice[1]}" if notice else project.credit
    return Attribution(stated or (header[1].strip() if header else project.license), credit)


@lru_cache(maxsize=64)
def _project(root: Path, top: str) -> Attribution:
    if root == Path(os.__file__).parent:
        return Attribution("PSF-2.0", "The Python standard library. Copyright Python Software Foundation")
    found = list(_statements(root, top))
    licence = next((each.license for each in found if each.license), UNKNOWN)
    return Attribution(licence, ". ".join([top, *[each.credit for each in found if each.credit][:1]]))


def _statements(root: Path, top: str) -> Iterator[Attribution]:
    """What each place says; either part may be empty."""
    yield from _licence_files(root / top)
    for distribution in distributions(path=[str(root)]):
        if any(file.parts[0].removesuffix(".py") == top for file in distribution.files or ()):
            fields = distribution.metadata.json
            author = str(fields.get("author") or fields.get("author_email") or "").partition("<")[0].strip('" ')
            yield Attribution(
                _name(fields.get("license_expression") or fields.get("license")), author and f"By {author}"
            )
            for file in distribution.files or ():
                if file.parts[0].endswith("-info") and _is_licence_file(file.name):
                    yield _read_licence(Path(str(file.locate())))
            classes = [each for each in fields.get("classifier", ()) if each.startswith("License :: ")]
            yield Attribution(", ".join(each.rpartition(":: ")[2] for each in classes), "")
    if (root / "pyproject.toml").exists() or root.name != "src":
        yield from _project_files(root)
    else:
        yield from _project_files(root.parent)


def _project_files(folder: Path) -> Iterator[Attribution]:
    with suppress(AuthoringError, tomllib.TOMLDecodeError, LookupError, TypeError):
        tables = tomllib.loads(read_text(folder / "pyproject.toml", limits.SOURCE_BYTES))
        stated = (tables.get("project") or tables["tool"]["poetry"])["license"]
        yield Attribution(_name(stated if isinstance(stated, str) else stated["text"]), "")
    if not folder.name.endswith("-packages"):
        yield from _licence_files(folder)


def _name(stated: object) -> str:
    """Metadata holds a licence's name, or sometimes its whole text."""
    is_name = isinstance(stated, str) and len(stated) <= _LONGEST_NAME and stated != "UNKNOWN"
    return str(stated).strip() if is_name else ""


def _is_licence_file(name: str) -> bool:
    return re.fullmatch(r"(?i)(licen[cs]e|copying)(\.(txt|md|rst))?", name) is not None


def _licence_files(folder: Path) -> Iterator[Attribution]:
    return (_read_licence(path) for path in sorted(folder.glob("*")) if _is_licence_file(path.name))


def _read_licence(path: Path) -> Attribution:
    try:
        text = read_text(path, limits.SOURCE_BYTES)
    except AuthoringError:
        return Attribution("", "")
    words, notice = " ".join(text.split()), _COPYRIGHT.search(text)
    licence = next((name for name, pattern in _TEXTS.items() if re.search(pattern, words)), "")
    return Attribution(licence, notice[1] if notice else "")
