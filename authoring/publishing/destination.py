"""Where a build may go."""

import os
from collections.abc import Iterator
from pathlib import Path

from authoring.cases.editions import Edition
from authoring.errors import Problem, bad_input
from authoring.files import shown
from authoring.publishing.journal import COMMANDS, Command, edition_of, journal_name
from authoring.spec.workspace import Workspace

_KEEP_APART = "keep the editions in separate folders, neither inside the other"


def check_destination(workspace: Workspace, out: Path, command: Command, edition: Edition) -> list[Problem]:
    """Refuse a folder that is the workspace's own, or that would put member files among public ones."""
    real = Path(os.path.realpath(out))
    for own in (workspace.mechanisms, workspace.generated):
        if real.is_relative_to(own.resolve()):
            raise bad_input(f"--out must be outside {own.name}/", shown(out))
    if os.path.lexists(out) and not out.is_dir():
        raise bad_input("is not a folder", shown(out))

    replaced = real / journal_name(command)
    for journal in _journals_below(real) if edition == "public" else _journals_above(real):
        if (edition == "member" or journal != replaced) and (other := edition_of(journal)) and other != edition:
            raise bad_input(f"holds a {other} build; {_KEEP_APART}", shown(journal.parent))

    if edition == "public" and workspace.generated.resolve().is_relative_to(real):
        return [Problem("also holds generated/, with every repair; do not publish it all", shown(out), kind="warning")]
    return []


def _journals_above(folder: Path) -> Iterator[Path]:
    return (parent / journal_name(command) for parent in (folder, *folder.parents) for command in COMMANDS)


def _journals_below(folder: Path) -> Iterator[Path]:
    names = set(map(journal_name, COMMANDS))
    return (Path(parent, name) for parent, _, files in os.walk(folder) for name in sorted(names.intersection(files)))
