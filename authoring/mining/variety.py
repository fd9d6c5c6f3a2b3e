"""Traits of an input beyond its kills. Checks that differ in them catch slips that our operators lack."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from authoring.mining.samples import Sample
from authoring.mining.shapes import Shape
from authoring.mining.tracing import Tracer
from authoring.values import entries, replaced

Trait = tuple[Any, ...]

# Zero and empty values are where programs most often go wrong, so each counts as several traits.
_EMPTY_WEIGHT = 4
_PROBED_SEQUENCES = 3
_LONGEST_PROBED = 7


class Variety:
    """Numbers each trait as it first appears, so that a set of them is the bits of an integer."""

    def __init__(self, tracer: Tracer, shape: Shape) -> None:
        self.tracer, self.shape = tracer, shape
        self._bits: dict[Trait, int] = {}
        self._known: dict[Sample, int] = {}

    def of(self, sample: Sample) -> int:
        if sample not in self._known:
            trace = self.tracer.trace(sample)
            traits = sorted(trace.features, key=hash)
            empty = [at for at, value in enumerate(sample.args) if not value]
            traits += [(at, "empty at", branch) for at in empty for branch in trace.rounds]
            traits += self._ends_that_matter(sample)
            _add_traits(traits, sample.args, self.shape, ())
            _add_traits(traits, sample.expected, None, ("result",))
            numbers = {self._bits.setdefault(trait, len(self._bits)) for trait in traits}
            self._known[sample] = sum(1 << number for number in numbers)
        return self._known[sample]

    def _ends_that_matter(self, sample: Sample) -> Iterator[Trait]:
        """A long input tests a loop only if the result depends on its first and last items."""
        longest: dict[Trait, tuple[Trait, Any]] = {}
        for place, path, value in _sequences(sample.args, self.shape, (), ()):
            if place not in longest or len(value) > len(longest[place][1]):
                longest[place] = path, value
        subject = self.tracer.subject
        for place, (path, value) in list(longest.items())[:_PROBED_SEQUENCES]:
            items = list(value.items()) if type(value) is dict else value
            for end, rest in enumerate((items[1:], items[:-1])):
                if subject.mechanism.has_valid and sample.can_vary:
                    shorter = subject.sample(replaced(sample.args, path, type(value)(rest)))
                    if shorter and shorter.raw == sample.raw:
                        continue
                yield from ((place, "matters", end, size) for size in range(1, min(len(value), _LONGEST_PROBED)))


def _sequences(value: Any, shape: Shape | None, place: Trait, path: Trait) -> Iterator[tuple[Trait, Trait, Any]]:
    """The lists, tables and texts of free length that have several items, each with its place and path."""
    if shape is None or type(value) not in (list, dict, str):
        return
    is_record = bool(shape.records or shape.required)
    if len(value) > 1 and not is_record and not (type(value) is str and shape.is_enum):
        yield place, path, value
    for key, part in entries(value):
        yield from _sequences(part, shape.child(value, key), (*place, key if is_record else "*"), (*path, key))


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
        for key, part in entries(value):
            is_field = shape and (shape.records or key in shape.fields)
            _add_traits(traits, part, shape and shape.child(value, key), (*place, key if is_field else "*"))
    else:
        traits.append((place, value))


@cache
def _character_class(character: str) -> str:
    if not character.isascii():
        return "beyond ASCII"
    return "A" if character.isupper() else "a" if character.islower() else "0" if character.isdigit() else character
