"""One input, with the reference's result."""

import json
import marshal
from functools import cached_property
from typing import Any

from authoring import limits
from authoring.mining.lab import SAFE_DEPTH, decode
from authoring.values import leaves


class Sample:
    def __init__(self, args: list[Any], frozen: bytes, raw: bytes, steps: int) -> None:
        self.args = args
        self.frozen = frozen
        self.raw = raw
        self.steps = steps
        self.depth = SAFE_DEPTH
        self.choices: tuple[Any, ...] | None = None
        """Hypothesis's choices, if it drew this input."""
        self.is_given = False
        """An author's example or an imported check, which needn't be valid or small."""
        self.can_vary = True
        self.tested = 0
        self.kills = 0
        """Bit sets of the mutants that were run on it, and of those that went wrong."""

    @cached_property
    def expected(self) -> Any:
        return decode(self.raw)

    @cached_property
    def returned(self) -> Any:
        """The result as the reference gave it, tuples and all."""
        return self.expected if self.raw[0] == 33 else marshal.loads(self.raw)

    @cached_property
    def text(self) -> str:
        return json.dumps(self.args)

    @cached_property
    def is_small(self) -> bool:
        """Whether its check stays within the limit once it has a label and is laid out in a script."""
        return len(self.text) + len(json.dumps(self.expected)) < limits.CHECK_BYTES - 2 * limits.NAME_LENGTH

    @cached_property
    def complexity(self) -> tuple[int, int, float, str]:
        """Orders inputs from the simplest."""
        values = [value for _, value in leaves(self.args)]
        size = len(values) + sum(len(value) for value in values if type(value) is str)
        magnitude = sum(abs(value) + (value < 0) / 2 for value in values if isinstance(value, int | float))
        return size + self.text.count("[") + self.text.count("{"), len(self.text), magnitude, self.text
