"""Diffs as models write them. Line numbers, context and indentation are hints; only the removed lines must match."""

import re
import textwrap
from itertools import groupby, takewhile
from typing import NamedTuple

from authoring.scoring.statements import statements_of

_FENCED = re.compile(r"```[a-z]* *\n((?:(?! *```).*\n?)*+)")
# After a blank line, a dash and a space start a list in the prose that follows.
_UNFENCED = re.compile(r"(?:(?:[-+ \t\\]|@@|diff --git |index [0-9a-f])(?! *```).*\n?|\n(?![-+] \S))*+")
_SEARCH_AND_REPLACE = re.compile(r"\s*<{5,9} ?SEARCH.*\n((?:(?!={5}|<{5}).*\n)*+)={5,9}\n((?:(?!>{5}|<{5}).*\n)*+)")
_HEADER = re.compile(r"(?:---|\+\+\+|\*\*\*)(?: |$)|diff |index [0-9a-f]|\\ No newline")
_MOST_LINES = 5000


class Hunk(NamedTuple):
    """One run of changed lines. `line` is where its author thought it was, from 0."""

    before: list[str]
    removed: list[str]
    added: list[str]
    after: list[str]
    line: int | None = None
    path: str = ""


def diff_at(text: str, start: int) -> tuple[list[Hunk], int]:
    """The hunks of the diff that starts here, and its end. A fenced block may turn out to be none."""
    if found := _SEARCH_AND_REPLACE.match(text, start):
        return [Hunk([], _lines(found[1]), _lines(found[2]), [])], found.end()
    if found := _FENCED.match(text, start):
        body = textwrap.dedent(found[1])
        is_labelled = text.startswith(("```diff", "```patch", "```udiff"), start)
        is_diff = is_labelled or (re.search(r"(?m)^-.*\n\+|^@@", body) and not statements_of(body))
        return (_hunks(body), found.end()) if is_diff and "<<<<<" not in body else ([], start)
    found = _UNFENCED.match(text, start)
    return (_hunks(textwrap.dedent(found[0])), found.end()) if found else ([], start)


def _lines(text: str) -> list[str]:
    """`splitlines` would also cut at a form feed or U+2028 inside a string."""
    return text.removesuffix("\n").split("\n") if text else []


def _hunks(diff: str) -> list[Hunk]:
    hunks, path = [], ""
    for section in re.split(r"(?m)^(?=@@|--- .*\n\+\+\+ )", diff):
        if header := re.match(r"--- .*\n\+\+\+ (\S+)", section):
            path = header[1]
        numbered = re.match(r"@@ -(\d{1,9})", section)
        line = int(numbered[1]) - 1 if numbered else None
        lines = [each for each in _lines(section)[section.startswith("@@") :] if not _HEADER.match(each)]
        runs = [list(run) for _, run in groupby(lines[:_MOST_LINES], lambda each: each.startswith(("-", "+")))]
        for index, run in enumerate(runs):
            removed, added = ([each[1:] for each in run if each.startswith(sign)] for sign in "-+")
            if removed or added:
                before, after = (
                    [each.removeprefix(" ") for each in runs[at]] if 0 <= at < len(runs) else []
                    for at in (index - 1, index + 1)
                )
                hunks.append(Hunk(before, removed, added, after, line, path))
            line = None if line is None else line + len(run) - len(added)
    return hunks


def patched(code: str, hunks: list[Hunk]) -> str | None:
    """None if nothing applies, or if a hunk removes lines that the code does not have."""
    lines, position = _lines(code), 0
    length = len(lines)
    seen: list[Hunk] = []
    for hunk in hunks[:100]:
        if hunk in seen or [each.rstrip() for each in hunk.removed if each.strip()] == [
            each.rstrip() for each in hunk.added if each.strip()
        ]:
            continue
        seen.append(hunk)
        if not (place := _place(lines, hunk, position)):
            if any(map(str.strip, hunk.removed)):
                return None
            # With no context, the number is all there is. With other context, it adds an import to a whole script.
            line = 0 if hunk.before or hunk.after or hunk.line is None else hunk.line + 1 + len(lines) - length
            place = line, line, 0
        start, end, shift = place
        lines[start:end] = [
            " " * shift + each if shift >= 0 else each.removeprefix(" " * -shift) for each in hunk.added
        ]
        position = start + len(hunk.added)
    return "\n".join(lines) + "\n" if seen else None


def _place(lines: list[str], hunk: Hunk, position: int) -> tuple[int, int, int] | None:
    """The lines that a hunk replaces, and by how much its indentation is off."""
    numbers = [number for number, line in enumerate(lines) if line.strip()]
    keys = [_key(lines[number]) for number in numbers]
    before, removed, after = (
        [each for each in part if each.strip()] for part in (hunk.before, hunk.removed, hunk.after)
    )
    before_keys, removed_keys, after_keys = ([_key(each) for each in part] for part in (before, removed, after))
    places = []
    for at in range(len(keys) - len(removed) + 1):
        if keys[at : at + len(removed)] != removed_keys:
            continue
        above, below = _agreeing(before_keys[::-1], keys[:at][::-1]), _agreeing(after_keys, keys[at + len(removed) :])
        if removed:
            start, end, anchor = numbers[at], numbers[at + len(removed) - 1] + 1, (numbers[at], removed[0])
        elif above:
            start, end, anchor = numbers[at - 1] + 1, numbers[at - 1] + 1, (numbers[at - 1], before[-1])
        elif below:
            start, end, anchor = numbers[at], numbers[at], (numbers[at], after[0])
        else:
            continue
        shift = _indent(lines[anchor[0]]) - _indent(anchor[1])
        distance = (start - position) % (len(lines) + 1) if hunk.line is None else abs(start - hunk.line)
        if not removed and hunk.added and (_indent(hunk.added[0]) + shift) % 4:
            shift = 0  # the context lacks the space that marks it
        places.append(((-above - below, abs(shift), distance), (start, end, shift)))
    return min(places)[1] if places else None


def _key(line: str) -> str:
    return "".join(line.partition("  #")[0].split()).replace("'", '"')


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _agreeing(context: list[str], lines: list[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, context, lines)))
