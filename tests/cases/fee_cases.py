"""The mechanism that these tests share, and the library's commands without a process's start-up time."""

import json
import shutil
from pathlib import Path

from support import FEE_FAULTS

from authoring.cases.emitting import Request, emit_workspace
from authoring.cases.verifying import verify_paths
from authoring.mining.fixtures import updating
from authoring.sandbox.tasks import Executors
from authoring.spec.workspace import Workspace

FAULTS = {**FEE_FAULTS, "low-cap": (("500, max", "400, max"), ("500, max", "499, max"))}
EXAMPLES = """
examples:
  - label: the last free day
    args: [14, 25]
    expected: 0
  - label: "control #1"
    args: [3, 7]
"""
SPEC, MODEL, FIXTURES = (f"mechanisms/fee/{name}" for name in ("mechanism.yaml", "model.py", "fixtures.json"))
LEDGER = "mechanisms/ids.json"
CASE = "generated/fee/free-period/case-01"


def emit(project, *names, **options):
    return emit_workspace(Workspace.at(project.root), names, Request(**options), Executors(2))


def mine(project, *names, **options):
    return list(updating.mine_workspace(Workspace.at(project.root), names, updating.Request(**options), Executors(2)))


def verify(project, *paths):
    return verify_paths([Path(path) for path in paths], project.root, Executors(2))


def ids(first, last):
    return [f"FM-{number:05}" for number in range(first, last + 1)]


def ledger(project):
    return json.loads(project.read(LEDGER))["families"]


def digests(project):
    return {record["id"]: record["sha256"] for record in project.records()}


def edit(project, path, old, new):
    text = project.read(path)
    assert old in text
    project.write(path, text.replace(old, new, 1))


def edit_json(project, path, change):
    data = json.loads(project.read(path))
    change(data)
    project.write(path, json.dumps(data, indent=1))


def copy_mechanism(project, name):
    """A second mechanism that needs no mining."""
    shutil.copytree(project.root / "mechanisms/fee", project.root / "mechanisms" / name)


def file_states(project, folder=""):
    files = (path for path in (project.root / folder).rglob("*") if path.is_file() and ".fm-author" not in path.parts)
    return {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in files}


def errors(report):
    return [problem for problem in report.problems if problem.is_error]


def line_at(project, problem):
    return (project.root / problem.path).read_text("utf-8").split("\n")[problem.line - 1]
