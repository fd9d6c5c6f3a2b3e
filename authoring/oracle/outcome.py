"""What came of one call, in a form that is quick to make and to compare, and the codec that reads it."""

import marshal
from dataclasses import replace
from enum import Enum
from typing import Any, NamedTuple

from authoring import runtime
from authoring.values.convention import Convention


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
_TUPLE_MARK = ord("(")
_SCALARS = (int, float, str, bool, type(None))


def freeze(value: Any) -> Frozen:
    return marshal.dumps(value, MARSHAL_VERSION)


def size_of(outcome: Outcome) -> int:
    return len(outcome) if type(outcome) is Frozen else 0


class Codec:
    """Under most conventions the frozen value is a wire form. Plain calls skip that step, which halves their cost."""

    def __init__(self, convention: Convention) -> None:
        self.convention = convention
        self.calls_plainly = replace(convention, tolerance=None).is_plain

    def result(self, outcome: Outcome) -> Any:
        """The outcome as a script reports it."""
        if isinstance(outcome, Raised):
            return f"raised {outcome.name}"
        if isinstance(outcome, Stop):
            return outcome.value
        value = marshal.loads(outcome)
        if not self.calls_plainly:
            return value
        try:
            return runtime.as_result(runtime.unpack(value))
        except runtime.NotJSON:
            return UNCARRIABLE


def is_other_json(frozen: Frozen, expected: Frozen, expected_value: Any) -> bool:
    """Whether a plain call's value gives another result than one that JSON can hold. Nothing is encoded."""
    value = marshal.loads(frozen)
    # Only a tuple can make unequal values the same result, and marshal marks each with a bracket.
    if value != expected_value and _TUPLE_MARK not in frozen and _TUPLE_MARK not in expected:
        return True
    return not _same_json(value, expected_value)


def _same_json(value: Any, expected: Any) -> bool:
    kind = type(expected)
    if kind is list or kind is tuple:
        return type(value) in (list, tuple) and len(value) == len(expected) and all(map(_same_json, value, expected))
    if kind is dict:
        return (
            type(value) is dict
            and value.keys() == expected.keys()
            and all(_same_json(item, expected[key]) for key, item in value.items())
        )
    return bool(value == expected and type(value) in _SCALARS and (kind is bool) == (type(value) is bool))
