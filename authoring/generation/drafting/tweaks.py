"""Small changes that someone might make on purpose, to the expression that is wrong or to a limit near it."""

import ast
import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from authoring.generation.drafting.differences import Hunk, differing, hunks
from authoring.generation.drafting.edit_finding import difference
from authoring.generation.drafting.remedies import Remedy
from authoring.generation.drafting.slips import is_odd, slips_in
from authoring.generation.drafting.versions import Broken, Version
from authoring.mutation.mutants import Mutant
from authoring.source.text import Splice, syntax_error

# By operator, how readily a person tries its change.
_OFFSETS = {"wrong-number", "shifted-limit", "shifted-range", "shifted-index", "off-by-one"}
_APPEAL = {
    **dict.fromkeys(_OFFSETS, 3.0),
    **dict.fromkeys(("boundary", "rounding-mode", "clamped-difference", "wrong-pattern", "wrong-format"), 4),
    **dict.fromkeys(("lookalike", "truthiness", "early-limit", "reversed-key"), 3),
    **dict.fromkeys(("connective", "regrouped", "wrong-end", "wrong-jump", "shifted-amount"), 2),
    **dict.fromkeys(("dropped-condition", "half-range", "wrong-default", "first-match-only"), 1.5),
}
# The ways in which someone who has seen what is missing may still get it wrong.
_HALF_MEASURES = {
    *("boundary", "rounding-mode", "half-range", "first-match-only", "early-limit", "truthiness", "unit-step"),
    *("dropped-condition", "dropped-operand", "unwrapped-call", "dropped-argument", "dropped-statement", "single-pass"),
    *("single-branch", "wrong-end"),
}
# Where these leave a choice, whoever finds the one wrong may well try the other.
_CHOICES = {"dropped-condition", "single-branch", "half-range", "truncated-loop", "unwrapped-call"}
# Changes that treat the symptom which a slip shows. Any other second slip on top of the first is a blind guess.
_SYMPTOMATIC = {"boundary", "rounding-mode", "wrong-pattern", "wrong-format", "lookalike", "shifted-limit"}
# What the reference has, what the broken code has, and what someone may write who sees only the failing input.
_SECOND_THOUGHTS = [
    (r"abs\((.+) - (.+)\)", r"\1 - \2", [r"\2 - \1"]),
    (r"sorted\(([\w.]+)\)", r"\1", [r"\1[::-1]"]),
    (r"(.+)\.(lower|upper)\(\)", r"\1", [r"\1.swapcase()", r"\1.capitalize()"]),
    (r"(.+) \+= (.+)", r"\1 = \2", [r"\1 = max(\1, \2)", r"\1 = \2 + \1", r"\1 = \1 or \2"]),
    (r"(.+) ([-+]) 1", r"\1", [r"\1 \2 2"]),
    (r"(.+) = not \1", "", [r"\1 = False", r"\1 = True"]),
    (r"(.+) = (max|min)\((.+), (.+)\)", r"\1 = \3", [r"\1 = \3 or \4"]),
    (r"(.+) = (max|min)\((.+), (.+)\)", r"\1 = \4", [r"\1 = \3 or \4"]),
    (r"(.+)\.split\(([^,]+)\)", r"\1.split(\2, 1)", [r"\1.split(\2, 2)"]),
    (r"(.+)\.replace\((.+)\)", r"\1.replace(\2, 1)", [r"\1.replace(\2, 2)"]),
    (r"(.+) \*= (.+)", r"\1 = \2", [r"\1 += \2"]),
    (r"(.+) ([<>])= (\D.*)", r"\1 \2 \3", [r"\1 \2 \3 or \1 == \3 == 0"]),
    (r"(.+) ([<>]) (\D.*)", r"\1 \2= \3", [r"\1 \2= \3 and \1 != 0"]),
]
_HALF_MEASURE, _SECOND_CHOICE, _ELSEWHERE, _GUESS = 3.2, 2.5, 0.5, -5
_NEAR_LINES = 4
_RETHOUGHT = (ast.Call, ast.Compare, ast.BinOp, ast.Assign, ast.AugAssign)
_MOST_RESTORED_TOKENS = 30


class Kind(Enum):
    REMEDY = auto()
    """It leaves the slip, and may break nothing."""
    HALF_MEASURE = auto()
    """It goes part of the way, so the results that it alters and leaves wrong don't count against it."""
    RIVAL = auto()
    """Another choice in the slip's place, which may trade one failure for another."""
    SECOND_THOUGHT = auto()
    """A rival that is so natural that mending the reported input is enough."""
    GUESS = auto()
    """It may mend inputs by luck, so it has to be right more often."""


class Option(NamedTuple):
    appeal: float
    version: Version
    kind: Kind
    remedy: Remedy | None = None


