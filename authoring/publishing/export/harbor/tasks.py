"""Each case as the folder of a Harbor task."""

import json
from functools import partial

from authoring.cases.records import Record
from authoring.errors import bad_input
from authoring.publishing.export.card import CARD_FILE, card
from authoring.publishing.export.dataset import Dataset, Options
from authoring.publishing.export.harbor.archive import scorer_archive
from authoring.publishing.export.harbor.verifier import CHECKS_FILE
from authoring.publishing.export.rows import KEY_COLUMNS, credit_and_difficulty
from authoring.publishing.owned_folder import OwnedFolder
from authoring.publishing.templating import render
from authoring.sandbox.tasks import Progress
from authoring.scoring.cases import code_of
from authoring.scoring.prompts import task_description
from authoring.values.convention import Convention

_TEMPLATED = ("instruction.md", "environment/Dockerfile", "solution/solve.sh", "tests/test.sh", "task.toml")
_FILES = (
    *("environment/solve.py", f"environment/{CHECKS_FILE}", "environment/check.pyz"),
    *("solution/solve.py", f"tests/{CHECKS_FILE}", "tests/check.pyz"),
    *_TEMPLATED,  # task.toml comes last, so a folder that Harbor takes for a task is whole
)
# An allow-list, so that what a later release adds to a harness stays out of the agent's reach.
_FOR_VISIBLE_CHECKS = ("visible", "accept", "cpu_seconds", "convention")


class HarborTasks:
    needs_repair = True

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


def _task(dataset: Dataset, split: str, record: Record) -> tuple[str, dict[str, str | bytes]]:
    broken, harness = code_of(record, "broken"), record["harness"]
    visible: dict[str, object] = {key: harness[key] for key in _FOR_VISIBLE_CHECKS if key in harness} | {"hidden": []}
    values = {
        "description": task_description(record, dataset.options.hints),
        "entry": Convention.of(record).entry,
        "python": ".".join(record["provenance"]["python"].split(".")[:2]),
        "metadata": _metadata(record, split, dataset.solve_rates.get(record["id"])),
    }
    return record["id"], {
        **{name: render(f"export/harbor/{name}.jinja", **values) for name in _TEMPLATED},
        "environment/solve.py": broken,
        f"environment/{CHECKS_FILE}": json.dumps({"stored": visible, "broken": broken}),
        "environment/check.pyz": scorer_archive(),
        "solution/solve.py": code_of(record, "fixed"),
        f"tests/{CHECKS_FILE}": json.dumps({"stored": harness, "broken": broken}),
        "tests/check.pyz": scorer_archive(),
    }


def _metadata(record: Record, split: str, solve_rate: float | None) -> dict[str, str]:
    """Values as TOML. Harbor's own `difficulty` is a word, so the figures of ours go under their own names."""
    facts = credit_and_difficulty(record)
    figures = facts.pop("difficulty") or {}
    facts |= {name: record[name] for name in (*(column.name for column in KEY_COLUMNS), "category")}
    facts |= {"split": split, "solve_rate": solve_rate, **figures}
    return {name: _toml(value) for name, value in facts.items() if value not in (None, "")}


def _toml(value: str | float) -> str:
    """JSON's scalars are TOML's, except that TOML has no surrogate pairs and wants DEL escaped."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
