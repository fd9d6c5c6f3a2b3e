"""Mutations that put a chosen value into an input: an extreme of its shape, or one that the code computed."""

from typing import Any

from authoring.mining.inputs.mutators import Mutators
from authoring.mining.inputs.shapes import Shape, kind_of
from authoring.values import replaced


def at_an_extreme(args: list[Any], shape: Shape, mutators: Mutators) -> list[Any]:
    random = mutators.random
    place, path, value = random.choice(list(shape.places(args)))
    if type(value) in (int, float):
        new = type(value)(random.choice((0, place.low, place.high)))
    elif type(value) is list and place.item and random.getrandbits(1):
        new = mutators.tidied([*value, *random.choices(place.item.seen, k=place.longest)][: place.longest], place)
    elif (type(value) is str and not place.is_enum) or (type(value) in (list, dict) and not place.is_record(value)):
        new = type(value)()
    else:
        new = random.choice(place.seen)
    changed: list[Any] = replaced(args, path, new)
    return changed if shape.admits(changed) else args


def planted(args: list[Any], value: Any, shape: Shape, mutators: Mutators) -> list[Any]:
    options = []
    for place, path, part in shape.places(args):
        if type(part) is type(value) and part != value:
            options.append((path, value))
        elif type(part) is list and place.item and type(value) in place.item.kinds:
            options += [(path, mutators.tidied([*part, value], place))] * 3
        elif kind_of(part) is dict and place.entry and type(value) is str:
            options += [(path, part | {value: mutators.random.choice(place.entry.seen)})] * 3
    changed: list[Any] = replaced(args, *mutators.random.choice(options)) if options else args
    return changed if shape.admits(changed) else args
