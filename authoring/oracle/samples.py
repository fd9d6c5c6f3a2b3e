"""One input, with the reference's result."""

import json
import marshal
from functools import cached_property
from typing import Any

from authoring import limits
from authoring.oracle.outcome import Codec, Frozen, Outcome
from authoring.values import leaves


class Sample:
    is_given = False
    """An author's example or an imported check, which needn't be valid or small."""
    doubt: str | None = None
    """Why the reference's result may not be the contract's. Ask `Oracle.trusts`, which looks when it is needed."""
    doubt_detail = ""
    is_examined = False
    choices: list[Any] | None = None
    """Hypothesis's choices, if it drew this input."""
    items: list[tuple[int, int, int]] | None = None
    """Where the items of collections are among those choices."""
    fits_shape = True
    traits: int | None = None
    tested = 0
    kills = 0
    """Bit sets of the mutants that were run on it, and of those that went wrong."""

    def __init__(
        self, args: list[Any], frozen: Frozen, outcome: Outcome, steps: int, blocks: bytes, codec: Codec
    ) -> None:
        self.args, self.frozen, self.outcome, self.steps = args, frozen, outcome, steps
        self.blocks = blocks
        """The flags of the reference's blocks."""
        self._codec = codec

    @cached_property
    def expected(self) -> Any:
        return self._codec.result(self.outcome)

    @cached_property
    def returned(self) -> Any:
        """The value as the reference gave it, tuples and all."""
        return marshal.loads(self.outcome) if isinstance(self.outcome, Frozen) else self.expected

    @cached_property
    def text(self) -> str:
        return json.dumps(self.args)

    @cached_property
    def size(self) -> int:
        return len(self.text) + len(json.dumps(self.expected))

    @property
    def can_be_shown(self) -> bool:
        """Whether its check stays within the limit once it has a label and is laid out in a script."""
        return self.size < limits.CHECK_BYTES - 2 * limits.NAME_LENGTH

    @cached_property
    def complexity(self) -> tuple[int, int, float, str]:
        """Orders inputs from the simplest."""
        values = [value for _, value in leaves(self.args)]
        size = len(values) + sum(len(value) for value in values if type(value) is str)
        magnitude = sum(2 * min(abs(value), 2**99) + (value < 0) for value in values if isinstance(value, int | float))
        return size + self.text.count("[") + self.text.count("{"), len(self.text), magnitude, self.text


def in_order(samples: Any) -> list[Sample]:
    """Each input once, from the shortest."""
    distinct = {sample.text: sample for sample in samples}
    return [distinct[text] for text in sorted(distinct, key=lambda text: (len(text), text))]
