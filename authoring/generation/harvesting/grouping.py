"""Put near-duplicates in one evaluation group, so that a split never has one on each side.

Code is compared by MinHash (Broder, 1997) over runs of tokens, with the names that an author chooses left out.
"""

import builtins
import keyword
import re
import zlib
from collections import defaultdict
from random import Random
from typing import NamedTuple

from authoring.generation.harvesting.targets import Target
from authoring.generation.inference.clues import prose

_BANDS, _BAND_SIZE, _RUN_LENGTH, _SIMILARITY = 16, 3, 4, 0.65
_SHORTEST_TELLING_TEXT = 30
_PRIME = 2**61 - 1
_MULTIPLIERS = [int(Random(index).random() * _PRIME) | 1 for index in range(_BANDS * _BAND_SIZE)]
_FIXED_WORDS = {*keyword.kwlist, *(name for name in vars(builtins) if not name.startswith("_"))}


class Likeness(NamedTuple):
    sketch: list[int]
    marks: list[int]
    """Sharing one is enough: the same words, or the same examples with the same results."""


def likeness(target: Target) -> Likeness:
    words = re.findall(r"\.?\w+|\S", target.code)
    tokens = ["_" if word.isidentifier() and word not in _FIXED_WORDS else word for word in words]
    runs = {_hash(" ".join(tokens[at : at + _RUN_LENGTH])) for at in range(len(tokens))}
    texts = [
        " ".join(re.findall(r"\w+", prose(target.description).replace(target.name, "").lower())),
        " ".join(f"{test.source} {test.output}" for test in target.tests if test.is_binding and test.output),
    ]
    sketch = [min(run * multiplier % _PRIME for run in runs) % 2**16 for multiplier in _MULTIPLIERS]
    return Likeness(sketch, [_hash(text) for text in texts if len(text) >= _SHORTEST_TELLING_TEXT])


def _hash(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


class Groups:
    def __init__(self) -> None:
        self._by_mark: dict[int, str] = {}
        self._by_band: dict[int, list[tuple[list[int], str]]] = defaultdict(list)

    def find(self, one: Likeness) -> str | None:
        for band in _bands(one):
            for sketch, group in self._by_band.get(band, ()):
                if sum(a == b for a, b in zip(sketch, one.sketch)) >= _SIMILARITY * len(sketch):
                    return group
        return next((self._by_mark[mark] for mark in one.marks if mark in self._by_mark), None)

    def add(self, one: Likeness, group: str) -> None:
        for mark in one.marks:
            self._by_mark.setdefault(mark, group)
        for band in _bands(one):
            self._by_band[band].append((one.sketch, group))


def _bands(one: Likeness) -> list[int]:
    return [hash((at, *one.sketch[at : at + _BAND_SIZE])) for at in range(0, len(one.sketch), _BAND_SIZE)]
