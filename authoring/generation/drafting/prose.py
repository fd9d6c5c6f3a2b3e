"""A draft's name and prose. All but `repair` is public, so only that may quote the reference."""

import ast
import sys
from collections.abc import Sequence

from authoring.generation.drafting.differences import changed_lines, contrast, differing, statements_at, words
from authoring.generation.drafting.leaks import quotes_any, repaired_code
from authoring.generation.drafting.overlay import laid_over
from authoring.generation.drafting.proposals import Evidence
from authoring.generation.drafting.symptoms import Symptoms, listed, quoted
from authoring.mutation.mutants import Mutant, written_mutants
from authoring.source.pieces import compile_error
from authoring.source.text import Function, last_name
from authoring.spec.mechanism import Mechanism
from authoring.spec.workspace import slug

_MOST_LINES_QUOTED = 4
_NAME_LENGTH = _SHORT_CODE = 30
_HEADERS = {"if", "elif", "else", "for", "while", "try", "except", "finally", "with", "def"}
_MODULES = sys.stdlib_module_names - {"array", "queue", "string", "numbers", "time", "code", "token", "operator"}


class Story:
    """What there is to tell of one fault. `broken` and `attempt` are patches, and `public` the stages they give."""

    def __init__(
        self, mechanism: Mechanism, broken: str, attempt: str, public: Sequence[str], mutants: Sequence[Mutant]
    ) -> None:
        reference, entry = mechanism.reference, mechanism.program.entry
        self._symptoms, self._broken = Symptoms(mechanism.convention), broken
        self._attempt = laid_over(broken, attempt)
        self._secrets = repaired_code(reference, *public)
        self._whole, (self._lost, self._added) = contrast(reference, broken), changed_lines(reference, broken)
        self._mutants = mutants or _mutants_that_make(reference, broken, self._whole.old_line)
        self._operator = self._mutants[0].operator if self._mutants else None
        # Of a mistake that is made in several places, the first is described.
        first = laid_over(reference, mutants[0].apply(reference)) if len(mutants) > 1 else broken
        self._change = change = contrast(reference, first)
        has_a_cause = self._operator and self._operator.cause
        self._is_omission = bool(self._lost) and set(self._added) <= {"pass"} and not has_a_cause
        around = statements_at(*(reference, change.old_line) if self._is_omission else (first, change.new_line))
        self._statement = around[-1] if around else ast.Pass()
        names = [each.name for each in around if isinstance(each, Function) and each.name != entry]
        self._function = names[-1] if names else ""
        """The helper or method that holds the fault, if one does."""

    def name(self) -> str:
        subject = self._function or _subject(self._statement) or "result"
        return slug(f"{subject[:_NAME_LENGTH]} {self._operator.name if self._operator else 'fault'}")

    def leaks(self, text: str) -> bool:
        return quotes_any(text, self._secrets)

    def of_fault(self, failures: Sequence[Evidence], share: float) -> dict[str, str]:
        title, cause = self._omission() if self._is_omission else self._mistake()
        if self._function:
            title, cause = f"{title} in `{self._function}`", f"In `{self._function}`, {cause[0].lower()}{cause[1:]}"
        if len(self._mutants) > 1:
            cause += f" The same mistake is made in {'one other place' if len(self._mutants) == 2 else 'two others'}."
        return {
            "title": title,
            "abstract": self._symptoms.abstract(failures, share),
            "root_cause": f"{title}." if self.leaks(cause) else cause,
            "repair": self._repair(),
        }

    def _mistake(self) -> tuple[str, str]:
        title = self._operator.title if self._operator else "A step is done wrongly"
        if len(self._change.new) <= _SHORT_CODE and not self._function:
            title = f"{title} at {quoted(self._change.new)}"
        if self._operator and self._operator.cause:
            return title, self._operator.cause.format(new=quoted(self._change.new))
        lines = self._added if self._added and not self._change.is_whole else [self._change.new]
        return title, f"{_some(lines)} {'does' if len(lines) == 1 else 'do'} not do what the contract asks."

    def _omission(self) -> tuple[str, str]:
        subject = _subject(self._statement) and quoted(_subject(self._statement))
        match self._statement:
            case ast.Raise() | ast.If(body=[ast.Raise()]):
                return "Bad input is not refused", "A check that refuses bad input is missing."
            case ast.Break() | ast.If(body=[ast.Break()]):
                return "A loop goes on for too long", "The loop goes on in a case where it should stop."
            case ast.Continue() | ast.If(body=[ast.Continue()]):
                return "An item is not skipped", "The loop goes on with an item that it should pass over."
            case ast.If() if subject:
                cause = f"A case that depends on {subject} needs its own treatment, but takes the general path."
                return f"A special case of {subject} is not handled", cause
            case ast.Assign() | ast.AugAssign() | ast.AnnAssign() | ast.Expr() | ast.Delete() if subject:
                return f"An update of {subject} is missing", f"A step that changes {subject} is missing."
        return "A step is missing", "A step that some inputs need is missing."

    def _repair(self) -> str:
        change, lost, added = self._whole, self._lost, self._added
        if self._is_omission and len(self._mutants) > 1:
            return f"Restore {_step(lost[: len(lost) // len(self._mutants)])} in each place."
        if self._is_omission:
            return f"Restore the missing step: {_step(lost)}."
        if change.is_whole:
            return f"Use {quoted(change.old, len(change.old))} in place of {quoted(change.new, len(change.new))}."
        if sorted(lost) == sorted(added):
            return f"Move {_some(lost or [change.old])} back to its place."
        if not (lost and added):
            return f"Restore {_some(lost)}." if lost else f"Remove {_some(added)}."
        return f"Write {_some(lost)} in place of {_some(added)}."

    def of_attempt(self, left: Evidence, before: Evidence, *, helps: bool, breaks: bool) -> str:
        """`left` is a failure of the attempt, and `before` what the broken code gave there."""
        change, (lost, added) = contrast(self._broken, self._attempt), changed_lines(self._broken, self._attempt)
        if change.is_whole and quoted(change.old) != quoted(change.new):
            doing = f"Changing {quoted(change.old)} to {quoted(change.new)}"
        elif added[:1] == ["try"]:
            doing = f"Catching the {added[-2].removeprefix('except ')}"
        elif added and lost in ([], ["pass"]):
            doing = f"Adding {_step(added)}"
        elif not added:
            doing = f"Removing {_some(lost)}" if lost else f"Changing the block that {quoted(change.old)} is in"
        elif len(lost) == len(added) == 1:
            doing = (
                f"Moving {quoted(lost[0])}" if lost == added else f"Changing {quoted(lost[0])} to {quoted(added[0])}"
            )
        else:
            doing = f"Rewriting {_some(lost or [change.old])}"
        doing = "A change near the fault" if self.leaks(doing) else doing
        rest = self._symptoms.example(left, "still" if left == before else "now")
        if not helps:
            return f"{doing} does not help: {rest}."
        return f"{doing} fixes the reported example, but {'breaks another: ' if breaks else ''}{rest}."


def _mutants_that_make(reference: str, broken: str, line: int) -> list[Mutant]:
    """If an operator makes the same mistake as some other proposer, its words describe it."""
    first = max((each.lineno for each in statements_at(reference, line)[-2:-1]), default=line)
    for mutant in written_mutants(reference, range(first, line + 1)):
        code = mutant.apply(reference)
        if not compile_error(code) and len({tuple(words(each)) for each in differing(code, broken)}) == 1:
            return [mutant]
    return []


def _step(lines: Sequence[str]) -> str:
    text = "".join(f"{line}{': ' if line.split()[0] in _HEADERS else '; '}" for line in lines)[:-2]
    return quoted(text, len(text))


def _some(lines: Sequence[str]) -> str:
    shown, more = list(map(quoted, lines[:_MOST_LINES_QUOTED])), len(lines) - _MOST_LINES_QUOTED
    return listed([*shown, f"{more} more"] if more > 0 else shown)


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
