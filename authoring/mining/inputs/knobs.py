"""The numbers in an input that can be turned: plain ones, and numbers and dates that are written inside text."""

from typing import Any, NamedTuple

from authoring.mining.inputs.text_numbers import DATE, DIGITS, days_later, with_number
from authoring.values import leaves, replaced

DAYS = -1


class Knob(NamedTuple):
    path: tuple[Any, ...]
    run: int | None = None
    """For text, the index of a run of digits, or DAYS."""


def knobs_of(genes: list[Any]) -> list[Knob]:
    knobs = []
    for path, value in leaves(genes):
        if type(value) is int or type(value) is float:
            knobs.append(Knob(path))
        elif type(value) is str and not value.isalpha():
            knobs += [Knob(path, index) for index in range(len(DIGITS.findall(value)))]
            if DATE.search(value):
                knobs.append(Knob(path, DAYS))
    return knobs


def position(genes: list[Any], knob: Knob) -> Any:
    """The knob's number, or None if the input has no such knob. A date is at 0."""
    value = _leaf(genes, knob)
    if knob.run is None:
        return value if type(value) in (int, float) else None
    runs = DIGITS.findall(value) if type(value) is str else []
    return (0 if knob.run == DAYS else int(runs[knob.run])) if knob.run < len(runs) and runs else None


def turned(genes: list[Any], knob: Knob, amount: float) -> list[Any]:
    if (now := position(genes, knob)) is None:
        return genes  # an earlier turn changed what the strategy asks for
    value = _leaf(genes, knob)
    if knob.run == DAYS:
        new: Any = days_later(value, round(amount))
    elif knob.run is not None:
        new = with_number(value, list(DIGITS.finditer(value))[knob.run], now + round(amount))
    else:
        new = now + round(amount) if type(now) is int else round(now + amount, 12)
    changed: list[Any] = replaced(genes, knob.path, new)
    return changed


def _leaf(genes: Any, knob: Knob) -> Any:
    try:
        for key in knob.path:
            genes = genes[key]
    except (LookupError, TypeError):
        return None
    return genes
