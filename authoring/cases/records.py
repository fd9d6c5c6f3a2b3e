"""case.json: its digest, and reading it."""

import json
from pathlib import Path
from typing import Any

from authoring.errors import bad_input
from authoring.files import read_json, shown
from authoring.spec.mechanism import STAGES, VARIANTS
from authoring.values import json_lines, sha256

Record = dict[str, Any]

GENERATOR = "fm-author"
FORMAT = 1
RECORD_FILE = "case.json"
CASE_FILES = (RECORD_FILE, *(f"{stage}.py" for stage in STAGES))

_TEXT_FIELDS = (
    *("id", "title", "abstract", "category", "contract", "contract_signature", "evaluation_group", "family"),
    *("root_cause", "failed_approach", "relevance", "limitations", "sha256"),
)
_SHAPE: dict[str, type] = {
    **dict.fromkeys(_TEXT_FIELDS, str),
    **dict.fromkeys(("variant", "checks"), int),
    **dict.fromkeys(("provenance", "implementations", "verification"), dict),
}
_RUN_SHAPE: dict[str, type] = {
    "exit_code": int,
    "passed": bool,
    "stdout": str,
    "stderr": str,
    "observations": list,
}


def digest(record: Record) -> str:
    covered = _without(record, "sha256") | {
        "provenance": _without(record["provenance"], "generated_at", "python"),
        "verification": {stage: _without(run, "elapsed_ms") for stage, run in record["verification"].items()},
    }
    return sha256(json.dumps(covered, sort_keys=True, separators=(",", ":"), ensure_ascii=False))


def _without(mapping: dict[str, Any], *keys: str) -> dict[str, Any]:
    return {key: value for key, value in mapping.items() if key not in keys}


def sealed(record: Record) -> Record:
    return record | {"sha256": digest(record)}


def is_ours(record: Record) -> bool:
    provenance = record["provenance"]
    return bool(provenance.get("generator") == GENERATOR or {"format", "mechanism", "fault"} <= provenance.keys())


def read_record(path: Path) -> Record:
    return checked_record(read_json(path), shown(path))


def checked_record(record: Any, path: str) -> Record:
    """Refuse anything that lacks the fields of a Failure Map record."""

    def require(holder: Any, shape: dict[str, type], prefix: str = "") -> None:
        for key, kind in shape.items():
            if not isinstance(holder, dict) or not isinstance(holder.get(key), kind):
                raise bad_input(f"is not a case record: `{prefix}{key}` is missing or has the wrong type", path)

    require(record, _SHAPE)
    if is_ours(record) and record["provenance"].get("format") != FORMAT:
        raise bad_input(f"has format {record['provenance'].get('format')!r}, which needs a newer fm-author", path)
    for stage in dict.fromkeys(["broken", "attempt", *record["implementations"], *record["verification"]]):
        require(record["implementations"].get(stage), {"source": str, "sha256": str}, f"implementations.{stage}.")
        require(record["verification"].get(stage), _RUN_SHAPE, f"verification.{stage}.")
        if stage not in STAGES:
            raise bad_input(f"is not a case record: it has the unknown stage `{stage}`", path)
    if not 1 <= record["variant"] <= VARIANTS:
        raise bad_input(f"is not a case record: `variant` must be from 1 to {VARIANTS}", path)
    try:
        json.dumps(record, ensure_ascii=False).encode()
    except UnicodeEncodeError:
        raise bad_input("has half of a surrogate pair, which is not text", path) from None
    return record  # type: ignore[no-any-return]


def record_text(record: Record) -> str:
    return json_lines(record, 4) + "\n"
