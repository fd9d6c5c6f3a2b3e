"""imported.json: the published checks of imported faults, kept until the author mines afresh."""

from collections.abc import Mapping
from pathlib import Path

from authoring.errors import bad_input
from authoring.files import read_versioned, shown
from authoring.spec.mechanism import VARIANTS, Check, Table
from authoring.values import json_lines

FORMAT = 1


def read_imported(path: Path) -> dict[str, Table]:
    if not path.exists():
        return {}
    try:
        return {
            fault: [[Check(**row) for row in variants[str(n)]] for n in range(1, VARIANTS + 1)]
            for fault, variants in read_versioned(path, FORMAT)["faults"].items()
        }
    except (KeyError, TypeError, AttributeError):
        raise bad_input("is damaged; restore it, or delete it to mine the checks afresh", shown(path)) from None


def imported_text(tables: Mapping[str, Table]) -> str:
    faults = {
        fault: {str(n): [check._asdict() for check in variant] for n, variant in enumerate(table, 1)}
        for fault, table in tables.items()
    }
    return json_lines({"format": FORMAT, "faults": faults}, 4) + "\n"
