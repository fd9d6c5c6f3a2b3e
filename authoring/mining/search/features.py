"""Things that an input does or is, each numbered as it first appears so that a set of them is an integer."""

from collections.abc import Hashable
from functools import cache
from typing import Any

from authoring.mining.inputs.shapes import Shape
from authoring.values import entries

# Zero and empty values are where programs most often go wrong, so each counts as several features.
_EMPTY_WEIGHT = 3
_MOST_CACHED = 20_000


class Features(dict[Hashable, int]):
    """Gives the bit of any key."""

    def __init__(self) -> None:
        super().__init__()
        self._of_blocks: dict[bytes, int] = {}
        self._of_scalars: dict[tuple[Any, ...], int] = {}

    def __missing__(self, key: Hashable) -> int:
        bit = self[key] = 1 << len(self)
        return bit

    def of_blocks(self, flags: bytes) -> int:
        """Which blocks of the reference ran, and whether once, twice or more often."""
        if flags not in self._of_blocks:
            if len(self._of_blocks) > _MOST_CACHED:
                self._of_blocks.clear()
            self._of_blocks[flags] = sum(self[at] for at, flag in enumerate(flags) if flag)
        return self._of_blocks[flags]

    def of_value(self, value: Any, shape: Shape | None, place: Hashable) -> int:
        """Signs, sizes, classes of characters, repeats and order. They catch slips that our operators lack."""
        kind = type(value)
        if kind is not list and kind is not dict:
            if (key := (place, kind, value)) not in self._of_scalars:
                if len(self._of_scalars) > _MOST_CACHED:
                    self._of_scalars.clear()
                self._of_scalars[key] = sum(self[place, each] for each in dict.fromkeys(_scalar_traits(value, shape)))
            return self._of_scalars[key]
        is_record = shape.is_record(value) if shape else kind is dict and place == "result"
        found = 0
        for name, part in entries(value):
            child = shape and shape.child(value, name)
            found |= self.of_value(part, child, child or (place, name if is_record else "*"))
        for trait in () if is_record else _collection_traits(value):
            found |= self[place, trait]
        return found


def _size(count: int) -> int:
    return count if count < 7 else 4 + count.bit_length()


def _empty() -> list[Hashable]:
    return [("empty", copy) for copy in range(_EMPTY_WEIGHT)]


def _scalar_traits(value: Any, shape: Shape | None) -> list[Hashable]:
    traits = [] if value else _empty()
    if type(value) in (int, float):
        magnitude = (int(abs(value)).bit_length() + 1) // 2
        return [*traits, ("number", value < 0, magnitude), ("remainder", value % 2 if value % 1 == 0 else "fraction")]
    if type(value) is not str or (shape and shape.is_enum):
        return [*traits, repr(value)]
    return [*traits, ("length", _size(len(value))), ("padded", value != value.strip()), *map(_character_class, value)]


def _collection_traits(value: Any) -> list[Hashable]:
    if not value:
        return _empty()
    parts = list(map(repr, value.values() if type(value) is dict else value))
    names = list(value) if type(value) is dict else parts
    return [("size", _size(len(value))), ("repeats", len(set(parts)) < len(parts)), ("ordered", names == sorted(names))]


@cache
def _character_class(character: str) -> str:
    if not character.isascii():
        return "beyond ASCII"
    return "A" if character.isupper() else "a" if character.islower() else "0" if character.isdigit() else character
