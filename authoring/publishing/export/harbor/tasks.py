"""Each case as the folder of a Harbor task."""

import json
import shlex
from collections.abc import Iterable
from typing import Any

from authoring.cases.case import Case
from authoring.errors import bad_input
from authoring.licensing.texts import LICENSE_FILE
from authoring.publishing.catalogue import Entry, by_family
from authoring.publishing.export.card import CARD_FILE, card
from authoring.publishing.export.dataset import Dataset, Options
from authoring.publishing.export.harbor import projects
from authoring.publishing.export.harbor.archive import scorer_archive
from authoring.publishing.export.harbor.verifier import CHECKS_FILE, NOT_SEARCHED, PROJECT_FOLDER, REQUIREMENTS_FOLDER
from authoring.publishing.export.rows import common_columns
from authoring.publishing.notices import case_notice
from authoring.publishing.owned_folder import OwnedFolder
from authoring.publishing.templating import as_text, render
from authoring.sandbox.tasks import Progress
from authoring.scoring.prompts import Hints, task_description
from authoring.source.program import SINGLE_FILE

Files = dict[str, str | bytes]

# task.toml comes last, so a folder that Harbor takes for a task is whole.
_TEMPLATED = ("instruction.md", "environment/Dockerfile", "solution/solve.sh", "tests/test.sh", "task.toml")
_JUDGE = [f"{folder}/{name}" for folder in ("environment", "tests") for name in (CHECKS_FILE, "check.pyz")]
# An allow-list, so that what a later release adds to a harness stays out of the agent's reach.
_FOR_VISIBLE_CHECKS = ("accept", "cpu_seconds", "convention")


class HarborTasks:
    ships_projects = True

    def project_code(self, entry: Entry, case: Case, options: Options) -> Iterable[str]:
        files = projects.project_of(entry, case).library("").files if case.layout else {}
        return (text for path, text in files.items() if path.endswith(".py"))

    def obstacle(self, entry: Entry, options: Options) -> str:
        return ""

    def check(self, options: Options) -> None:
        if options.edition != "member":
            raise bad_input("a Harbor task holds the hidden checks and the repair, so it needs --edition member")

    def file_names(self, dataset: Dataset) -> list[str]:
        names: list[str] = []
        for entries in by_family(dataset.entries).values():
            code = _code_files(entries[0], entries[0].case("member"))
            names += [f"{entry.id}/{name}" for entry in entries for name in (*code, *_JUDGE, LICENSE_FILE, *_TEMPLATED)]
        return names

    def write(self, folder: OwnedFolder, dataset: Dataset, progress: Progress) -> None:
        for split, entries in dataset.cases.items():
            for entry in entries:
                for name, content in _task(dataset, split, entry).items():
                    folder.write(f"{entry.id}/{name}", content, executable=name.endswith(".sh"))
                progress.advance()
        has_projects = any(entry.has_project for entry in dataset.entries)
        values = {"has_projects": has_projects, "not_searched": NOT_SEARCHED}
        folder.write(CARD_FILE, card("harbor/README.md.jinja", dataset, **values))


def _task(dataset: Dataset, split: str, entry: Entry) -> Files:
    case, hints = entry.case("member"), dataset.options.hints
    broken = case.projects.get("broken", case.broken.program)
    values = {
        "description": task_description(case, hints, in_project=True),
        "entry": broken.entry,
        "work": PROJECT_FOLDER if case.layout else SINGLE_FILE,
        "project": _project_values(case) if case.layout else None,
        "requirements": shlex.join(case.requirements),
        "requirements_folder": REQUIREMENTS_FOLDER,
        "python": ".".join(case.provenance.python.split(".")[:2]),
        "is_downloadable": bool(case.provenance.origin or case.layout),
        "metadata": _metadata(case, split, dataset.solve_rates.get(case.id)),
    }
    judged = {"broken": broken.to_json(), "layout": projects.whole_layout(case) if case.layout else None}
    visible = _visible_harness(case, hints)
    whole = visible | {"hidden": case.harness["hidden"]}
    return {
        **_code_files(entry, case),
        f"environment/{CHECKS_FILE}": json.dumps({"stored": visible, **judged}),
        "environment/check.pyz": scorer_archive(),
        f"tests/{CHECKS_FILE}": json.dumps({"stored": whole, **judged}),
        "tests/check.pyz": scorer_archive(),
        LICENSE_FILE: case_notice(entry),
        **{name: render(f"export/harbor/{name}.jinja", **values) for name in _TEMPLATED},
    }


def _code_files(entry: Entry, case: Case) -> Files:
    """What the agent edits, and what the oracle puts in its place."""
    if not case.layout:
        return {f"environment/{SINGLE_FILE}": case.broken.code, f"solution/{SINGLE_FILE}": case.stages["fixed"].code}
    project = projects.project_of(entry, case)
    folders = {"environment": projects.broken_files(case, project), "solution": projects.repaired_files(case, project)}
    return {f"{name}/{PROJECT_FOLDER}/{path}": data for name, files in folders.items() for path, data in files.items()}


def _project_values(case: Case) -> dict[str, str]:
    broken, fixed, imports = case.projects["broken"], case.projects["fixed"], projects.whole_layout(case).imports
    return {
        "module": broken.module,
        "imports": shlex.quote(f"/app/{PROJECT_FOLDER}/{imports}"),
        "repaired": shlex.join(path for path, text in fixed.files.items() if text != broken.files[path]),
    }


def _visible_harness(case: Case, hints: Hints) -> dict[str, Any]:
    harness, rows = case.harness, []
    for number, row in enumerate(harness["visible"], 1):
        # A label names the fault, or its place.
        rows.append(row | {"label": f"check {number}" if hints == "none" else as_text(row["label"])})
    visible = {key: harness[key] for key in _FOR_VISIBLE_CHECKS if key in harness} | {"visible": rows, "hidden": []}
    if origin := harness.get("oracle", {}).get("standard_origin"):
        visible["oracle"] = {"standard_origin": origin}  # which a repair may not import
    return visible


def _metadata(case: Case, split: str, solve_rate: float | None) -> dict[str, str]:
    """Values as TOML. Harbor's own `difficulty` is a word, so the figures of ours go under their own names."""
    facts = common_columns(case.whole(project=False))
    figures = facts.pop("difficulty") or {}
    facts |= {"category": case.prose.category, "split": split, "solve_rate": solve_rate, **figures}
    facts["not_searched"] = NOT_SEARCHED
    return {name: _toml(value) for name, value in facts.items() if value not in (None, "")}


def _toml(value: str | float) -> str:
    """JSON's scalars are TOML's, except that TOML has no surrogate pairs."""
    return json.dumps(as_text(value) if isinstance(value, str) else value, ensure_ascii=False)
