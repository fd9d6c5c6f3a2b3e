"""Traits of an input beyond its kills. Checks that differ in them catch slips that our operators lack."""

from collections.abc import Iterator
from typing import Any

from authoring.mining.samples import Sample
from authoring.mining.shapes import Shape
from authoring.mining.tracing import Tracer

Trait = tuple[Any, ...]

# Zero and empty values are where programs most often go wrong, so each counts as several traits.
_EMPTY_WEIGHT = 4


class Variety:
    """Numbers each trait as it first appears, so that a set of them is the bits of an integer."""

    def __init__(self, tracer: Tracer, shape: Shape) -> None:
        self.tracer, self.shape = tracer, shape
        self._bits: dict[str, int] = {}

    def of(self, sample: Sample) -> int:
        traits = {*self.tracer.trace(sample).features, *_traits(sample.args, self.shape, ())}
        traits.update(_traits(sample.expected, None, ("result",)))
        return sum(1 << self._bits.setdefault(name, len(self._bits)) for name in sorted(set(map(repr, traits))))


def _size(count: int) -> int:
    return count if count < 5 else 2 + count.bit_length()


def _traits(value: Any, shape: Shape | None, place: Trait) -> Iterator[Trait]:
    if not value:
        yield from ((place, "empty", copy) for copy in range(_EMPTY_WEIGHT))
    if isinstance(value, list | dict):
        parts = [repr(part) for part in (value.values() if isinstance(value, dict) else value)]
        yield from ((place, "size", _size(len(value))), (place, "repeats", len(set(parts)) < len(parts)))
        names = list(value) if isinstance(value, dict) else parts
        yield place, "ordered", names == sorted(names)
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            is_field = bool(shape and (shape.records or key in shape.fields))
            yield from _traits(part, shape and shape.child(value, key), (*place, key if is_field else "*"))
    elif isinstance(value, str):
        yield (place, value) if shape and shape.is_enum else (place, "size", _size(len(value)))
        yield place, "padded", value != value.strip()
        yield from ((place, _character_class(character)) for character in set(value))
    elif type(value) in (int, float):
        yield place, "number", value < 0, (int(abs(value)).bit_length() + 2) // 3
        yield place, "remainder", value % 2 if value % 1 == 0 else "fraction"
    else:
        yield place, value


def _character_class(character: str) -> str:
    if not character.isascii():
        return "beyond ASCII"
    return "A" if character.isupper() else "a" if character.islower() else "0" if character.isdigit() else character
