"""A draft's name and prose. All but `repair` is public, so only that may quote the reference."""

from collections.abc import Sequence
from itertools import pairwise

from authoring.generation.drafting import causes
from authoring.generation.drafting.causes import Mistake, lowered, some
from authoring.generation.drafting.differences import changed_lines, contrast, flattened
from authoring.generation.drafting.leaks import quotes_any, repaired_code
from authoring.generation.drafting.members import differing
from authoring.generation.drafting.overlay import laid_over
from authoring.generation.drafting.proposals import Evidence
from authoring.generation.drafting.symptoms import Symptoms, quoted
from authoring.mutation.mutants import Mutant
from authoring.spec.mechanism import Mechanism
from authoring.spec.workspace import slug

_NAME_LENGTH = _SHORT_CODE = 30
_HEADERS = {"if", "elif", "else", "for", "while", "try", "except", "finally", "with", "def"}


class Story:
    """What there is to tell of one fault. `broken` and `attempt` are patches, and `public` the stages they give."""

    def __init__(
        self, mechanism: Mechanism, broken: str, attempt: str, public: Sequence[str], mutants: Sequence[Mutant]
    ) -> None:
        reference, self._entry = mechanism.reference, mechanism.program.entry
        self._symptoms, self._secrets = Symptoms(mechanism.convention, self._entry), repaired_code(reference, *public)
        self._right, self._wrong, self._tried = differing(reference, broken, laid_over(broken, attempt))
        in_order = sorted(mutants, key=lambda each: each.splice.start)
        spans = [reference[a.splice.end : b.splice.start] for a, b in pairwise(in_order)]
        self._are_apart = all("\n" in each for each in spans)
        self._mistakes = [causes.of_mutant(reference, broken, each) for each in in_order]
        self._mistakes = self._mistakes or [causes.of_patch(reference, broken)]

    def name(self) -> str:
        first, *others = self._mistakes
        subject = self._helper(first).rpartition(".")[2] or first.subject or "result"
        kind = first.kind if all(each.kind == first.kind for each in others) else "two mistakes"
        return slug(f"{subject[:_NAME_LENGTH]} {kind}")

    def _helper(self, mistake: Mistake) -> str:
        return mistake.function.removeprefix(f"{self._entry}.") if mistake.function != self._entry else ""

    def leaks(self, text: str) -> bool:
        return quotes_any(text, self._secrets)

    def of_fault(self, failures: Sequence[Evidence]) -> dict[str, str]:
        return {
            "title": self._title(),
            "abstract": self._symptoms.abstract(failures),
            "root_cause": self._root_cause(),
            "repair": self._repair(),
        }

    def _title(self) -> str:
        first, *others = self._mistakes
        title = first.title
        if others and others[0].title != title:
            title = f"{title}, and {lowered(others[0].title)}"
        elif others:
            title = f"{title}, twice"
        helper, *more = dict.fromkeys(map(self._helper, self._mistakes))
        if helper and not more:
            return f"{title}{',' if others else ''} in {quoted(helper)}"
        return f"{title} in {quoted(first.code)}" if 0 < len(first.code) <= _SHORT_CODE and not others else title

    def _root_cause(self) -> str:
        one, *others = self._mistakes
        first = _in(self._helper(one), self._cause(one))
        if not others:
            return first
        [other] = others
        is_beside = one.function == other.function
        place = "" if is_beside else f", in {quoted(other.function)}" if other.function else ", at the top level"
        if self._cause(one) == self._cause(other):
            return f"{first} The same mistake is made once more{place}."
        if one.code and self._cause(one).replace(one.code, other.code) == self._cause(other):
            return f"{first} The same mistake is made in {quoted(other.code)}{place}."
        second = self._cause(other) if is_beside else _in(other.function, self._cause(other))
        return f"There are two mistakes. {first} Also, {lowered(second)}"

    def _cause(self, mistake: Mistake) -> str:
        return f"{mistake.title}." if self.leaks(mistake.cause) else mistake.cause

    def _repair(self) -> str:
        """A step for each place, if each can be repaired alone."""
        if len(self._mistakes) > 1 and self._are_apart:
            first, second = (_repair(*each.versions) for each in self._mistakes)
            return f"{first[:-1]}, in both places." if first == second else f"{first} Also {lowered(second)}"
        return _repair(self._right, self._wrong)

    def of_attempt(self, left: Evidence, before: Evidence, *, helps: bool, breaks: bool) -> str:
        """`left` is a failure of the attempt, and `before` what the broken code gave there."""
        doing = _doing(self._wrong, self._tried)
        doing = "A change near the fault" if self.leaks(doing) else doing
        rest = self._symptoms.example(left, "still" if left == before else "now")
        if not helps:
            return f"{doing} is not enough: {rest}."
        if breaks:
            return f"{doing} fixes the reported example, but breaks one that worked: {rest}."
        return f"{doing} fixes the reported example, but not every failure: {rest}."


def _in(function: str, cause: str) -> str:
    if not function:
        return cause
    return f"In {quoted(function)}, {cause.replace('In ', 'at ', 1) if cause.startswith('In ') else lowered(cause)}"


def _repair(right: str, wrong: str) -> str:
    change, (lost, added) = contrast(right, wrong), changed_lines(right, wrong)
    if lost and set(added) <= {"pass"}:
        return f"Restore the missing code: {_step(lost)}."
    if change.is_whole:
        return f"Use {quoted(change.old, len(change.old))} in place of {quoted(change.new, len(change.new))}."
    if not (lost or added):
        return f"Indent {quoted(change.new)} {_indentation(wrong, right)}."
    if sorted(lost) == sorted(added):
        return f"Move {some(lost)} back to its place."
    return f"Write {_step(lost)} in place of {_step(added)}." if lost else f"Remove {_step(added)}."


def _indentation(before: str, after: str) -> str:
    return "one level more" if len(after) > len(before) else "one level less"


def _doing(before: str, after: str) -> str:
    change, (lost, added) = contrast(before, after), changed_lines(before, after)
    if change.is_whole and quoted(change.old) != quoted(change.new):
        is_repeated = flattened(before).count(change.old) > 1
        return f"Changing {quoted(change.old)} to {quoted(change.new)}{' in one place' if is_repeated else ''}"
    if added[:1] == ["try"] and added[-2].startswith("except "):
        return f"Catching the {quoted(added[-2].removeprefix('except '))} to {quoted(added[-1])}"
    if added and lost in ([], ["pass"]):
        return f"Adding {_step(added)}"
    if not added:
        return f"Removing {some(lost)}" if lost else f"Indenting {quoted(change.old)} {_indentation(before, after)}"
    if len(lost) == len(added) == 1:
        return f"Moving {quoted(lost[0])}" if lost == added else f"Changing {quoted(lost[0])} to {quoted(added[0])}"
    return f"Rewriting {some(lost or [change.old])}"


def _step(lines: Sequence[str]) -> str:
    text = "".join(f"{line}{': ' if line.split()[0] in _HEADERS else '; '}" for line in lines)[:-2]
    return quoted(text, len(text))
