"""case.json: its digest, and reading it."""

import json
import re
from typing import Any, cast

from authoring.errors import AuthoringError, bad_input
from authoring.files import format_problem, require_writable
from authoring.json_places import line_of, spelled
from authoring.spec.mechanism import STAGES, VARIANTS
from authoring.values import json_lines, sha256
from authoring.values.convention import Convention

Record = dict[str, Any]

GENERATOR = "fm-author"
FORMAT = 3
RECORD_FILE = "case.json"
SHARED_NAME = re.compile(r"[0-9a-f]{32}\.json")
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
    covered = _without(timeless(record), "sha256")
    return sha256(json.dumps(covered, sort_keys=True, separators=(",", ":"), ensure_ascii=False))


def timeless(record: Record) -> Record:
    """Without what depends on the machine or the moment."""
    return record | {
        "provenance": _without(record["provenance"], "generated_at", "python"),
        "verification": {stage: _without(run, "elapsed_ms") for stage, run in record["verification"].items()},
    }


def _without(mapping: dict[str, Any], *keys: str) -> dict[str, Any]:
    return {key: value for key, value in mapping.items() if key not in keys}


def sealed(record: Record) -> Record:
    return record | {"sha256": digest(record)}


def is_ours(record: Record) -> bool:
    """Either mark is enough, so that one changed field cannot switch off the check of the digest."""
    provenance = record["provenance"]
    return bool(provenance.get("generator") == GENERATOR or {"format", "mechanism", "fault"} <= provenance.keys())


def checked_record(record: Any, path: str, text: str = "") -> Record:
    """Refuse anything that lacks the fields of a Failure Map record. Its `text` gives an error a line."""

    def refusal(message: str, *place: str) -> AuthoringError:
        return bad_input(message, path, line_of(place, text) if text else None)

    def require(holder: Any, shape: dict[str, type], *place: str) -> None:
        for key, kind in shape.items():
            if not isinstance(holder, dict) or type(holder.get(key)) is not kind:
                message = f"is not a case record: `{spelled((*place, key))}` is missing or has the wrong type"
                raise refusal(message, *place, key)

    require_writable(record, path)
    # Before the other fields, which a newer format may have changed.
    has_format = isinstance(record, dict) and isinstance(record.get("provenance"), dict) and is_ours(record)
    if has_format and (problem := format_problem(record["provenance"].get("format"), FORMAT)):
        raise refusal(problem, "provenance", "format")
    require(record, _SHAPE)
    try:
        Convention.of(record)
    except ValueError as error:
        raise refusal(f"is not a case record: `convention` {error}", "convention") from None
    for stage in dict.fromkeys(["broken", "attempt", *record["implementations"], *record["verification"]]):
        if stage not in STAGES:
            raise refusal(f"is not a case record: it has the unknown stage `{stage}`", "implementations", stage)
        require(record["implementations"].get(stage), {"source": str, "sha256": str}, "implementations", stage)
        require(record["verification"].get(stage), _RUN_SHAPE, "verification", stage)
    places = record.get("shared", {})
    if not isinstance(places, dict) or not all(map(_is_place, places.values())):
        raise refusal("is not a case record: `shared` must say where each of its fields is", "shared")
    if not 1 <= record["variant"] <= VARIANTS:
        raise refusal(f"is not a case record: `variant` must be from 1 to {VARIANTS}", "variant")
    return cast(Record, record)


def _is_place(place: Any) -> bool:
    return isinstance(place, dict) and ("file" not in place or bool(SHARED_NAME.fullmatch(str(place["file"]))))


def record_text(record: Record) -> str:
    return json_lines(record, 4) + "\n"
