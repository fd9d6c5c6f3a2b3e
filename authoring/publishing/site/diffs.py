"""The difference between two stages' code, with the changed tokens marked."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Literal, NamedTuple

from authoring.publishing.site.highlighting import Line, Token, line_html, token_lines

_CONTEXT = 3
_DEFINING = {Token("k", "def"), Token("k", "class")}
# Below this share of common tokens a block was rewritten, and marks would only be noise.
_LIKENESS = 0.5


class DiffLine(NamedTuple):
    kind: Literal["same", "removed", "added", "gap"]
    number: int | None = None
    html: str = ""


@lru_cache(maxsize=8)
def diff(before: str, after: str) -> tuple[DiffLine, ...]:
    old, new = token_lines(before), token_lines(after)
    rows: list[DiffLine] = []
    texts = [code.removesuffix("\n").split("\n") for code in (before, after)]
    for hunk in SequenceMatcher(None, texts[0], texts[1], autojunk=False).get_grouped_opcodes(_CONTEXT):
        heading = _definition_above(old, hunk[0][1])
        if rows or heading:
            rows.append(DiffLine("gap", html=line_html(heading)))
        for tag, old_start, old_end, new_start, new_end in hunk:
            removed, added = old[old_start:old_end], new[new_start:new_end]
            if tag == "equal":
                rows += [DiffLine("same", n, line_html(line)) for n, line in enumerate(added, new_start + 1)]
            else:
                old_html, new_html = _marked(removed, added)
                rows += [DiffLine("removed", n, html) for n, html in enumerate(old_html, old_start + 1)]
                rows += [DiffLine("added", n, html) for n, html in enumerate(new_html, new_start + 1)]
    while rows and rows[-1].kind == "same" and not rows[-1].html:
        rows.pop()
    return tuple(rows)


def _definition_above(lines: Sequence[Line], start: int) -> Line:
    """The nearest `def` or `class`, which places a change in a long program."""
    return next((line for line in reversed(lines[:start]) if not _DEFINING.isdisjoint(line)), ())


def _marked(removed: Sequence[Line], added: Sequence[Line]) -> tuple[Iterator[str], Iterator[str]]:
    old, new = ([token.text for line in lines for token in line] for lines in (removed, added))
    matcher = SequenceMatcher(None, old, new)
    changes = [change for change in matcher.get_opcodes() if change[0] != "equal"]
    if matcher.ratio() < _LIKENESS:
        changes = []
    return (
        _lines_html(removed, {at for _, start, end, _, _ in changes for at in range(start, end)}),
        _lines_html(added, {at for _, _, _, start, end in changes for at in range(start, end)}),
    )


def _lines_html(lines: Sequence[Line], changed: set[int]) -> Iterator[str]:
    """`changed` counts tokens from the start of the first line."""
    start = 0
    for line in lines:
        is_indented = bool(line) and line[0].text.isspace()
        yield line_html(line, {at for at in range(is_indented, len(line)) if start + at in changed})
        start += len(line)
