"""Describe a change of model.py as an edit that an author could have typed."""

import re
from collections.abc import Iterator
from contextlib import suppress

from authoring.source.edits import Edit, EditError, Editor
from authoring.source.text import Splice, line_changes

_SHORTEST_READABLE = 7


def as_edit(editor: Editor, change: Splice) -> Edit | None:
    """The change with as little of its surroundings as makes its text occur once."""
    text = editor.source.text
    for start, end in _widening(text, change.start, change.end):
        old = text[start:end]
        if old and old == old.strip() and editor.occurrences(old) == [start]:
            return Edit(old, text[start : change.start] + change.text + text[change.end : end])
    return None


def as_edits(editor: Editor, edited: str) -> list[Edit] | None:
    """An edit for each stretch of changed lines, or else one for them all."""
    text = editor.source.text
    if not (changes := line_changes(text, edited)):
        return None
    start, end = changes[0].start, changes[-1].end
    for reading in (changes, [Splice(start, end, edited[start : end + len(edited) - len(text)])]):
        edits = [edit for change in reading if (edit := as_edit(editor, _trimmed(text, change)))]
        with suppress(EditError):
            if edits and _lines(editor.apply(edits)) == _lines(edited):
                return edits
    return None


def _trimmed(text: str, change: Splice) -> Splice:
    """A change of whole lines, without the indentation and the line break that both sides have."""
    start, end, new = change
    if start == end:  # new lines go before the next one
        end = (text + "\n").index("\n", len(text) - len(text[end:].lstrip())) + 1
        new += text[start:end]
    old = text[start:end]
    indent = old[: len(old) - len(old.lstrip())]
    if new.strip() and not new.startswith(indent):
        return Splice(start, end, new)
    return Splice(start + len(indent), start + len(old.rstrip()), new[len(indent) :].rstrip())


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.split("\n") if line.strip()]


def _widening(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    if end - start >= _SHORTEST_READABLE:
        yield start, end
    lines = [match.span(1) for match in re.finditer(r"(?m)^[ \t]*(\S.*?)(?:[ \t]+# .*)?[ \t]*$", text)]
    first = max((index for index, line in enumerate(lines) if line[0] <= start), default=0)
    last = next((index for index, line in enumerate(lines) if line[1] >= end), len(lines) - 1)
    for extra in range(len(lines)):
        for above in dict.fromkeys((extra, 0, extra // 2)):
            yield (
                min(start, lines[max(first - above, 0)][0]),
                max(end, lines[min(last + extra - above, len(lines) - 1)][1]),
            )


def difference(before: str, after: str) -> Splice:
    """The one stretch of `before` that has to be replaced to give `after`."""
    shortest = min(len(before), len(after))
    start = next((at for at in range(shortest) if before[at] != after[at]), shortest)
    tail = next((at for at in range(shortest - start) if before[-1 - at] != after[-1 - at]), shortest - start)
    return Splice(start, len(before) - tail, after[start : len(after) - tail])
