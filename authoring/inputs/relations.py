"""Mutations that change several parts of an input alike, so that its ties, matches and gaps survive."""

from os.path import commonprefix
from typing import Any

from authoring.inputs.mutators import Mutators
from authoring.inputs.shapes import Shape
from authoring.inputs.text_numbers import DATE, days_between, days_later
from authoring.values import replaced


def changed_alike(args: list[Any], shape: Shape, mutators: Mutators) -> list[Any]:
    """Mutate one number or text, and carry the change to its relatives."""
    random = mutators.random
    scalars = [each for each in shape.places(args) if type(each[2]) in (int, float, str)]
    if not scalars:
        return args
    place, _, old = random.choice(scalars)
    new = mutators.changed_in(args, old, place)
    if type(new) is not type(old):
        return args
    only_equals = bool(random.getrandbits(1))
    for other, path, value in scalars:
        if value == old and type(value) is type(old):
            args = replaced(args, path, new)
        elif type(value) is type(old) and not only_equals:
            args = replaced(args, path, _followed(value, old, new, is_same_place=other is place))
    return args


def _followed(value: Any, old: Any, new: Any, *, is_same_place: bool) -> Any:
    """What becomes of `value` when `old` turns into `new`."""
    if not isinstance(old, str):
        return round(value + new - old, 12) if is_same_place else value
    if DATE.search(value) and (days := days_between(old, new)):
        return days_later(value, days)
    # Texts that begin alike get the same edit, if it lies within what they share.
    shared = len(commonprefix([value, old]))
    tail = old[shared:]
    return new[: len(new) - len(tail)] + value[shared:] if shared and new.endswith(tail) else value
