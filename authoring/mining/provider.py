"""The randomness behind Hypothesis's strategies.

Hypothesis's own provider mixes in literals from every imported module, so its draws depend on how
fm-author was installed. This one uses only its `Random` and the mechanism's constants.
"""

import math
from random import Random
from typing import Any

from hypothesis.internal.conjecture.providers import PrimitiveProvider

from authoring.mining.constants import Constants

_PRINTABLE = [chr(code) for code in range(32, 127)]
_UNUSUAL = list("\n\t\u00e9\u00df\u0130\u00c5\u03a3\u0663\u00a0\u4e2d\U0001f600")
_UNBOUNDED_BITS = 20


class SeededProvider(PrimitiveProvider):
    def __init__(self, data: Any, /, *, random: Random, constants: Constants) -> None:
        super().__init__(data)
        self.random = random
        self.constants = constants
        self.integers: list[int] = []
        # Each draw leans towards small or large values and sizes, so that both extremes come up.
        self.smallness = random.choice((0.05, 0.25, 0.6))

    def draw_boolean(self, p: float = 0.5) -> bool:
        return self.random.random() < p

    def draw_integer(
        self,
        min_value: int | None = None,
        max_value: int | None = None,
        *,
        weights: dict[int, float] | None = None,
        shrink_towards: int = 0,
    ) -> int:
        random = self.random
        reach = 1 << random.choice((4, 8, _UNBOUNDED_BITS))
        low = min_value if min_value is not None else min(max_value or 0, 0) - reach
        high = max_value if max_value is not None else max(low, 0) + reach
        roll = random.random()
        if high - low < 8:
            return random.randint(low, high)
        if roll < 0.06:
            value = random.choice((low, high))
        elif roll < 0.18 and self.constants.numbers:
            value = random.choice(self.constants.numbers) + random.choice((0, 0, 1, -1))
        elif roll < 0.28 and self.integers:
            value = random.choice(self.integers)
        elif random.random() < self.smallness:
            size = random.getrandbits(random.randint(1, min((high - low).bit_length(), 64)))
            value = min(max(shrink_towards, low), high) + random.choice((size, size, -size))
        else:
            value = random.randint(low, high)
        value = value if low <= value <= high else random.randint(low, high)
        self.integers.append(value)
        return value

    def draw_float(
        self,
        *,
        min_value: float = -math.inf,
        max_value: float = math.inf,
        allow_nan: bool = True,
        smallest_nonzero_magnitude: float,
    ) -> float:
        """Always finite, as JSON needs, and mostly short to read."""
        random = self.random
        reach = 10.0 ** random.choice((0, 1, 3, 6))
        centre = min(max(0.0, min_value), max_value)
        low, high = max(min_value, centre - reach), min(max_value, centre + reach)
        known = [low, high, *self.constants.floats, *map(float, self.constants.numbers)]
        value = random.uniform(low, high)
        for option in (
            random.choice(known) if random.random() < 0.2 else round(value, random.randint(0, 3)),
            value,
        ):
            if min_value < option < max_value and abs(option) >= smallest_nonzero_magnitude:
                return option
        return random.choice((centre, low, high))

    def draw_string(self, intervals: Any, *, min_size: int = 0, max_size: int = 10**10) -> str:
        random = self.random
        if not intervals.size:
            return ""
        size = random.randint(min_size, min(max_size, min_size + (4 if random.random() < self.smallness else 16)))
        text = ""
        while len(text) < size:
            piece = self._piece(intervals) if not text or random.random() < 0.85 else random.choice(text)
            text += piece if len(text) + len(piece) <= max_size else piece[0]
        return text

    def _piece(self, intervals: Any) -> str:
        random = self.random
        roll = random.random()
        options = self.constants.texts if roll < 0.15 else _UNUSUAL if roll < 0.18 else _PRINTABLE
        if options and (intervals.size > len(_PRINTABLE) or roll < 0.15):
            piece = random.choice(options)
            if all(ord(character) in intervals for character in piece):
                return piece
        return str(intervals.char_in_shrink_order(random.randrange(min(intervals.size, 256))))

    def draw_bytes(self, min_size: int = 0, max_size: int = 10**10) -> bytes:
        return self.random.randbytes(self.random.randint(min_size, min(max_size, min_size + 16)))
