"""Mutations that take their material from outside the input: another input, its shape, or a computed value."""

from typing import Any

from authoring.inputs.mutators import Mutators
from authoring.inputs.shapes import Shape, kind_of
from authoring.values import replaced


def joined(first: Any, second: Any, shape: Shape, mutators: Mutators) -> Any:
    """Sequences and tables are put together; of anything else, one is taken."""
    random, kind = mutators.random, kind_of(first)
    if kind == kind_of(second) and type(first) in (list, dict) and shape.is_record(first):
        if kind is list and (columns := shape.columns(first)) and columns is shape.columns(second):
            return [joined(*parts, mutators) for parts in zip(first, second, columns)]
        if kind is not list:
            return {
                key: joined(item, second[key], child, mutators) if key in second else item
                for key, item in first.items()
                if (child := shape.child(first, key))
            }
    first, second = random.sample((first, second), 2)
    if kind_of(first) == kind_of(second) and random.randrange(4):
        if kind is dict:
            return first | second
        if kind is list and shape.item:
            return mutators.tidied((first + second)[: random.randint(shape.longest, 2 * shape.longest)], shape)
        if kind is str and not shape.is_enum:
            return first + second
    return first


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
