"""Traits of an input beyond its kills. Checks that differ in them catch slips that our operators lack."""

from functools import cache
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
        self._bits: dict[Trait, int] = {}
        self._known: dict[Sample, int] = {}

    def of(self, sample: Sample) -> int:
        if sample not in self._known:
            traits = sorted(self.tracer.trace(sample).features, key=hash)
            _add_traits(traits, sample.args, self.shape, ())
            _add_traits(traits, sample.expected, None, ("result",))
            numbers = {self._bits.setdefault(trait, len(self._bits)) for trait in traits}
            self._known[sample] = sum(1 << number for number in numbers)
        return self._known[sample]


def _size(count: int) -> int:
    return count if count < 5 else 2 + count.bit_length()


def _add_traits(traits: list[Trait], value: Any, shape: Shape | None, place: Trait) -> None:
    kind = type(value)
    if not value:
        traits += [(place, "empty", copy) for copy in range(_EMPTY_WEIGHT)]
    if kind is int or kind is float:
        traits.append((place, "number", value < 0, (int(abs(value)).bit_length() + 2) // 3))
        traits.append((place, "remainder", value % 2 if value % 1 == 0 else "fraction"))
    elif kind is str:
        traits.append((place, value) if shape and shape.is_enum else (place, "size", _size(len(value))))
        traits.append((place, "padded", value != value.strip()))
        traits += [(place, each) for each in dict.fromkeys(map(_character_class, value))]
    elif kind is list or kind is dict:
        parts = list(map(repr, value.values() if kind is dict else value))
        names = list(value) if kind is dict else parts
        traits += [(place, "size", _size(len(value))), (place, "repeats", len(set(parts)) < len(parts))]
        traits.append((place, "ordered", names == sorted(names)))
        for key, part in value.items() if kind is dict else enumerate(value):
            is_field = shape and (shape.records or key in shape.fields)
            _add_traits(traits, part, shape and shape.child(value, key), (*place, key if is_field else "*"))
    else:
        traits.append((place, value))


@cache
def _character_class(character: str) -> str:
    if not character.isascii():
        return "beyond ASCII"
    return "A" if character.isupper() else "a" if character.islower() else "0" if character.isdigit() else character
