"""A draft's name and prose. All but `repair` is public, so only that may quote the reference."""

import ast
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from authoring.generation.drafting.causes import CAUSES, REPLACE
from authoring.generation.drafting.differences import Contrast, changed_lines, comparable, contrast
from authoring.generation.drafting.drafts import Evidence
from authoring.generation.drafting.leaks import quotes_any, repaired_code
from authoring.generation.drafting.symptoms import Symptoms, listed, quoted
from authoring.mutation.operators import Operator
from authoring.source.text import Function, last_name, parse
from authoring.spec.workspace import slug
from authoring.values.convention import Convention

_MOST_LINES_QUOTED = 4
_NAME_LENGTH = 30
_MODULES = sys.stdlib_module_names - {"array", "queue", "string", "numbers", "time", "code", "token", "operator"}


@dataclass(frozen=True)
class Story:
    """What there is to tell of one fault. The three codes are stages."""

    convention: Convention
    reference: str
    broken: str
    attempt: str
    operator: Operator | None
    """The one that makes `broken`, if any does."""
    doing: str
    failures: Sequence[Evidence]
    failing_share: float
    witness: Evidence
    attempt_witness: Evidence

    @cached_property
    def _codes(self) -> tuple[str, str]:
        return comparable(self.reference, self.broken), comparable(self.broken, self.reference)

    @cached_property
    def _slip(self) -> Contrast:
        return contrast(*self._codes)

    @cached_property
    def _changes(self) -> tuple[list[str], list[str]]:
        return changed_lines(*self._codes)

    @cached_property
    def _is_omission(self) -> bool:
        lost, added = self._changes
        return bool(lost) and added in ([], ["pass"])

    @cached_property
    def _statements(self) -> list[ast.stmt]:
        """Those that hold the slip, from the outermost."""
        right, wrong = self._codes
        code, line = (right, self._slip.old_line) if self._is_omission else (wrong, self._slip.new_line)
        nodes = (node for node in ast.walk(parse(code)) if isinstance(node, ast.stmt))
        return [node for node in nodes if node.lineno <= line <= (node.end_lineno or 0)]

    @cached_property
    def _function(self) -> str:
        """The helper or method that holds the slip, if one does."""
        names = [each.name for each in self._statements if isinstance(each, Function) and each.name != "solve"]
        return names[-1] if names else ""

    def name(self) -> str:
        subject = self._function or _subject(self._statements[-1]) or "result"
        return slug(f"{subject[:_NAME_LENGTH]} {self.operator.name if self.operator else 'slip'}")

    def prose(self, *, is_regression: bool) -> dict[str, str]:
        """`is_regression`: the broken code was right where the attempt is shown to be wrong."""
        symptoms = Symptoms(self.convention)
        example = symptoms.example(self.witness)
        title, root_cause, repair = self._omission() if self._is_omission else self._mistake()
        return {
            "title": title,
            "abstract": f"{symptoms.summary(self.failures, self.failing_share)} For example, {example}.",
            "root_cause": root_cause,
            "failed_approach": self._failed_approach(symptoms, is_regression),
            "repair": repair,
        }

    def _public(self, text: str, otherwise: str) -> str:
        return otherwise if quotes_any(text, repaired_code(self.reference, self.broken, self.attempt)) else text

    def _mistake(self) -> tuple[str, str, str]:
        slip, place = self._slip, quoted(self._function) if self._function else _place(self._statements[-1])
        title = (self.operator.slip if self.operator else "A step is done wrongly") + (place and f" in {place}")
        if title.startswith("A loop") and place.startswith("the loop"):
            title = title.removesuffix(f" in {place}").replace("A loop", f"T{place[1:]}")
        cause = CAUSES.get(self.operator.name) if self.operator else None
        if not cause:
            lines = self._changes[1] if not slip.is_whole and self._changes[1] else [slip.new]
            verb = "does" if len(lines) == 1 else "do"
            root_cause = f"{_some(lines)} {verb} not do what the contract asks."
            return title, self._public(root_cause, f"{title}."), self._repair()
        root_cause, repair = (form.format(old=quoted(slip.old), new=quoted(slip.new)) for form in cause)
        if self._function:
            root_cause = f"In {place}, {root_cause[0].lower()}{root_cause[1:]}"
        is_cut_short = quoted(slip.old) != quoted(slip.old, len(slip.old)) and slip.is_whole
        return title, self._public(root_cause, f"{title}."), self._repair() if is_cut_short else repair

    def _repair(self) -> str:
        slip, (lost, added) = self._slip, self._changes
        if slip.is_whole:
            return REPLACE.format(old=quoted(slip.old, len(slip.old)), new=quoted(slip.new, len(slip.new)))
        if sorted(lost) == sorted(added):
            return f"Move {quoted(slip.old)} back to its place, on line {slip.old_line} of the repaired code."
        return f"Write {_some(lost)} in place of {_some(added)}." if lost else f"Remove {_some(added)}."

    def _omission(self) -> tuple[str, str, str]:
        statement, lost = self._statements[-1], self._changes[0]
        subject = quoted(_subject(statement)) if _subject(statement) else "a value"
        in_loop = any(isinstance(each, ast.For | ast.While) for each in self._statements[:-1])
        match statement:
            case ast.Raise() | ast.If(body=[ast.Raise()]):
                title, cause = "Bad input is not refused", f"Nothing checks {subject} before it is used"
            case ast.Break() | ast.If(body=[ast.Break()]):
                title, cause = "A loop goes on for too long", "The loop does not stop once its work is done"
            case ast.Continue() | ast.If(body=[ast.Continue()]):
                title, cause = "An item is not skipped", "The loop goes on with an item that it should pass over"
            case ast.If():
                title = f"A special case of {subject} is not handled"
                cause = f"A case that depends on {subject} needs its own treatment, but takes the general path"
            case _:
                title = f"An update of {subject} is missing"
                cause = f"A step that changes {subject} is missing{' from the loop' * in_loop}"
        if self._function:
            title, cause = f"{title} in `{self._function}`", f"In `{self._function}`, {cause[0].lower()}{cause[1:]}"
        step = "; ".join(lost).replace("; ", ": ", isinstance(statement, ast.If | ast.For | ast.While))
        return title, f"{cause}.", f"Restore the missing step: {quoted(step, 2 * len(step))}."

    def _failed_approach(self, symptoms: Symptoms, is_regression: bool) -> str:
        codes = comparable(self.broken, self.attempt), comparable(self.attempt, self.broken)
        change, (lost, added), vague = contrast(*codes), changed_lines(*codes), "A change near the fault"
        if self.doing:
            doing = self.doing
        elif change.is_whole and quoted(change.old) != quoted(change.new):
            doing = f"Changing {quoted(change.old)} to {quoted(change.new)}"
        else:
            doing = f"Adding {_some(added[:1])}" if added and not lost else vague
        rest = symptoms.example(self.attempt_witness, "now" if is_regression else "still")
        rest = f"breaks another: {rest}" if is_regression else rest
        return f"{self._public(doing, vague)} mends the reported example, but {rest}."


