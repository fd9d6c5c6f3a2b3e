"""Where two versions of some code differ, whatever their layout."""

import ast
import io
import re
import tokenize
from collections import Counter
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from authoring.source.diffs import Hunk, extent, hunks
from authoring.source.pieces import shared_source
from authoring.source.text import Source, parse

_LAYOUT = {tokenize.INDENT: "<indent>", tokenize.DEDENT: "<dedent>", tokenize.NEWLINE: "<newline>"}
_IGNORED = {tokenize.COMMENT, tokenize.NL, tokenize.ENDMARKER}
_ATOMS = (ast.Name, ast.Constant, ast.Slice, ast.UnaryOp, ast.Attribute)


class Token(NamedTuple):
    word: str
    """The same for every spelling of a string."""
    start: int
    end: int


class Line(NamedTuple):
    """A simple statement or a header, which may span lines of the text."""

    depth: int
    start: int
    end: int
    stop: int
    """After its comment and its line break."""


class Contrast(NamedTuple):
    """The first change, as the expression around it if there is one, or else as the first line that differs."""

    old: str
    new: str
    old_line: int
    new_line: int
    is_whole: bool
    """Whether putting `new` for `old` is all of the change."""


@lru_cache(maxsize=64)
def tokens(code: str) -> list[Token]:
    starts, found = [0, 0, *accumulate(len(line) + 1 for line in code.split("\n"))], []
    for kind, text, (row, column), (end_row, end_column), _ in tokenize.generate_tokens(io.StringIO(code).readline):
        word = _LAYOUT.get(kind, text)
        if kind == tokenize.STRING:
            word = ast.unparse(shared_source(text).tree.body[0].value)  # type: ignore[attr-defined]
        if kind not in _IGNORED:
            found.append(Token(word, starts[row] + column, starts[end_row] + end_column))
    return found


def words(code: str) -> list[str]:
    return [each.word for each in tokens(code)]


def logical_lines(code: str) -> list[Line]:
    found, depth, own = [], 0, list[Token]()
    for token in tokens(code):
        if token.word in ("<indent>", "<dedent>"):
            depth += 1 if token.word == "<indent>" else -1
        elif token.word != "<newline>":
            own.append(token)
        elif own:
            found.append(Line(depth, own[0].start, own[-1].end, token.end))
            own = []
    return found


def surroundings(code: str, hunk: Hunk) -> range:
    """The tokens of the smallest telling expression that holds a hunk of this code, or else of its lines."""
    start, end = hunk.start, hunk.end
    spans = [span for span, node in _expressions(code).items() if not isinstance(node, _ATOMS)]
    around = [range(first, last) for first, last in spans if first <= start and end <= last]
    breaks = [index for index, word in enumerate(words(code)) if word == "<newline>"]
    first = max((each for each in breaks if each < start), default=0)
    last = min((each + 1 for each in breaks if each >= end - 1), default=end)
    return min(around, key=len, default=range(first, last))


def contrast(before: str, after: str, *, atoms: bool = False) -> Contrast:
    """Unless `atoms`, the new expression is more than a name or a number, which wouldn't show where to look."""
    start, end, _, new_end = extent(words(before), words(after))
    old, new = _expressions(before), _expressions(after)
    for first, last in sorted(old, key=lambda span: span[1] - span[0]):
        right, wrong = old[first, last], new.get((first, last + new_end - end))
        is_telling = not isinstance(right, _ATOMS) and (atoms or not isinstance(wrong, _ATOMS))
        if wrong and is_telling and first <= start and end <= last:
            texts = one_line(shared_source(before).segment(right)), one_line(shared_source(after).segment(wrong))
            return Contrast(*texts, right.lineno, wrong.lineno, is_whole=True)
    lines = numbered_lines(before), numbered_lines(after)
    first, last, _, new_last = extent(*([line[1:] for line in each] for each in lines))
    (old_line, _, old_text), (new_line, _, new_text) = (each[min(first, len(each) - 1)] for each in lines)
    return Contrast(old_text, new_text, old_line, new_line, last == new_last == first + 1 and old_text != new_text)


