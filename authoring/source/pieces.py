"""Cut code into its top-level statements without parsing it whole, so that work on each can be cached.

The stages of a large model differ in a statement or two, and there may be hundreds of them.
"""

import re
from contextlib import suppress

from authoring.source.caching import cached_by_code
from authoring.source.text import Source, syntax_error

# A line that may begin a top-level statement. It is just a guess: the line may be inside a string or brackets.
_START = re.compile(r"^(?!(?:else|elif|except|finally)\b)(?=[^\s#)\]}])", re.MULTILINE)


def pieces(text: str) -> list[Source]:
    """The text in parts that each parse alone. Their trees are shared, so leave them as they are."""
    starts = [0, *(match.start() for match in _START.finditer(text, 1)), len(text)]
    found: list[Source] = []
    first, count = 0, 1
    while first < len(starts) - 1:
        last = min(first + count, len(starts) - 1)
        if piece := _parsed(text[starts[first] : starts[last]]):
            found.append(piece)
            first, count = last, 1
        elif last == len(starts) - 1:
            return [shared_source(text)]  # it raises, with the line in the whole text
        else:
            count *= 2  # so that a long string costs few tries
    return found


def shared_source(text: str) -> Source:
    """As `Source`, but parsed once for all who ask."""
    return _parsed(text) or Source(text)


def compile_error(text: str) -> SyntaxError | None:
    """Why the text doesn't compile, if it doesn't."""
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        if all(map(_compiles, pieces(text))):
            return None
    return syntax_error(text)


@cached_by_code
def _parsed(text: str) -> Source | None:
    try:
        return Source(text)
    except SyntaxError:
        return None


@cached_by_code
def _compiles(piece: Source) -> bool:
    return syntax_error(piece.text) is None
