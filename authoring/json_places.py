"""Find a value's line in JSON text, however the text is laid out. Only error messages need this."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

Place = Sequence[str | int]

_PUNCTUATION = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


def line_of(place: Place, text: str) -> int:
    """The line of the value that some keys and indices lead to, or of its nearest parent that is there."""
    at = _skip(text, 0)
    for step in place:
        found = next((start for key, start in _members(text, at) if key == step), None)
        if found is None:
            break
        at = found
    return text.count("\n", 0, at) + 1


def line_of_repeat(key: str, text: str) -> int | None:
    """The line on which one object has `key` for the second time."""
    waiting = [_skip(text, 0)]
    while waiting:
        members = list(_members(text, waiting.pop()))
        if repeats := [start for name, start in members if name == key][1:]:
            return text.count("\n", 0, repeats[0]) + 1
        waiting += [start for _, start in members]
    return None


def spelled(place: Place) -> str:
    """A place as `verification.broken.observations[2]`."""
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in place).removeprefix(".")


def _skip(text: str, at: int) -> int:
    match = _PUNCTUATION.match(text, at)
    return match.end() if match else at


def _members(text: str, at: int) -> Iterator[tuple[str | int, int]]:
    """Each key or index of the object or list that starts at `at`, and where its value starts."""
    opening, at, index = text[at : at + 1], _skip(text, at + 1), 0
    with suppress(ValueError, RecursionError):  # the members before any damage still have their places
        while opening in ("{", "[") and text[at : at + 1] not in "]}":
            key = index
            if opening == "{":
                key, end = _DECODER.raw_decode(text, at)
                at = _skip(text, end)
            yield key, at
            at, index = _skip(text, _DECODER.raw_decode(text, at)[1]), index + 1
