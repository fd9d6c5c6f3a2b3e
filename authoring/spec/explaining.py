"""Say in an author's words what pydantic found wrong."""

import difflib
from collections.abc import Callable, Sequence
from typing import Any

from authoring.errors import Problem
from authoring.spec.workspace import NAME_RULE
from authoring.spec.yaml_values import Document, Place

_PATTERN_RULES = {
    "requires": "must be pinned as NAME==VERSION, such as `numpy==2.3.1`",
    "id_prefix": "must be up to 16 ASCII letters and digits, starting with a letter; the `-` is added for you",
    "renamed_from": "must be the former FAULT or MECHANISM/FAULT",
    "raises": "must be the name of an exception, such as ValueError",
}
_RULES = {
    **dict.fromkeys(("model_type", "dict_type"), "must be a mapping of `key: value` lines"),
    **dict.fromkeys(("int_parsing", "int_type"), "must be a whole number, in digits"),
    **dict.fromkeys(("float_parsing", "float_type", "finite_number"), "must be a number, such as 1.0e-9"),
    **dict.fromkeys(("bool_parsing", "bool_type"), "must be true or false"),
    **dict.fromkeys(("string_too_short", "too_short"), "must not be empty"),
    "list_type": "must be a list: `[a, b]`, or one `- ` line for each item",
    "string_type": "must be text; put it in quotes",
}


def problems_from(details: Sequence[Any], document: Document, keys_at: Callable[[Place], list[str]]) -> list[Problem]:
    """One problem for each mistake: a misspelt key is not also a missing one."""
    placed = [(_place(detail), detail) for detail in details]
    meant = {
        place: nearest[0]
        for place, detail in placed
        if detail["type"] == "extra_forbidden"
        and (nearest := difflib.get_close_matches(str(place[-1]).lower(), keys_at(place[:-1]), 1, 0.5))
    }
    explained = document.refused | {(*place[:-1], key) for place, key in meant.items()}
    problems = []
    for place, detail in placed:
        if place in (explained if detail["type"] == "missing" else document.refused):
            continue
        if detail["type"] == "extra_forbidden":
            keys = ", ".join(keys_at(place[:-1]))
            hint = f"did you mean `{meant[place]}`?" if place in meant else f"the keys here are {keys}"
            message = f"unknown key `{_visible(place[-1])}`; {hint}"
        else:
            message = _message(place, detail)
        problems.append(Problem(message, document.path, document.line_of(place)))
    return problems


def _place(detail: Any) -> Place:
    """The path in the file, without the steps that pydantic adds for the members of a union."""
    place = tuple(part for part in detail["loc"] if part not in ("<function>", "<edit>", "<edits>", "[key]"))
    return place[:-1] if _is_edit_text(place[:-1]) else place


def _is_edit_text(place: Place) -> bool:
    return len(place) > 3 and place[-1] in ("replace", "with")


def _message(place: Place, detail: Any) -> str:
    kind, key = detail["type"], place[-1] if place else ""
    name = f"`{'.'.join(map(_visible, place))}`" if place else "the file"
    if kind == "missing":
        return f"{name} is missing"
    if "[key]" in detail["loc"]:
        return f"`{_visible(key)}` cannot name a fault: {NAME_RULE}"
    if place == ("format",) and kind == "less_than_equal":
        return f"format {detail['input']} needs a newer fm-author"
    if _is_edit_text(place):
        return f"{name} {_RULES['string_too_short' if detail['input'] == '' else 'string_type']}"
    if kind == "string_pattern_mismatch":
        return f"{name} {_PATTERN_RULES[str(place[0] if isinstance(key, int) else key)]}"
    if key == "combine" and len(place) == 3:
        return f"{name} must be a list of two to four faults, as in `[first, second]`"
    return f"{name} {_RULES.get(kind) or detail['msg'].replace('Input should', 'must')}"


def _visible(key: str | int) -> str:
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in str(key))
