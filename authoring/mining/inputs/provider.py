"""The randomness behind Hypothesis's strategies: mostly small and readable values, and now and then any at all.

Hypothesis's own provider mixes in literals from every imported module, so its draws depend on how fm-author was
installed. This one uses only its `Random` and the mechanism's constants.
"""

import math
import sys
from random import Random
from typing import Any

from authoring import limits, tuning
from authoring.mining.inputs.constants import Constants

_PRINTABLE = [chr(code) for code in range(32, 127)]
_UNUSUAL = list("\n\t\u00e9\u00df\u0130\u00c5\u03a3\u0663\u00a0\u4e2d\U0001f600")
_NEAR_BITS, _FAR_BITS = (4, 8, 20), (24, 32, 40, 64, 128)
_NEAR_POWERS, _FAR_POWERS = (0, 1, 3, 6), (-300, -12, -6, 9, 12, 18, 30, 300)
_WIDE_RANGE = 10**18
_SHORT_TEXT, _USUAL_TEXT = 4, 16
_FEW_VALUES = 8
_FAR_ITEMS = 150
_SURROGATES = range(0xD800, 0xE000)


def lottery(weights: dict[Any, int]) -> list[Any]:
    """A list from which a uniform choice is a weighted one."""
    return [option for option, weight in weights.items() for _ in range(weight)]


_INTEGER_DRAWS, _CHARACTER_DRAWS = lottery(tuning.INTEGER_DRAWS), lottery(tuning.CHARACTER_DRAWS)


class Provider:
    """One method for each kind of choice. `finite` keeps floats to those that JSON has."""

    def __init__(self, random: Random, constants: Constants, *, finite: bool = True) -> None:
        self.random, self.constants, self.finite = random, constants, finite
        self._integers: list[int] = []
        self._printable: dict[int, tuple[Any, list[str]]] = {}
        self._smallness, self._is_far, self._extra_items = 0.0, False, 0

    def afresh(self, *, far: bool = False) -> "Provider":
        """Start a draw. Each leans its own way, so that both extremes come up. A `far` one reaches the whole range."""
        self._integers.clear()
        self._smallness, self._is_far = self.random.choice(tuning.SMALLNESS), far
        self._extra_items = self._up_to(_FAR_ITEMS) if far else 0
        return self

    def _goes_far(self) -> bool:
        """Half of a far draw's choices stay near, since an input that is extreme in every part is seldom usable."""
        return self._is_far and bool(self.random.getrandbits(1))

    def _up_to(self, most: int) -> int:
        """The largest size, or any other, with each order of magnitude about as likely."""
        return self.random.choice((most, self.random.randint(0, most), int((most + 1) ** self.random.random()) - 1))

    def draw_boolean(self, p: float) -> bool:
        drawn = self.random.random() < p
        # Only a collection asks with such odds, whether to go on.
        if not drawn and p > 1 / 2 and self._extra_items:
            self._extra_items -= 1
            return True
        return drawn

    def draw_integer(self, min_value: int | None, max_value: int | None, weights: Any, shrink_towards: int) -> int:
        random = self.random
        reach = 1 << random.choice(_FAR_BITS if self._goes_far() else _NEAR_BITS)
        low = min_value if min_value is not None else min(max_value or 0, 0) - reach
        high = max_value if max_value is not None else max(low, 0) + reach
        kind = random.choice(_INTEGER_DRAWS)
        if high - low < _FEW_VALUES:
            return random.randint(low, high)
        if kind == "bound":
            value = random.choice((low, high))
        elif kind == "constant" and self.constants.numbers:
            value = random.choice(self.constants.numbers) + random.choice((0, 0, 1, -1))
        elif kind == "earlier" and self._integers:
            value = random.choice(self._integers)
        elif random.random() < self._smallness:
            size = random.getrandbits(random.randint(1, min((high - low).bit_length(), 64)))
            value = min(max(shrink_towards, low), high) + random.choice((size, size, -size))
        else:
            value = random.randint(low, high)
        if (min_value is not None and value < min_value) or (max_value is not None and value > max_value):
            value = random.randint(low, high)
        self._integers.append(value)
        return value

    def draw_float(
        self, min_value: float, max_value: float, allow_nan: bool, smallest_nonzero_magnitude: float
    ) -> float:
        random, is_far = self.random, self._goes_far()
        special = [each for each in (min_value, max_value) if math.isinf(each)]
        if allow_nan:
            special.append(math.nan)
        if is_far and special and not self.finite and random.getrandbits(1):
            return random.choice(special)
        centre = min(max(0.0, min_value), max_value)
        low, high = max(min_value, -sys.float_info.max), min(max_value, sys.float_info.max)
        if max_value - min_value > _WIDE_RANGE or random.random() < self._smallness:
            reach = 10.0 ** random.choice(_FAR_POWERS if is_far else _NEAR_POWERS)
            low, high = max(low, centre - reach), min(high, centre + reach)
        value = random.uniform(low, high)
        short = round(value, random.randint(0, 3))
        if random.choice(_INTEGER_DRAWS) in ("bound", "constant"):
            short = random.choice([low, high, *self.constants.floats, *(each + 0.0 for each in self.constants.numbers)])
        for option in (value,) if is_far else (short, value):
            if min_value <= option <= max_value and abs(option) >= smallest_nonzero_magnitude:
                return option
        return centre

    def _length(self, least: int, most: int) -> int:
        if self._goes_far():
            return least + self._up_to(max(0, min(most, limits.CHECK_BYTES // 2) - least))
        usual = _SHORT_TEXT if self.random.random() < self._smallness else _USUAL_TEXT
        return self.random.randint(least, min(most, least + usual))

    def draw_string(self, intervals: Any, min_size: int, max_size: int) -> str:
        size, text = self._length(min_size, max_size) if intervals.size else 0, ""
        is_far = self._goes_far()
        while len(text) < size:
            piece = self._piece(intervals, text, is_far)
            text += piece if len(text) + len(piece) <= max_size else piece[0]
        return text

    def _piece(self, intervals: Any, text: str, is_far: bool) -> str:
        random, kind = self.random, self.random.choice(_CHARACTER_DRAWS)
        options = {"constant": self.constants.texts, "earlier": text, "unusual": _UNUSUAL}.get(kind)
        piece = random.choice(options) if options else ""
        if piece and all(ord(character) in intervals for character in piece):
            return piece
        if id(intervals) not in self._printable:
            self._printable[id(intervals)] = intervals, [each for each in _PRINTABLE if ord(each) in intervals]
        printable = self._printable[id(intervals)][1]
        if printable and not is_far and (kind == "plain" or intervals.size > 2 * len(_PRINTABLE)):
            return random.choice(printable)
        # From any of the alphabet's ranges, so that a small one among large ones is drawn too.
        first, last = random.choice(intervals.intervals)
        code = random.choice((random.randint(first, last), intervals[random.randrange(intervals.size)]))
        return chr(code) if code not in _SURROGATES else str(intervals.char_in_shrink_order(0))

    def draw_bytes(self, min_size: int, max_size: int) -> bytes:
        known = [each % 256 for each in self.constants.numbers] or [0]
        choices = (
            (self.random.choice(known), self.random.getrandbits(8)) for _ in range(self._length(min_size, max_size))
        )
        return bytes(map(self.random.choice, choices))
