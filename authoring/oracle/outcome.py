"""What came of one call, in a form that is quick to make and to compare, and the codec that reads it."""

import marshal
from dataclasses import replace
from enum import Enum
from typing import Any, NamedTuple

from authoring.values.calls import as_returned
from authoring.values.convention import Convention, Uncarriable


class Raised(NamedTuple):
    name: str


class Stop(Enum):
    RUNAWAY = "did not return"
    TOO_DEEP = "raised RecursionError"
    LIMIT = "passed a limit on time or memory"
    """How far such a call gets depends on the machine, so it shows nothing."""


Frozen = bytes
"""A marshalled value. Equal bytes mean equal values, though equal values may have other bytes."""

Outcome = Frozen | Raised | Stop

UNCARRIABLE = "returned non-JSON"
# Version 2 has no back-references, so a copy shares no parts.
MARSHAL_VERSION = 2


def freeze(value: Any) -> Frozen:
    return marshal.dumps(value, MARSHAL_VERSION)


def size_of(outcome: Outcome) -> int:
    return len(outcome) if type(outcome) is Frozen else 0


class Codec:
    """A frozen result is a wire form, but a plain function's is left as it came, which halves a call's cost."""

    def __init__(self, convention: Convention) -> None:
        self.convention = convention
        self.skips_encoding = replace(convention, tolerance=None).has_short_script

    def wire(self, outcome: Outcome) -> Any:
        """Raises `Uncarriable`."""
        if isinstance(outcome, Raised):
            return f"raised {outcome.name}"
        if isinstance(outcome, Stop):
            return outcome.value
        value = marshal.loads(outcome)
        return as_returned(value, self.convention) if self.skips_encoding else value

    def result(self, outcome: Outcome) -> Any:
        """The outcome as a script reports it."""
        try:
            return self.wire(outcome)
        except Uncarriable:
            return UNCARRIABLE
