"""State a patch as edits that an author could have typed."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from authoring.generation.drafting.differences import contrast
from authoring.generation.drafting.members import differing
from authoring.generation.drafting.overlay import laid_over
from authoring.source.diffs import extent, line_changes
from authoring.source.edits import Edit, EditError, Editor
from authoring.source.lifting import lift
from authoring.source.module import Module
from authoring.source.renaming import renamed
from authoring.source.text import SourceError, Splice
from authoring.spec.mechanism import Mechanism
from authoring.spec.package_model import model_of

_SHORTEST_READABLE = 7


class Staged(NamedTuple):
    spec: Any
    """The edits, as mechanism.yaml has them."""
    code: str
    """The stage that loading them gives."""
    line: int


class Stager:
    def __init__(self, mechanism: Mechanism) -> None:
        self.model = model = model_of(mechanism)
        # A lifted stage calls the reference `solve`, and renames the helpers that would clash with its script.
        code = mechanism.reference if mechanism.program.is_package else lift(model.module, *model.classes, model.root)
        pairs = zip(Module(mechanism.reference).statements, Module(code).statements)
        self._names = {a.name: b.name for ours, theirs in pairs for a, b in zip(ours.uses, theirs.uses) if a.is_global}
        self._names = {old: new for old, new in self._names.items() if old != new}

    def staged(self, patch: str) -> Staged | None:
        editor = self.model.editor
        with suppress(SourceError):
            edited = laid_over(editor.source.text, renamed(patch, self._names) if self._names else patch)
            if edits := as_edits(editor, edited):
                line = extent(editor.source.lines, edited.split("\n")).start + 1
                spec = [{"replace": old, "with": new} for old, new in edits]
                return Staged(spec if len(spec) > 1 else spec[0], self.model.edited_stage(edits), line)
        return None


def as_edits(editor: Editor, edited: str) -> list[Edit] | None:
    """An edit of one expression, or one for each stretch of changed lines, or else one for them all."""
    text = editor.source.text
    if not (changes := line_changes(text, edited)):
        return None
    start, end, change = changes[0].start, changes[-1].end, contrast(*differing(text, edited), atoms=True)
    whole = Splice(start, end, edited[start : end + len(edited) - len(text)])
    readings = [[as_edit(editor, _trimmed(text, each)) for each in splices] for splices in (changes, [whole])]
    if change.is_whole and len(change.old) >= _SHORTEST_READABLE:
        readings.insert(0, [Edit(change.old, change.new)])
    for reading in readings:
        edits = list(filter(None, reading))
        with suppress(EditError):
            if edits and _lines(editor.apply(edits)) == _lines(edited):
                return edits
    return None


def as_edit(editor: Editor, change: Splice) -> Edit | None:
    """The change with as little of its surroundings as makes its text occur once."""
    text = editor.source.text
    for start, end in _widening(text, change.start, change.end):
        old = text[start:end]
        if old and old == old.strip() and editor.occurrences(old) == [start]:
            return Edit(old, text[start : change.start] + change.text + text[change.end : end])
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
