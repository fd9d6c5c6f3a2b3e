"""Small changes that someone might make on purpose, at a slip or near it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from authoring.drafting.differences import Hunk, differing, hunks
from authoring.drafting.edit_finding import difference
from authoring.drafting.remedies import Remedy
from authoring.drafting.slips import oddness, slips_in
from authoring.drafting.versions import Broken, Version
from authoring.source.mutants import Mutant

# By operator, how readily a person tries its change.
_OFFSETS = {
    "boundary": 4.0,
    **dict.fromkeys(("wrong-number", "shifted-limit", "shifted-range", "shifted-index", "off-by-one"), 3.5),
}
_APPEAL = {
    **_OFFSETS,
    **dict.fromkeys(("rounding-mode", "clamped-difference", "wrong-pattern", "wrong-format"), 4),
    **dict.fromkeys(("lookalike", "truthiness", "connective", "early-limit", "reversed-key"), 3),
    **dict.fromkeys(("equality", "regrouped", "reordered-loop", "wrong-end", "wrong-jump", "shifted-amount"), 2),
    **dict.fromkeys(("dropped-condition", "half-range", "wrong-default", "first-match-only"), 1.5),
}
# The ways in which someone who has seen what is missing may still get it wrong.
_HALF_MEASURES = {
    *("boundary", "rounding-mode", "half-range", "first-match-only", "early-limit", "truthiness", "unit-step"),
    *("dropped-condition", "dropped-operand", "unwrapped-call", "dropped-argument", "dropped-statement", "single-pass"),
    *("single-branch", "wrong-end"),
}
_HALF_MEASURE = 3.2
_ELSEWHERE = -1.5
_NEAR_LINES, _NEAR_CHARACTERS = 5, 4
_MOST_RESTORED_TOKENS = 30


class Option(NamedTuple):
    appeal: float
    version: Version
    is_at_the_slip: bool = False
    remedy: Remedy | None = None


def tweaks(reference: Version, broken: Broken) -> Iterator[Option]:
    """Changes of the broken code: at the slip, or an offset nearby that may make up for it."""
    version, line = broken.version, broken.line
    start, _, written = difference(reference.text, version.text)
    end, names = start + len(written), _names(version, line)
    nearby = slips_in(version, range(line - _NEAR_LINES, line + _NEAR_LINES + 1), _OFFSETS)
    for slip in (*nearby, *slips_in(version, range(line, line + 1), _APPEAL.keys() - _OFFSETS)):
        name, (at, old_end, new) = slip.operator.name, slip.splice
        first, last = (at + each for each in difference(version.text[at:old_end], new)[:2])
        if not _is_deliberate(version, slip):
            continue
        if first > end + _NEAR_CHARACTERS or last < start - _NEAR_CHARACTERS:
            if name in _OFFSETS and (slip.line == line or names & _names(version, slip.line)):
                yield Option(_APPEAL[name] + _ELSEWHERE, version.changed(slip.splice))
        elif name != "wrong-number":
            yield Option(_APPEAL[name], version.changed(slip.splice), is_at_the_slip=True)
        elif last < start or end < first:
            # A step can only mend a wrong number or make it worse. `near_misses` has the overshoot.
            yield Option(_APPEAL[name], version.changed(slip.splice))


def near_misses(reference: Version, broken: Broken) -> Iterator[Option]:
    """Another wrong choice in the slip's place, or a part of what it lost put back, if that gives little away."""
    slip = _hunks(reference, broken.version)
    if sum(each.end - each.start for each in slip) > _MOST_RESTORED_TOKENS:
        return
    start, end, _ = difference(reference.text, broken.version.text)
    lines = range(broken.line, max(broken.line, reference.source.line_of(max(start, end - 1))) + 1)
    is_loss = all(each.new_start == each.new_end for each in slip)
    for other in slips_in(reference, lines, {*_APPEAL, *_HALF_MEASURES} - {"wrong-pattern"}):
        name, changed = other.operator.name, reference.changed(other.splice)
        if is_loss and (name in _HALF_MEASURES or re.search(r"^[01]$|\.[lr]strip\(", other.splice.text)):
            appeal = _HALF_MEASURE
        elif name in _APPEAL and [each[:2] for each in _hunks(reference, changed)] == [each[:2] for each in slip]:
            appeal = _APPEAL[name]
        else:
            continue
        if _is_deliberate(reference, other):
            yield Option(appeal, changed, is_at_the_slip=True)


def _hunks(before: Version, after: Version) -> list[Hunk]:
    return hunks(*differing(before.code, after.code))


def _is_deliberate(version: Version, slip: Mutant) -> bool:
    (start, end, new), name = slip.splice, slip.operator.name
    loses_a_slice = name == "shifted-index" and new.count("[") < version.text.count("[", start, end)
    takes_another_item = version.text[start - 1 : end + 1] in ("[0]", "[1]") or new.endswith(("[0]", "[-1]"))
    narrows_a_range = name == "equality" and re.search("[<>]", version.text[start:end])
    return not (loses_a_slice or takes_another_item or narrows_a_range or oddness(version.text, slip))


def _names(version: Version, line: int) -> set[str]:
    text = " ".join(version.source.lines[line - 1 : line])
    return set(re.findall(r"\b(?!(?:if|for|in|self|return|not|and|or)\b)[^\W\d]\w*\b(?!\()", text))