def changed_lines(before: str, after: str) -> tuple[list[str], list[str]]:
    """The statements and headers that only the one has, and that only the other has. Indentation doesn't count."""
    old, new = ([text for _, _, text in numbered_lines(code)] for code in (before, after))
    changes = hunks(old, new)
    return [x for a, b, _, _ in changes for x in old[a:b]], [x for _, _, a, b in changes for x in new[a:b]]


def rough_words(code: str) -> list[str]:
    """Of any piece of code, even one that doesn't parse. Each word of a string counts."""
    return re.findall(r"\w+|[<>=!]=|\S", code.replace("'", '"'))


def changed_words(before: str, after: str) -> tuple[Counter[str], Counter[str]]:
    """The `rough_words` that only the one has, and that only the other has."""
    lines = Counter(before.split("\n")), Counter(after.split("\n"))
    old, new = (Counter(rough_words("\n".join((a - b).elements()))) for a, b in (lines, lines[::-1]))
    return old - new, new - old


def spelled(code: str, expression: str) -> list[ast.expr]:
    """The places where the code has an expression, in any layout."""
    wanted = parse(f"({expression})").body[0].value  # type: ignore[attr-defined]
    text = ast.unparse(wanted)
    return [each for each in _expressions(code).values() if type(each) is type(wanted) and ast.unparse(each) == text]


def statements_at(source: Source, line: int) -> list[ast.stmt]:
    """Those that hold a line, from the outermost."""
    found, nodes = list[ast.stmt](), list[ast.AST](source.tree.body)
    for node in nodes:
        if not isinstance(node, ast.stmt):
            nodes += ast.iter_child_nodes(node) if isinstance(node, ast.ExceptHandler | ast.match_case) else ()
        elif node.lineno <= line <= (node.end_lineno or 0):
            found.append(node)
            nodes += ast.iter_child_nodes(node)
    return found


@lru_cache(maxsize=8)
def _expressions(code: str) -> dict[tuple[int, int], ast.expr]:
    """By the tokens that each covers."""
    source = shared_source(code)
    own = [(index, each) for index, each in enumerate(tokens(code)) if each.word not in _LAYOUT.values()]
    starts, ends = {each.start: index for index, each in own}, {each.end: index + 1 for index, each in own}
    nodes = [node for node in ast.walk(source.tree) if isinstance(node, ast.expr)]
    # Before Python 3.12, the parts of an f-string have no true positions. Half of `a[i][j]` would mislead.
    inside = {part for node in nodes if isinstance(node, ast.JoinedStr) for part in ast.walk(node) if part is not node}
    inside |= {
        node.value for node in nodes if isinstance(node, ast.Subscript) and isinstance(node.value, ast.Subscript)
    }
    spans = [(source.start(node), source.end(node), node) for node in nodes if node not in inside]
    return {(starts[start], ends[end]): node for start, end, node in spans if start in starts and end in ends}


def numbered_lines(code: str) -> list[tuple[int, int, str]]:
    """The number, depth and text of each logical line."""
    return [
        (code.count("\n", 0, start) + 1, depth, one_line(code[start:end]).removesuffix(":"))
        for depth, start, end, _ in logical_lines(code)
    ]


def flattened(code: str) -> str:
    """Each logical line on one line, as prose quotes it."""
    return "\n".join(text for _, _, text in numbered_lines(code))


def one_line(code: str) -> str:
    if "\n" not in code:
        return code
    text, position = "", 0
    for token in tokens(f"({code})")[1:-2]:
        gap, word = code[position : token.start - 1], code[token.start - 1 : token.end - 1]
        if "\n" in gap and word in ")]}":
            text, gap = text.removesuffix(","), ""
        elif "\n" in gap:
            gap = "" if text.endswith(("(", "[", "{")) else " "
        text, position = text + gap + word, token.end - 1
    return text
