"""Ways in which what is public gives a repair away. Drafts avoid them, and `check` looks for them in any spec."""

import ast
import re

from authoring.generation.drafting.differences import changed_lines, surroundings, words
from authoring.source.diffs import Hunk, hunks
from authoring.source.text import Source

_QUOTABLE = ast.expr | ast.Assign | ast.AugAssign | ast.Return | ast.Delete
_FEWEST_TOKENS = 3


def holds_repair(reference: str, broken: str, attempt: str) -> bool:
    """Whether the attempt has the reference's tokens wherever `broken` differs from it. No draft may."""
    (lost, added), (still_lost, still_added) = (changed_lines(reference, each) for each in (broken, attempt))
    if set(added) & set(still_added) - {"pass"}:
        return False
    if set(lost) - set(added) and not set(lost) & (set(still_lost) - set(still_added)):
        return True  # it has each line of the repair, if in another place
    faults, changes = _hunks(reference, broken), _hunks(reference, attempt)
    return bool(faults) and not any(_touch(fault, change) for fault in faults for change in changes)


def repairs_and_slips_elsewhere(reference: str, broken: str, attempt: str) -> bool:
    """Whether it also leaves the code around them alone. An author's attempt may well overshoot in the right place."""
    if not holds_repair(reference, broken, attempt):
        return False
    places = [surroundings(reference, fault) for fault in _hunks(reference, broken)]
    changes = _hunks(reference, attempt)
    return not any(change.start <= place.stop and place.start <= change.end for place in places for change in changes)


def _hunks(before: str, after: str) -> list[Hunk]:
    return hunks(words(before), words(after))


def _touch(fault: Hunk, change: Hunk) -> bool:
    if fault.start == fault.end:
        return change.start <= fault.start <= change.end
    return change.start < fault.end and fault.start < change.end


def spaced(text: str) -> str:
    """Code or prose as its words and signs, so that neither layout nor the kind of quote hides a match."""
    signs = re.findall(r"\w+|[<>=!+*/-]=|//|\*\*|[^\s\w]", text.replace("'", '"'))
    return f" {' '.join(signs)} "


def repaired_code(reference: str, broken: str, *also_public: str) -> list[str]:
    """The pieces of the reference that neither `broken` nor another public text has, as `spaced` gives them."""
    source, public, wrong_lines = Source(reference), spaced(" ".join([broken, *also_public])), set(broken.split("\n"))
    lines = {number for number, line in enumerate(source.lines, 1) if line not in wrong_lines}
    pieces = [
        spaced(source.segment(node))
        for node in ast.walk(source.tree)
        if isinstance(node, _QUOTABLE) and lines.intersection(range(node.lineno, (node.end_lineno or 0) + 1))
    ]
    # Without a sign, such as `a and b`, it could be plain English.
    return [
        each
        for each in dict.fromkeys(pieces)
        if len(each.split()) >= _FEWEST_TOKENS and re.search(r'[^\w\s",]', each) and each not in public
    ]


def quotes_any(text: str, pieces: list[str]) -> bool:
    signs = spaced(text)
    return any(piece in signs for piece in pieces)
