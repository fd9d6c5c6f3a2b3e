"""Apply an author's `replace` and `with` to the reference and what it uses."""

import ast
import difflib
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from authoring.source.diffs import line_changes
from authoring.source.module import Module
from authoring.source.pieces import compile_error
from authoring.source.stripping import prose_spans
from authoring.source.text import Import, SourceError, Splice, overlap, spliced

# Between two lines of an edit, the file may have comments, trailing spaces and blank lines.
_LINE_BREAK = r"(?:[ \t]*(?:#.*)?\n)+"


class Edit(NamedTuple):
    old: str
    new: str


class EditError(SourceError):
    """The edit at `index` of a stage's list does not apply."""

    def __init__(self, message: str, index: int) -> None:
        super().__init__(message)
        self.index = index


class Editor:
    def __init__(self, module: Module, entries: Sequence[str] = ("reference",)) -> None:
        """With no `entries`, the module is a package's excerpt, all of which may be edited."""
        self.source, self._entries = module.source, entries
        self._name = "model.py" if entries else "the excerpt"
        nodes = [module.nodes[index] for index in module.needed_by_all(entries)[0]] if entries else module.nodes
        self.spans = [self._span(node) for node in nodes]
        self._indents = sorted({"", *(line[: len(line) - len(line.lstrip())] for line in self.source.lines)})
        self._prose = prose_spans(self.source)
        self._declarations = [self._span(part) for node in nodes for part in _imports_and_annotations(node)]

    def occurrences(self, text: str) -> list[int]:
        """Where the text starts in the reference's code. Comments and docstrings don't count."""
        return [start for start, _ in self._matches(re.escape(text))]

    def apply(self, edits: Sequence[Edit]) -> str:
        """The module's text after the edits."""
        return spliced(self.source.text, self.splices(edits))

    def splices(self, edits: Sequence[Edit]) -> list[Splice]:
        """What the edits change in the module's text. A later edit may also build on an earlier one's result."""
        try:
            return self._together(edits)
        except EditError as error:
            if error.index == 0:
                raise
            try:
                first = spliced(self.source.text, self._together(edits[:1]))
                return line_changes(self.source.text, Editor(Module(first), self._entries).apply(edits[1:]))
            except EditError as later:
                raise (EditError(str(later), later.index + 1) if later.index >= error.index else error) from None

    def merged(self, changes: Sequence[Sequence[Splice]]) -> str:
        """The module's text with several results of `splices` at once. They must not overlap."""
        splices = [splice for change in changes for splice in change]
        readings = splices, [self._as_pass(each) for each in splices]
        return spliced(self.source.text, self._first_valid(readings, len(changes) - 1))

    def _span(self, node: ast.AST) -> tuple[int, int]:
        return self.source.start(node), self.source.end(node)

    def _matches(self, pattern: str) -> list[tuple[int, int]]:
        """Matches in the reference's code. Those inside an import or an annotation count only if there is no other."""
        found = []
        for match in re.finditer(f"(?=({pattern}))", self.source.text):
            code_starts = match.start() + len(match[1]) - len(match[1].lstrip())
            if _is_within(code_starts, self.spans) and not _is_within(code_starts, self._prose):
                found.append(match.span(1))
        declared = {(a, b) for a, b in found if any(start <= a and b <= end for start, end in self._declarations)}
        return [span for span in found if span not in declared] or found

    def _together(self, edits: Sequence[Edit]) -> list[Splice]:
        typed = [self._locate(edit, index) for index, edit in enumerate(edits)]
        if overlap(typed):
            raise EditError("two edits replace the same text", len(edits) - 1)
        return self._first_valid(self._readings(list(map(self._without_a_gap, typed))), len(edits) - 1)

    def _without_a_gap(self, splice: Splice) -> Splice:
        """Deleted lines go whole. A package keeps its layout, where an empty line would show the place of a fault."""
        before, after = self.source.text[: splice.start], self.source.text[splice.end :]
        if (
            self._entries
            or splice.text.strip()
            or not re.match(r"[ \t]*\n", after)
            or before.rpartition("\n")[2].strip()
        ):
            return splice
        is_before_a_blank = re.match(r"[ \t]*\n[ \t]*\n", after)
        return Splice(len(before.rstrip()) if is_before_a_blank else max(0, before.rfind("\n")), splice.end, "")

    def _first_valid(self, readings: Iterable[list[Splice]], index: int) -> list[Splice]:
        errors = []
        for splices in readings:
            if not (error := compile_error(spliced(self.source.text, splices))):
                return splices
            errors.append(error)
        line = (errors[0].text or "").strip()
        raise EditError(f"the edited code is not valid Python: {errors[0].msg}" + (f": {line}" if line else ""), index)

    def _readings(self, typed: list[Splice]) -> Iterator[list[Splice]]:
        """What the new texts may mean, likeliest first. YAML's block style drops the indentation that lines share."""
        moved = [each._replace(text=_indented(each.text, self.source.indent_at(each.start))) for each in typed]
        likely = [new if re.search(r"\n\S", old.text) else old for old, new in zip(typed, moved)]
        yield from (likely, typed, moved)
        # Deleting a block's only line leaves the block empty.
        yield [self._as_pass(each) for each in likely]

    def _as_pass(self, splice: Splice) -> Splice:
        text = self.source.text
        old, before = text[splice.start : splice.end], text[: splice.start].rpartition("\n")[2]
        if splice.text.strip() or (before.strip() and not old.startswith("\n")):
            return splice
        return splice._replace(text=old[: len(old) - len(old.lstrip())] + "pass ")

    def _locate(self, edit: Edit, index: int) -> Splice:
        old, new = edit.old.removesuffix("\n"), edit.new.removesuffix("\n")
        if not old.strip():
            raise EditError("`replace` is blank; give the code to replace", index)
        indents = self._indents if "\n" in old else [""]
        found = {span: indent for indent in reversed(indents) for span in self._find(old, indent)}
        if not found:
            raise EditError(f"`{old}` does not occur in the reference or what it uses{self._hint(old)}", index)
        if len(found) > 1:
            lines = ", ".join(str(self.source.line_of(start)) for start, _ in sorted(found)[:10])
            raise EditError(
                f"`{old}` occurs {len(found)} times in the reference and what it uses "
                f"({self._name} lines {lines}); add text around it until it occurs once",
                index,
            )
        [((start, end), indent)] = found.items()
        return Splice(start, end, _indented(new, indent))

    def _find(self, old: str, indent: str) -> list[tuple[int, int]]:
        wanted = _indented(old, indent)
        lines = [line for line in wanted.split("\n") if line.strip()]
        if len(lines) == 1:
            return self._matches(re.escape(wanted))
        return self._matches(re.escape(wanted)) or self._matches(_LINE_BREAK.join(map(re.escape, lines)))

    def _hint(self, old: str) -> str:
        if (at := self.source.text.find(old)) >= 0:
            return f"; line {self.source.line_of(at)} of {self._name} has it, but in a comment or in other code"
        lines = [line.strip() for start, end in self.spans for line in self.source.text[start:end].split("\n")]
        squeezed = "".join(old.split())
        nearest = [line for line in lines if squeezed in "".join(line.split())] or difflib.get_close_matches(old, lines)
        return f"; the nearest line is `{nearest[0]}`" if nearest else ""


def _imports_and_annotations(statement: ast.stmt) -> Iterator[ast.AST]:
    for node in ast.walk(statement):
        if isinstance(node, Import):
            yield node
        elif annotation := getattr(node, "annotation", None) or getattr(node, "returns", None):
            yield annotation


def _is_within(offset: int, spans: list[tuple[int, int]]) -> bool:
    return any(start <= offset < end for start, end in spans)


def _indented(text: str, indent: str) -> str:
    first, *rest = text.split("\n")
    return "\n".join([first, *(indent + line if line else line for line in rest)])
