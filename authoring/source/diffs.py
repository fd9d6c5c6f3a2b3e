"""Where two sequences differ: lines, tokens or characters."""

import difflib
from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import accumulate
from typing import NamedTuple

from authoring.source.text import Splice

_LONG, _FEW = 200, 40


class Hunk(NamedTuple):
    """Items `start` to `end` of the old sequence become `new_start` to `new_end` of the new."""

    start: int
    end: int
    new_start: int
    new_end: int


def extent(old: Sequence[Hashable], new: Sequence[Hashable]) -> Hunk:
    """The one stretch from the first difference to the last."""
    shortest = min(len(old), len(new))
    start = next((at for at in range(shortest) if old[at] != new[at]), shortest)
    tail = next((at for at in range(shortest - start) if old[-1 - at] != new[-1 - at]), shortest - start)
    return Hunk(start, len(old) - tail, start, len(new) - tail)


def hunks(old: Sequence[Hashable], new: Sequence[Hashable], *, one_by_one: bool = False) -> list[Hunk]:
    """With `one_by_one`, a stretch that keeps its length gives a hunk for each item, as neighbours may be unrelated."""
    at, end, _, new_end = extent(old, new)
    if anchor := _anchor(old[at:end], new[at:new_end]):
        i, j = at + anchor[0], at + anchor[1]
        first, rest = (hunks(a, b, one_by_one=one_by_one) for a, b in ((old[:i], new[:j]), (old[i:], new[j:])))
        return first + [Hunk(i + a, i + b, j + c, j + d) for a, b, c, d in rest]
    found: list[Hunk] = []
    for kind, *places in difflib.SequenceMatcher(None, old[at:end], new[at:new_end], autojunk=False).get_opcodes():
        hunk = Hunk(*(at + place for place in places))
        if kind == "replace" and one_by_one and hunk.end - hunk.start == hunk.new_end - hunk.new_start:
            found += [Hunk(i, i + 1, j, j + 1) for j, i in enumerate(range(hunk.start, hunk.end), hunk.new_start)]
        elif kind != "equal":
            found.append(hunk)
    return found


def _anchor(old: Sequence[Hashable], new: Sequence[Hashable]) -> tuple[int, int] | None:
    """Where to cut two long sequences that are nearly the same, on which difflib would take quadratic time."""
    if min(len(old), len(new)) < _LONG:
        return None
    in_old, in_new = Counter(old), Counter(new)
    if (in_old - in_new).total() + (in_new - in_old).total() > _FEW:
        return None
    middle = next((at for at in range(len(old) // 2, len(old)) if in_old[old[at]] == in_new[old[at]] == 1), None)
    return (middle, at) if middle and abs((at := new.index(old[middle])) - middle) <= _FEW else None


def splices(old: Sequence[str], new: Sequence[str], offset: int = 0, *, one_by_one: bool = False) -> list[Splice]:
    """Those that turn one text into another, each given in its parts. The old one starts at `offset`."""
    starts = list(accumulate(map(len, old), initial=offset))
    return [Splice(starts[a], starts[b], "".join(new[c:d])) for a, b, c, d in hunks(old, new, one_by_one=one_by_one)]


def line_changes(before: str, after: str, *, one_by_one: bool = False) -> list[Splice]:
    return splices(before.splitlines(keepends=True), after.splitlines(keepends=True), one_by_one=one_by_one)


def diff_lines(before: str, after: str, context: int = 2) -> list[str]:
    """A unified diff without its file headers."""
    lines = difflib.unified_diff(before.split("\n"), after.split("\n"), lineterm="", n=context)
    return ["..." if line.startswith("@@") else line for line in list(lines)[3:]]
