"""The list of files that a command wrote into a folder: its edition, then a hash and a name a line."""

import re
from pathlib import Path
from typing import Literal, get_args

from authoring.cases.editions import Edition
from authoring.errors import bad_input
from authoring.files import shown

Command = Literal["site", "export"]
COMMANDS: tuple[Command, ...] = get_args(Command)

# No part of a name starts with a dot, so none leads out of the folder.
_PART = r"(?!\.)[^/\x00-\x1f\ud800-\udfff]+"
_NAME = re.compile(rf"{_PART}(?:/{_PART})*")
_LINE = re.compile(rf"([0-9a-f]{{64}})  ({_NAME.pattern})")


def is_listable(name: str) -> bool:
    return bool(_NAME.fullmatch(name))


def journal_name(command: Command) -> str:
    return f".fm-author-{command}"


def heading(edition: Edition) -> str:
    return f"fm-author output, format 1, {edition} edition\n"


def journal_line(name: str, sha256: str) -> str:
    return f"{sha256}  {name}\n"


def edition_of(path: Path) -> Edition | None:
    """The edition of a journal's build, or None if there is none."""
    if not path.is_file():
        return None
    with path.open(encoding="utf-8", errors="replace") as file:
        first = file.readline(100)
    for edition in ("public", "member"):
        if first == heading(edition):
            return edition
    if heading("public").startswith(first) or heading("member").startswith(first):
        return None  # a build was cut short before its first file
    raise bad_input("is not a list of files that this fm-author wrote; choose another --out", shown(path), 1)


def read_journal(path: Path) -> dict[str, str]:
    """Each file's hash."""
    if not edition_of(path):
        return {}
    hashes = {}
    # A last line without its newline was cut short, so its file was never put in place.
    for number, line in enumerate(path.read_text("utf-8", "replace").split("\n")[1:-1], 2):
        if not (match := _LINE.fullmatch(line)):
            raise bad_input("is damaged; empty its folder, or choose another --out", shown(path), number)
        hashes[match[2]] = match[1]
    return hashes
