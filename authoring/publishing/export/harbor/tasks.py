"""Each case as the folder of a Harbor task."""

import json
from functools import partial

from authoring.cases.case import Case
from authoring.errors import bad_input
from authoring.publishing.catalogue import Entry
from authoring.publishing.export.card import CARD_FILE, card
from authoring.publishing.export.dataset import Dataset, Options
from authoring.publishing.export.harbor.archive import scorer_archive
from authoring.publishing.export.harbor.verifier import CHECKS_FILE
from authoring.publishing.export.rows import common_columns
from authoring.publishing.owned_folder import OwnedFolder
from authoring.publishing.templating import as_text, render
from authoring.sandbox.tasks import Progress
from authoring.scoring.prompts import task_description

_TEMPLATED = ("instruction.md", "environment/Dockerfile", "solution/solve.sh", "tests/test.sh", "task.toml")
_FILES = (
    *("environment/solve.py", f"environment/{CHECKS_FILE}", "environment/check.pyz"),
    *("solution/solve.py", f"tests/{CHECKS_FILE}", "tests/check.pyz"),
    *_TEMPLATED,  # task.toml comes last, so a folder that Harbor takes for a task is whole
)
# An allow-list, so that what a later release adds to a harness stays out of the agent's reach.
_FOR_VISIBLE_CHECKS = ("visible", "accept", "cpu_seconds", "convention")


class HarborTasks:
    ships_projects = True

    def obstacle(self, entry: Entry, options: Options) -> str:
        return ""

    def check(self, options: Options) -> None:
        if options.edition != "member":
            raise bad_input("a Harbor task holds the hidden checks and the repair, so it needs --edition member")

    def file_names(self, dataset: Dataset) -> list[str]:
        return [f"{entry.id}/{name}" for entry in dataset.entries for name in _FILES]

    def write(self, folder: OwnedFolder, dataset: Dataset, progress: Progress) -> None:
        for split in dataset.cases:
            for case_id, files in dataset.each(split, partial(_task, dataset, split), progress):
                for name in _FILES:
                    folder.write(f"{case_id}/{name}", files[name], executable=name.endswith(".sh"))
        folder.write(CARD_FILE, card("harbor/README.md.jinja", dataset))


def _task(dataset: Dataset, split: str, case: Case) -> tuple[str, dict[str, str | bytes]]:
    broken, harness = case.broken.code, case.harness
    if dataset.options.hints == "none":  # a label names the fault, or its place
        harness = {
            **harness,
            "visible": [row | {"label": f"check {at}"} for at, row in enumerate(harness["visible"], 1)],
        }
    visible: dict[str, object] = {key: harness[key] for key in _FOR_VISIBLE_CHECKS if key in harness} | {"hidden": []}
    values = {
        "description": task_description(case, dataset.options.hints),
        "entry": case.convention.entry,
        "python": ".".join(case.provenance.python.split(".")[:2]),
        "is_downloadable": bool(case.provenance.origin),
        "metadata": _metadata(case, split, dataset.solve_rates.get(case.id)),
    }
    return case.id, {
        **{name: render(f"export/harbor/{name}.jinja", **values) for name in _TEMPLATED},
        "environment/solve.py": broken,
        f"environment/{CHECKS_FILE}": json.dumps({"stored": visible, "broken": broken}),
        "environment/check.pyz": scorer_archive(),
        "solution/solve.py": case.stages["fixed"].code,
        f"tests/{CHECKS_FILE}": json.dumps({"stored": harness, "broken": broken}),
        "tests/check.pyz": scorer_archive(),
    }


def _metadata(case: Case, split: str, solve_rate: float | None) -> dict[str, str]:
    """Values as TOML. Harbor's own `difficulty` is a word, so the figures of ours go under their own names."""
    facts = common_columns(case.whole(project=False))
    figures = facts.pop("difficulty") or {}
    facts |= {"category": case.prose.category, "split": split, "solve_rate": solve_rate, **figures}
    return {name: _toml(value) for name, value in facts.items() if value not in (None, "")}


def _toml(value: str | float) -> str:
    """JSON's scalars are TOML's, except that TOML has no surrogate pairs."""
    return json.dumps(as_text(value) if isinstance(value, str) else value, ensure_ascii=False)
