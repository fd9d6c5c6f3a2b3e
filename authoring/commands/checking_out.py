"""`checkout`: write the source that a case was harvested from, with one stage's edit."""

import os
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from authoring.cases.case import Case
from authoring.errors import Problem, Report, bad_input
from authoring.files import shown
from authoring.scoring.cases import find_case, require_layout, workspaces_of
from authoring.spec.checkouts import checkout_files
from authoring.spec.projects import SUFFIX, Layout, Project


@dataclass
class CheckoutReport(Report):
    id: str = ""
    stage: str = ""
    folder: str = ""
    files: list[str] = field(default_factory=list)
    requirements: list[str] = field(default_factory=list)


def check_out(name: str, folder: Path, stage: str, root: Path) -> CheckoutReport:
    case = find_case(name, root)
    layout = require_layout(case)
    if stage not in case.projects:
        raise bad_input(f"has no {stage} stage, as its repair is held back", case.path)
    if os.path.lexists(folder) and (not folder.is_dir() or any(folder.iterdir())):
        raise bad_input("is not an empty folder, and `checkout` overwrites nothing", shown(folder))
    program, project = case.projects[stage], _project(case, layout, root)
    files = checkout_files(program, layout, project)
    _write(folder, files)
    report = CheckoutReport([], case.id, stage, str(folder), sorted(files), list(program.requirements))
    if not project:
        message = f"has only the files that the case runs; the rest are in its workspace's {layout.project}{SUFFIX}"
        report.problems.append(Problem(message, shown(folder), kind="notice"))
    return report


def _project(case: Case, layout: Layout, root: Path) -> Project | None:
    for top in workspaces_of(case, root):
        if (top / "mechanisms" / Path(layout.project + SUFFIX).name).is_file():
            return Project.read(top / "mechanisms", Path(layout.project).name)
    return None


def _write(folder: Path, files: dict[str, bytes]) -> None:
    """Half a project would look like a whole one, so a failure leaves nothing."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        for path, data in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(data)
    except BaseException:
        for top in {folder / path.partition("/")[0] for path in files}:
            if top.is_dir():
                shutil.rmtree(top, ignore_errors=True)
            else:
                top.unlink(missing_ok=True)
        raise
