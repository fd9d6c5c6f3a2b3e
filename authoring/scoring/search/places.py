"""The parts of an input, and how large or long each kind of part can be."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from authoring import tuning
from authoring.mining.inputs.shapes import Path, Shape
from authoring.mining.inputs.space import Space
from authoring.mining.inputs.text_numbers import DATE
from authoring.oracle.outcome import freeze
from authoring.values import entries, replaced

Args = list[Any]
Kind = tuple[Shape, str]
_NO_BOUND, _LARGEST_FLOAT = 10**13, 1e290
_HALVINGS = 5


class Place(NamedTuple):
    shape: Shape
    label: str
    """The word that heads its record, as a method's name does a call. It may decide what the value means."""
    path: Path
    value: Any

    @property
    def kind(self) -> Kind:
        return self.shape, self.label

    @property
    def is_number(self) -> bool:
        return type(self.value) in (int, float) and abs(self.value) < _LARGEST_FLOAT

    @property
    def is_list(self) -> bool:
        return type(self.value) is list and bool(self.shape.item)

    @property
    def is_text(self) -> bool:
        return self.is_name and not self.shape.is_enum

    @property
    def is_name(self) -> bool:
        """Any text that varies, even among a few, but for the spelling of a date or a decimal."""
        return type(self.value) is str and len(self.shape.texts) > 1 and not str(self.path[-1]).startswith("$")

    @property
    def has_digits(self) -> bool:
        is_varied = type(self.value) is str and not self.shape.is_enum and len(self.shape.texts) > 1
        return is_varied and any(map(str.isdigit, self.value)) and not DATE.search(self.value)


def places_in(args: Args, shape: Shape) -> list[Place]:
    found = [Place(shape, "", (), args)]
    for shape, label, path, value in found:
        if type(value) is list and (columns := shape.columns(value)):
            label = value[0] if type(value[0]) is str and columns[0].is_enum else label
            found += [Place(columns[at], label, (*path, at), item) for at, item in enumerate(value)]
        elif type(value) in (list, dict):
            children = ((shape.child(value, key), key, item) for key, item in entries(value))
            found += [Place(child, label, (*path, key), item) for child, key, item in children if child]
    return found


class Extents:
    """`known` are valid inputs. Stored checks reach most of the bounds, and `valid` is asked about the rest."""

    def __init__(self, space: Space, known: Sequence[Args]) -> None:
        self._space = space
        self._ends: dict[Kind, list[tuple[float, Args, Path]]] = {}
        self._ranges: dict[Kind, tuple[float, float]] = {}
        self._lengths: dict[Shape, int] = {}
        for args in known:
            for shape, label, path, value in places_in(args, space.shape):
                if type(value) in (list, str):
                    self._lengths[shape] = max(self._lengths.get(shape, 0), len(value))
                elif type(value) in (int, float) and abs(value) < _NO_BOUND:
                    ends = self._ends.setdefault((shape, label), [(value, args, path)] * 2)
                    if not ends[0][0] <= value <= ends[1][0]:
                        ends[value > ends[1][0]] = value, args, path

    def longest(self, shape: Shape) -> int:
        return max(self._lengths.get(shape, 0), shape.longest, 2)

    def range(self, kind: Kind) -> tuple[float, float]:
        if kind not in self._ranges:
            low, high = self._ends.get(kind) or [(0, [], ())] * 2
            self._ranges[kind] = self._farthest(*low) if low[0] < 0 else low[0], self._farthest(*high)
        return self._ranges[kind]

    def _farthest(self, value: float, args: Args, path: Path) -> float:
        """Outwards from zero, to within a few percent."""

        def is_valid(number: float) -> bool:
            changed = replaced(args, path, type(value)(number))
            return self._space.oracle.if_valid(changed, freeze(changed)) is not None

        if not value or not is_valid(value + (1 if value > 0 else -1)):
            return value
        near = value
        while is_valid(far := near * 4):
            if abs(near := far) > _NO_BOUND:
                return max(value, tuning.OPEN_NUMBER) if value > 0 else min(value, -tuning.OPEN_NUMBER)
        for _ in range(_HALVINGS):
            middle = type(value)((near + far) / 2)
            near, far = (middle, far) if is_valid(middle) else (near, middle)
        return near