def _some(lines: Sequence[str]) -> str:
    more = len(lines) - _MOST_LINES_QUOTED
    return listed([*map(quoted, lines[:_MOST_LINES_QUOTED]), *[f"{more} more line{'s' * (more > 1)}"] * (more > 0)])


def _subject(statement: ast.stmt) -> str:
    """The variable that a statement is most about."""
    match statement:
        case ast.Assign(targets=[node, *_]) | ast.AugAssign(target=node) | ast.AnnAssign(target=node):
            pass
        case ast.For(iter=node) | ast.If(test=node) | ast.While(test=node) | ast.Delete(targets=[node, *_]):
            pass
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=owner), args=args)):
            node = args[0] if last_name(owner) in _MODULES and args else owner
        case _:
            return ""
    callees = {each.func for each in ast.walk(node) if isinstance(each, ast.Call)}
    names = [
        each
        for each in ast.walk(node)
        if isinstance(each, ast.Name | ast.Attribute) and each not in callees
        if last_name(each) not in ("self", *_MODULES)
    ]
    return last_name(min(names, key=lambda each: (each.lineno, each.col_offset))) if names else ""


def _place(statement: ast.stmt) -> str:
    if isinstance(statement, Function):
        return "a default argument"
    kinds = {ast.For: "the loop over", ast.While: "the loop on", ast.If: "the test of", ast.Assign: "the value of"}
    subject = _subject(statement)
    return subject and f"{kinds.get(type(statement), 'the update of')} `{subject}`"
