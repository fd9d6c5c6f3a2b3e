"""A record's `harness`: all that scoring needs, with no workspace."""

from collections.abc import Iterable, Sequence
from typing import Any

from authoring import limits
from authoring.spec.mechanism import Check
from authoring.values import to_json

FORMAT = 1


def hidden_rows(checks: Iterable[tuple[list[Any], Any]]) -> list[dict[str, str]]:
    """Values are JSON texts, so that the digest, which sorts keys, still covers their order."""
    rows = {to_json(args): to_json(expected) for args, expected in checks}
    return [{"args": args, "expected": expected} for args, expected in rows.items()]


def harness(
    visible: Sequence[Check], hidden: Sequence[dict[str, str]], accept: str | None, steps: int
) -> dict[str, Any]:
    rows = [{"label": label, "args": to_json(args), "expected": to_json(expected)} for label, args, expected in visible]
    shown = {row["args"] for row in rows}
    return {
        "format": FORMAT,
        "entry_point": "solve",
        "cpu_seconds": limits.cpu_seconds(steps),
        "accept": accept,
        "visible": rows,
        "hidden": [row for row in hidden if row["args"] not in shown],
    }
