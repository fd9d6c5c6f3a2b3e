"""What the publishing tests share."""

import json
import os
import shutil

import pytest
from typer.testing import CliRunner

from authoring.cli import app


def program(name):
    path = shutil.which(name) or shutil.which(name, path="/usr/sbin")
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return path


def rows_in(folder):
    return [json.loads(line) for path in sorted(folder.glob("data/*.jsonl")) for line in path.read_bytes().splitlines()]


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def emit(project, *names):
    _in_this_process("emit", "--root", project.root, "--jobs=1", *names)


def export(project, out, *options):
    """Returns its messages."""
    return _in_this_process("export", "--root", project.root, "--out", project.root / out, *options)


def _in_this_process(*arguments):
    """This spares the start-up of the command and of its workers."""
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return result.stderr
