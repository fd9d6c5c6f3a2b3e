"""What is wrong with some code, in words that quote only that code. An operator supplies them for its own edits."""

import ast
import re
from typing import NamedTuple

from authoring.generation.drafting.differences import (
    changed_lines,
    contrast,
    flattened,
    numbered_lines,
    one_line,
    spelled,
    statements_at,
    words,
)
from authoring.generation.drafting.members import differing, is_valid
from authoring.generation.drafting.overlay import laid_over
from authoring.generation.drafting.symptoms import listed, quoted
from authoring.mutation.mutants import Mutant, written_mutants
from authoring.mutation.operators.wording import missing, subject
from authoring.source.diffs import extent
from authoring.source.pieces import shared_source
from authoring.source.text import Function

_MOST_LINES_QUOTED = 3
_ATOMS = ast.Name | ast.Constant | ast.Attribute | ast.Tuple | ast.UnaryOp


class Mistake(NamedTuple):
    title: str
    cause: str
    kind: str
    """A word or two for the fault's name."""
    function: str
    """The innermost one that holds it, if any does."""
    subject: str
    """The variable that its statement is most about, if any."""
    code: str = ""
    """The wrong code, unless the mistake is that some is missing."""
    versions: tuple[str, str] = ("", "")
    """The right code, and the code with this mistake alone."""


def of_mutant(reference: str, broken: str, mutant: Mutant) -> Mistake:
    """`broken` may have a second mistake. All that is quoted is in it."""
    right, alone, wrong = differing(reference, laid_over(reference, mutant.apply(reference)), broken)
    around = statements_at(shared_source(reference), mutant.line)
    new, context = _wrong_code(right, alone, wrong, mutant)
    cause = mutant.cause.replace("{place}", _place(right, alone, wrong)).replace("{new}", quoted(new))
    if "{place}" in mutant.cause:
        new = ""
    elif context and context != new:
        cause, new = f"In {quoted(context)}, {lowered(cause)}", context
    return Mistake(mutant.title, cause, mutant.operator.name, _function(around), _subject(around), new, (right, alone))


def _wrong_code(right: str, alone: str, wrong: str, mutant: Mutant) -> tuple[str, str]:
    """What the mutant has written, and the code around it if that is needed to find it."""
    change = contrast(right, alone)
    if not mutant.is_expression:
        own = change.new if change.new in flattened(wrong) else contrast(right, wrong).new
        return own, ""
    if change.new not in flattened(wrong):  # the second mistake is in the same expression
        change = contrast(right, wrong)
    places = spelled(wrong, mutant.splice.text)
    if not places:
        return contrast(right, wrong, atoms=True).new, change.new
    node = min(places, key=lambda each: abs(each.lineno - change.new_line))
    is_plain = len(places) == 1 and not isinstance(node, _ATOMS) and "{new}" in mutant.cause
    return one_line(shared_source(wrong).segment(node)), "" if is_plain else change.new


def _place(right: str, lacking: str, wrong: str) -> str:
    """Where lines are missing, by the neighbour that shows it best."""
    old, new = ([line[1:] for line in numbered_lines(each)] for each in (right, lacking))
    at, known = extent(old, new).start, [text for _, _, text in numbered_lines(wrong)]
    depth = old[at][0]
    level, above = next((line for line in reversed(new[:at]) if line[0] <= depth), (depth, ""))
    is_last = at == len(new) or new[at][0] < depth or new[at][1] == "pass"
    options = [] if is_last or old[at][1].split()[0] in ("elif", "else") else [("before {}", new[at][1])]
    if level < depth:
        options.append(("at the start of the {} block", above))
    else:
        options.append(("after {}" if new[at - 1][0] == depth else "after the {} block", above))
    options = [each for each in options if not re.match(r"""[a-z]{0,2}["']""", each[1])]  # scripts have no docstrings
    options = sorted((each for each in options if each[1] in known), key=lambda each: known.count(each[1]) > 1)
    return " " + options[0][0].format(quoted(options[0][1])) if options else ""


def of_patch(reference: str, broken: str) -> Mistake:
    """If an operator makes the same mistake as some other proposer, its words describe it."""
    start = contrast(reference, broken)
    if mutant := _mutant_that_makes(reference, broken, start.old_line):
        return of_mutant(reference, broken, mutant)
    right, wrong = differing(reference, broken)
    lost, added = changed_lines(right, wrong)
    if lost and set(added) <= {"pass"}:
        around = statements_at(shared_source(reference), start.old_line)
        title, cause = missing(around[-1] if around else ast.Pass())
        cause = cause.replace("{place}", _place(right, wrong, wrong))
        return Mistake(title, cause, "missing step", _function(around), _subject(around))
    around = statements_at(shared_source(broken), start.new_line)
    if len(added) > 1 and not start.is_whole:
        title, cause = "Some steps are done wrongly", f"The mistake is in the code that has {some(added)}."
    elif not lost and added:
        title, cause = "A step does harm", f"{quoted(added[0])} should not be there: it spoils some results."
    else:
        title, cause = _by_role(around[-1] if around else ast.Pass(), quoted(start.new))
    return Mistake(title, cause, "fault", _function(around), _subject(around))


def _by_role(statement: ast.stmt, code: str) -> tuple[str, str]:
    name = quoted(subject(statement)) if subject(statement) else "a variable"
    match statement:
        case ast.If():
            return "A condition is wrong", f"The condition with {code} sends some inputs down the wrong branch."
        case ast.For() | ast.While():
            return "A loop is wrong", f"The loop with {code} does not run the right rounds for some inputs."
        case ast.Assign() | ast.AugAssign() | ast.AnnAssign():
            return f"The wrong value goes into {name}", f"{code} gives {name} the wrong value for some inputs."
        case ast.Return():
            return "The wrong value is returned", f"{code} makes the result wrong for some inputs."
    return "A step is done wrongly", f"{code} has the wrong effect for some inputs."


def _mutant_that_makes(reference: str, broken: str, line: int) -> Mutant | None:
    first = max((each.lineno for each in statements_at(shared_source(reference), line)[-2:-1]), default=line)
    for mutant in sorted(written_mutants(reference, range(first, line + 1)), key=lambda each: not each.is_natural):
        code = mutant.apply(reference)
        if is_valid(code) and len({tuple(words(each)) for each in differing(code, broken)}) == 1:
            return mutant
    return None


def _function(around: list[ast.stmt]) -> str:
    """A method has its class's name before its own, since several classes may have it."""
    *outer, name = [each.name for each in around if isinstance(each, Function | ast.ClassDef)] or [""]
    return f"{outer[0]}.{name}" if len(outer) == 1 and isinstance(around[0], ast.ClassDef) else name


def _subject(around: list[ast.stmt]) -> str:
    return subject(around[-1]).removeprefix("self.") if around else ""


def lowered(sentence: str) -> str:
    return sentence[:1].lower() + sentence[1:]


def some(lines: list[str]) -> str:
    shown, more = list(map(quoted, lines[:_MOST_LINES_QUOTED])), len(lines) - _MOST_LINES_QUOTED
    return listed([*shown, f"{more} more {'line' if more == 1 else 'lines'}"] if more > 0 else shown)
