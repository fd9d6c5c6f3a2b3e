"""Source text with character offsets for its syntax tree."""

import ast
import os
import warnings
from collections.abc import Iterable
from itertools import accumulate, pairwise
from threading import RLock
from typing import Any, NamedTuple

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = Function | ast.ClassDef
Import = ast.Import | ast.ImportFrom
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp

# Before Python 3.11.8, parsing in two threads at once can raise SystemError. Nor is `catch_warnings` safe in threads.
parsing = RLock()
os.register_at_fork(before=parsing.acquire, after_in_parent=parsing.release, after_in_child=parsing.release)


class SourceError(Exception):
    """Code that cannot be lifted or edited. `line` is in model.py, where one is known."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


class Splice(NamedTuple):
    start: int
    end: int
    text: str


def parse(text: str) -> ast.Module:
    with parsing, warnings.catch_warnings(action="ignore"):
        return ast.parse(text)


def syntax_error(text: str) -> SyntaxError | None:
    """Why the text doesn't compile, if it doesn't. Nothing is run."""
    try:
        with parsing, warnings.catch_warnings(action="ignore"):
            compile(text, "<source>", "exec", dont_inherit=True)
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError) as error:
        return SyntaxError(str(error) or "the code is nested too deeply")
    return None


def last_name(node: ast.AST) -> str:
    """`tuples` for `st.tuples`, `st.tuples(a)` or `tuples[a]`."""
    while isinstance(node, ast.Call | ast.Subscript):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.attr if isinstance(node, ast.Attribute) else node.id if isinstance(node, ast.Name) else ""


def spliced(text: str, splices: Iterable[Splice]) -> str:
    """Apply splices. One that lies inside an earlier one is dropped with it."""
    parts, position = [], 0
    for start, end, new in sorted(splices, key=lambda splice: (splice.start, -splice.end)):
        if start >= position:
            parts += [text[position:start], new]
            position = end
    return "".join(parts) + text[position:]


def overlap(splices: Iterable[Splice]) -> bool:
    return any(first.end > second.start for first, second in pairwise(sorted(splices)))


class Source:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tree = parse(text)
        self.lines = text.split("\n")
        self.line_starts = [0, *accumulate(len(line) + 1 for line in self.lines)]

    def _offset(self, line: int, utf8_column: int) -> int:
        return self.line_starts[line - 1] + len(self.lines[line - 1].encode()[:utf8_column].decode())

    def start(self, node: Any) -> int:
        if decorators := getattr(node, "decorator_list", None):
            return self.text.rindex("@", 0, self.start(decorators[0]))
        return self._offset(node.lineno, node.col_offset)

    def end(self, node: Any) -> int:
        return self._offset(node.end_lineno, node.end_col_offset)

    def segment(self, node: ast.AST) -> str:
        return self.text[self.start(node) : self.end(node)]

    def replace(self, node: ast.AST, text: str) -> Splice:
        return Splice(self.start(node), self.end(node), text)

    def line_of(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1

    def indent_at(self, offset: int) -> str:
        line = self.lines[self.line_of(offset) - 1]
        return line[: len(line) - len(line.lstrip())]