def tweaks(reference: Version, broken: Broken) -> Iterator[Option]:
    """Changes of the broken code that touch the slip."""
    version = broken.version
    start, _, written = difference(reference.text, version.text)
    for slip in slips_in(version, range(broken.line, broken.line + 1), _APPEAL):
        name, (at, end, new) = slip.operator.name, slip.splice
        first, last = (at + each for each in difference(version.text[at:end], new)[:2])
        if first <= start + len(written) and start <= last and _is_deliberate(version, slip):
            appeal, kind = (_APPEAL[name], Kind.RIVAL) if name in _SYMPTOMATIC else (_GUESS, Kind.GUESS)
            yield Option(appeal, version.changed(slip.splice), kind)


def near_misses(reference: Version, broken: Broken) -> Iterator[Option]:
    """Another wrong choice in the slip's place, or a part of what it lost put back, if that gives little away."""
    slip = _hunks(reference, broken.version)
    if sum(each.end - each.start for each in slip) > _MOST_RESTORED_TOKENS:
        return
    start, end, _ = difference(reference.text, broken.version.text)
    lines = range(broken.line, max(broken.line, reference.source.line_of(max(start, end - 1))) + 1)
    is_loss = all(each.new_start == each.new_end for each in slip)
    others = [
        (other, changed := reference.changed(other.splice), _hunks(reference, changed))
        for other in slips_in(reference, lines, {*_APPEAL, *_HALF_MEASURES, *_CHOICES} - {"wrong-pattern"})
        if _is_deliberate(reference, other)
    ]
    choices = {(other.operator.name, *other.splice[:2]) for other, _, change in others if change == slip}
    for other, changed, change in others:
        name = other.operator.name
        is_partial = name in _HALF_MEASURES or re.search(r"\.[lr]strip\(", other.splice.text)
        if name in _CHOICES and (name, *other.splice[:2]) in choices:
            yield Option(_SECOND_CHOICE, changed, Kind.SECOND_THOUGHT)
        elif is_loss and is_partial and len(changed.text) > len(broken.version.text):
            yield Option(_HALF_MEASURE, changed, Kind.HALF_MEASURE)
        elif name in _APPEAL and [each[:2] for each in change] == [each[:2] for each in slip]:
            yield Option(_APPEAL[name], changed, Kind.RIVAL)


def second_thoughts(reference: Version, broken: Broken) -> Iterator[Option]:
    """The usual wrong answers to some usual slips."""
    start, end, _ = difference(reference.text, broken.version.text)
    source = reference.source
    for node in ast.walk(source.tree):
        if isinstance(node, _RETHOUGHT) and node.lineno == broken.line:
            span = source.start(node), source.end(node)
            rules = [*_SECOND_THOUGHTS, *_overshoots(node)] if span[0] <= end and start <= span[1] else ()
            for right, wrong, forms in rules:
                match = re.fullmatch(right, source.segment(node))
                texts = [match.expand(each) for each in (wrong, *forms)] if match else []
                versions = [reference.changed(Splice(*span, each)) for each in texts]
                # A pattern doesn't see brackets, so it may cut an expression in the wrong place.
                is_sound = versions and not any(syntax_error(each.text) for each in versions)
                if is_sound and not _hunks(versions[0], broken.version):
                    yield from (Option(_SECOND_CHOICE, each, Kind.SECOND_THOUGHT) for each in versions[1:])


def _overshoots(node: ast.AST) -> Iterator[tuple[str, str, list[str]]]:
    """For `n < 5` in place of `n <= 5`, the limit is blamed and moved too far: `n < 7`."""
    if isinstance(node, ast.Compare) and (match := re.fullmatch(r".+ ([<>]=?) (\d+)", ast.unparse(node))):
        wrong, step = {"<": ("<=", -2), "<=": ("<", 2), ">": (">=", 2), ">=": (">", -2)}[match[1]]
        if (limit := int(match[2]) + step) > 0:
            yield r"(.+) [<>]=? (\d+)", rf"\1 {wrong} \2", [rf"\1 {wrong} {limit}"]


def nearby_limits(reference: Version, broken: Broken) -> Iterator[Option]:
    """Someone who blames the wrong line moves a boundary or a range there."""
    version, lines = broken.version, range(broken.line - _NEAR_LINES, broken.line + _NEAR_LINES + 1)
    for slip in slips_in(version, lines, ("boundary", "shifted-range", "shifted-limit")):
        if _is_deliberate(version, slip):
            yield Option(_ELSEWHERE, version.changed(slip.splice), Kind.GUESS)


def _hunks(before: Version, after: Version) -> list[Hunk]:
    return hunks(*differing(before.code, after.code))


def _is_deliberate(version: Version, slip: Mutant) -> bool:
    (start, end, new), name = slip.splice, slip.operator.name
    loses_a_slice = name == "shifted-index" and new.count("[") < version.text.count("[", start, end)
    takes_another_item = version.text[start - 1 : end + 1] in ("[0]", "[1]") or new.endswith(("[0]", "[-1]"))
    moves_no_limit = name in ("wrong-number", "off-by-one") and new in ("0", "1") and (start, end) not in version.limits
    return not (loses_a_slice or takes_another_item or moves_no_limit or is_odd(version, slip))
