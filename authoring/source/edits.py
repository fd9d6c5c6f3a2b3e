"""Apply an author's `replace` and `with` to the reference and what it uses."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from authoring.source.module import Module
from authoring.source.stripping import prose_spans
from authoring.source.text import SourceError, Splice, spliced, syntax_error


class Edit(NamedTuple):
    old: str
    new: str


class EditError(SourceError):
    """The edit at `index` of a stage's list does not apply."""

    def __init__(self, message: str, index: int) -> None:
        super().__init__(message)
        self.index = index


class Editor:
    def __init__(self, module: Module) -> None:
        self.source = module.source
        nodes = [module.nodes[index] for index in module.needed_by("reference")[0]]
        self.spans = [(self.source.start(node), self.source.end(node)) for node in nodes]
        self._prose = prose_spans(self.source)

    def occurrences(self, text: str) -> list[int]:
        """Where the text starts in the reference's code. Comments and docstrings don't count."""
        starts, at = [], self.source.text.find(text)
        while at >= 0:
            code_starts = at + len(text) - len(text.lstrip())
            in_reference = any(start <= code_starts < end for start, end in self.spans)
            if in_reference and not any(start <= code_starts < end for start, end in self._prose):
                starts.append(at)
            at = self.source.text.find(text, at + 1)
        return starts

    def apply(self, edits: Sequence[Edit]) -> str:
        """The module's text after the edits. A later edit may also build on an earlier one's result."""
        try:
            return self._apply_together(edits)
        except EditError as error:
            if len(edits) == 1 or error.index == 0:
                raise
            try:
                return Editor(Module(self._apply_together(edits[:1]))).apply(edits[1:])
            except EditError:
                raise error from None

    def _apply_together(self, edits: Sequence[Edit]) -> str:
        typed = [self._locate(edit, index) for index, edit in enumerate(edits)]
        if any(first.end > second.start for first, second in pairwise(sorted(typed))):
            raise EditError("two edits replace the same text", len(edits) - 1)
        text = spliced(self.source.text, typed)
        if error := syntax_error(text):
            # YAML's block style drops the indentation that all lines share.
            indented = [each._replace(text=_indented(each.text, self._indent(each.start))) for each in typed]
            text = spliced(self.source.text, indented)
            if syntax_error(text):
                line = (error.text or "").strip()
                raise EditError(f"the edited code is not valid Python: {error.msg}: {line}", len(edits) - 1)
        return text

    def _indent(self, offset: int) -> str:
        return self.source.indent_at(offset)

    def _locate(self, edit: Edit, index: int) -> Splice:
        old, new = edit.old.removesuffix("\n"), edit.new.removesuffix("\n")
        indents = sorted({line[: len(line) - len(line.lstrip())] for line in self.source.lines})
        for indent in indents if "\n" in old else [""]:
            wanted = _indented(old, indent)
            starts = self.occurrences(wanted)
            if len(starts) == 1:
                return Splice(starts[0], starts[0] + len(wanted), _indented(new, indent))
            if starts:
                lines = ", ".join(str(self.source.line_of(start)) for start in starts)
                raise EditError(
                    f"`{old}` occurs {len(starts)} times in the reference and what it uses "
                    f"(model.py lines {lines}); add text around it until it occurs once",
                    index,
                )
        raise EditError(f"`{old}` does not occur in the reference or what it uses", index)


def _indented(text: str, indent: str) -> str:
    first, *rest = text.split("\n")
    return "\n".join([first, *(indent + line if line else line for line in rest)])
