"""A folder with mechanisms/ in it: its paths and its lock."""

import difflib
import os
import re
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from authoring import limits
from authoring.errors import bad_input
from authoring.files import locked, shown

SPEC_FILE = "mechanism.yaml"
MODEL_FILE = "model.py"
FIXTURES_FILE = "fixtures.json"
IMPORTED_FILE = "imported.json"
SOURCE_FILE = "source.json"
SOLUTION_FOLDERS = ("right", "wrong")

NAME_PATTERN = r"[A-Za-z0-9][A-Za-z0-9_-]*"
NAME_RULE = f"use up to {limits.NAME_LENGTH} ASCII letters, digits, `-` and `_`, starting with a letter or digit"


def is_name(text: str) -> bool:
    return len(text) <= limits.NAME_LENGTH and re.fullmatch(NAME_PATTERN, text) is not None


def name_from_path(text: str) -> str:
    """A mechanism's name, even if it was typed as the shell completes its folder."""
    return text.removeprefix("./").removeprefix("mechanisms/").rstrip("/")


def slug(text: str) -> str:
    """A name made from any text. It is empty if the text has no ASCII letter or digit."""
    return re.sub(r"[^a-z0-9]+", "-", text.lower())[: limits.NAME_LENGTH].strip("-")


def solution_files(folder: Path) -> list[str]:
    """The solutions in a mechanism's folder, each as `right/NAME.py` or `wrong/NAME.py`."""
    paths = [path for kind in SOLUTION_FOLDERS for path in sorted((folder / kind).glob("*.py"))]
    return [f"{path.parent.name}/{path.name}" for path in paths if not path.name.startswith((".", "__"))]


@dataclass(frozen=True)
class Workspace:
    root: Path

    @classmethod
    def at(cls, root: str | os.PathLike[str]) -> "Workspace":
        workspace = cls(Path(root).absolute())
        if not workspace.mechanisms.is_dir():
            message = "has no mechanisms/ folder; start one with `fm-author new NAME`, or pass --root"
            raise bad_input(message, workspace.root)
        return workspace

    @property
    def mechanisms(self) -> Path:
        return self.root / "mechanisms"

    @property
    def generated(self) -> Path:
        return self.root / "generated"

    @property
    def settings_file(self) -> Path:
        return self.root / "fm-author.yaml"

    @property
    def ledger_file(self) -> Path:
        return self.mechanisms / "ids.json"

    @property
    def cache(self) -> Path:
        return self.root / ".fm-author"

    @property
    def replies(self) -> Path:
        """What models answered. It was paid for, so it is no cache."""
        return self.root / "replies"

    @property
    def verdicts(self) -> Path:
        return self.replies / "verdicts"

    def names(self) -> list[str]:
        return sorted(
            folder.name
            for folder in self.mechanisms.iterdir()
            if not folder.name.startswith(".") and any((folder / name).exists() for name in (SPEC_FILE, MODEL_FILE))
        )

    def select(self, names: Sequence[str]) -> list[str]:
        """The named mechanisms, or all of them. A name may be typed as its folder's path."""
        known = self.names()
        wanted = [name_from_path(name) for name in names]
        for name in wanted:
            if name not in known:
                nearest = difflib.get_close_matches(name, known, 1)
                hint = f"did you mean `{nearest[0]}`?" if nearest else "`fm-author list` shows what is there"
                raise bad_input(f"has no mechanism `{name}`; {hint}", shown(self.mechanisms))
        return sorted(set(wanted)) or known

    def locked(self, on_wait: Callable[[str], None] = lambda message: None) -> AbstractContextManager[None]:
        """Keep other commands out."""
        return locked(self.mechanisms, lambda: on_wait("Waiting for another fm-author command in this workspace."))
