"""Whose code a file is, and under what licence. The nearest statement governs, and doubt gives `unknown`."""

import ast
import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from authoring import limits
from authoring.errors import AuthoringError
from authoring.files import read_python, read_text, write_file
from authoring.licensing.expressions import PYTHON, UNKNOWN, all_of, expression, is_open
from authoring.licensing.projects import in_folder
from authoring.licensing.statements import Statement, in_module
from authoring.licensing.texts import RULE
from authoring.source.text import parse

_STANDARD_LIBRARY = Path(os.__file__).resolve().parent
_PROJECT_MARKS = ("pyproject.toml", "setup.py", "setup.cfg", "PKG-INFO", ".git")


@dataclass(frozen=True)
class Attribution:
    license: str
    credit: str
    notice: str = ""
    """The source's own licence text and copyright notices, for the mechanism's LICENSE file."""
    imports_license: str = ""
    """That of the other files which its package imports, where it differs."""

    @property
    def is_open(self) -> bool:
        return is_open(self.license)


def stated_license(name: object) -> str:
    """What a user or a dataset's row calls a licence, in SPDX's spelling if it has one."""
    name = name.strip() if isinstance(name, str) else ""
    return UNKNOWN if name.lower() in ("", UNKNOWN) else expression(name) or name


def attribution(
    paths: Sequence[Path], source: Path, stated: str | None = None, imported: Sequence[Path] = ()
) -> Attribution:
    """For code from some files of a SOURCE, the entry's own first. `stated` stands for what their project says.

    `imported` are the modules that the code needs to run in its package.
    """
    parts, others = (
        [_of_file(path.resolve(), source.resolve(), stated) for path in each] for each in (paths, imported)
    )
    own = [license for license, _, _ in parts]
    notice = RULE.join(dict.fromkeys(text for _, _, texts in (*parts, *others) for text in texts if text))
    imports_license = all_of(license for license, _, _ in others if license not in own)
    return Attribution(all_of(own), parts[0][1], notice and notice + "\n", imports_license)


@lru_cache(maxsize=4096)
def _of_file(path: Path, source: Path, stated: str | None) -> tuple[str, str, list[str]]:
    folders = list(_folders(path, source))
    root = next((folder.parent for folder in reversed(folders) if (folder / "__init__.py").exists()), path.parent)
    top = path.relative_to(root).parts[0].removesuffix(".py")
    if root == _STANDARD_LIBRARY:
        return PYTHON, "The Python standard library. Copyright Python Software Foundation", [in_folder(root, top).text]
    header = Statement()
    with suppress(AuthoringError, SyntaxError, ValueError, RecursionError):
        header = _in_source(read_python(path))
    places = [header, *(in_folder(folder, top) for folder in folders)]
    at = next((at for at, each in enumerate(places) if each.license), None)
    license = places[at].license if at is not None and all(map(places[at].allows, places[:at])) else UNKNOWN
    if stated and (license == UNKNOWN or at == len(places) - 1):
        license = stated_license(stated)
    # A header's holder and the project's both count, unless the project's terms are other than the file's.
    governing = places[at or 0]
    relevant = [each for index, each in enumerate(places) if at is None or index <= at or _agree(each, governing)]
    credit = next((each.credit for each in relevant if each.credit), "")
    return license, f"{top}. {credit}" if credit else top, [each.text for each in relevant]


def _agree(one: Statement, other: Statement) -> bool:
    return bool(one.families & other.families) or one.license == other.license


def _folders(path: Path, source: Path) -> Iterator[Path]:
    """From the file's up to its project's. One farther up may be anybody's, such as the user's own."""
    for folder in path.parents:
        yield folder
        if folder.name.endswith("-packages") or folder == _STANDARD_LIBRARY:
            return
        is_package = (folder / "__init__.py").exists()
        if not is_package and any((folder / mark).exists() for mark in _PROJECT_MARKS):
            return
        is_inside = folder.parent.is_relative_to(source) or (folder.parent / "__init__.py").exists()
        is_installed = any(each.name.endswith("-packages") for each in folder.parents)
        if not (is_package or is_inside or is_installed or folder.name in ("src", "lib")):
            return


@lru_cache(maxsize=64)
def _in_source(text: str) -> Statement:
    """Comments count wherever they are, since borrowed code has its terms beside it."""
    comments = re.findall(r"(?m)(?:^[ \t]*#.*\n)+|^__(?:licen[cs]e|copyright)__ *=.*\n", text)
    return in_module("\n\n".join([*comments, ast.get_docstring(parse(text)) or ""]))


def name_license(spec: Path, license: str) -> bool:
    """Put a licence in place of `unknown` in a harvested mechanism.yaml. Returns whether it did."""
    with suppress(AuthoringError):
        value = license if expression(license) else json.dumps(license)
        line = rf"(?m)^(license|  imports_license): *{UNKNOWN} *$"
        text, count = re.subn(line, lambda match: f"{match[1]}: {value}", read_text(spec, limits.SPEC_BYTES))
        if count and license != UNKNOWN:
            write_file(spec, text)
            return True
    return False
