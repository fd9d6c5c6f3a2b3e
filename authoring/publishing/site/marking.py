"""A value as a Python literal in HTML, with the parts that differ from another value marked."""

from typing import Any

from markupsafe import Markup, escape

from authoring.cases.literals import literal
from authoring.runtime import equal

_ABSENT = object()


def plain(value: Any) -> Markup:
    return escape(literal(value))


def marked(value: Any, other: Any) -> Markup:
    return Markup(_marked(value, other))


def _marked(value: Any, other: Any) -> str:
    if equal(value, other):
        return plain(value)
    if isinstance(value, list) and isinstance(other, list):
        items = [_marked(item, other[at] if at < len(other) else _ABSENT) for at, item in enumerate(value)]
        return f"[{', '.join(items)}]"
    if isinstance(value, dict) and isinstance(other, dict):
        items = [
            f"{plain(key)}: {_marked(item, other[key])}"
            if key in other
            else f"<mark>{plain(key)}: {plain(item)}</mark>"
            for key, item in value.items()
        ]
        return f"{{{', '.join(items)}}}"
    return f"<mark>{plain(value)}</mark>"
