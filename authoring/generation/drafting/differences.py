"""Where two versions of some code differ, token by token."""

import ast
import io
import tokenize
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from authoring.source.module import Module
from authoring.source.pieces import pieces
from authoring.source.text import Source, spliced

_LAYOUT = {tokenize.INDENT: "<indent>", tokenize.DEDENT: "<dedent>", tokenize.NEWLINE: "<newline>"}
_IGNORED = {tokenize.COMMENT, tokenize.NL, tokenize.ENDMARKER}
_ATOMS = (ast.Name, ast.Constant, ast.Slice, ast.UnaryOp, ast.Attribute)


class Hunk(NamedTuple):
    """Tokens `start` to `end` of the old code become `new_start` to `new_end` of the new."""

    start: int
    end: int
    new_start: int
    new_end: int


class Contrast(NamedTuple):
    """The first change, as the expression around it if there is one, or else as the first line that differs."""

    old: str
    new: str
    old_line: int
    new_line: int
    is_whole: bool
    """Whether putting `new` for `old` is all of the change."""


@lru_cache(maxsize=16)
def _tokens(code: str) -> list[tokenize.TokenInfo]:
    return [each for each in tokenize.generate_tokens(io.StringIO(code).readline) if each.type not in _IGNORED]


@lru_cache(maxsize=64)
def words(code: str) -> list[str]:
    return [_LAYOUT.get(each.type) or each.string.replace("'", '"') for each in _tokens(code)]


def _extent(old: list[str], new: list[str]) -> Hunk:
    shortest = min(len(old), len(new))
    start = next((at for at in range(shortest) if old[at] != new[at]), shortest)
    tail = next((at for at in range(shortest - start) if old[-1 - at] != new[-1 - at]), shortest - start)
    return Hunk(start, len(old) - tail, start, len(new) - tail)


def hunks(before: str, after: str) -> list[Hunk]:
    old, new = words(before), words(after)
    start, end, _, new_end = _extent(old, new)
    changes = SequenceMatcher(None, old[start:end], new[start:new_end], autojunk=False).get_opcodes()
    return [Hunk(*(start + at for at in places)) for kind, *places in changes if kind != "equal"]


def surroundings(code: str, hunk: Hunk) -> range:
    """The tokens of the smallest telling expression that holds a hunk of this code, or else of its lines."""
    start, end = hunk.start, hunk.end
    spans = [span for span, node in _expressions(code).items() if not isinstance(node, _ATOMS)]
    around = [range(first, last) for first, last in spans if first <= start and end <= last]
    breaks = [index for index, each in enumerate(_tokens(code)) if each.type == tokenize.NEWLINE]
    first = max((each for each in breaks if each < start), default=0)
    return min(
        around, key=len, default=range(first, min((each + 1 for each in breaks if each >= end - 1), default=end))
    )


def contrast(before: str, after: str) -> Contrast:
    start, end, _, new_end = _extent(words(before), words(after))
    sources = Source(before), Source(after)
    old, new = _expressions(before), _expressions(after)
    around = [
        (old[first, last], new[first, last + new_end - end])
        for first, last in sorted(old, key=lambda span: span[1] - span[0])
        if first <= start and end <= last and (first, last + new_end - end) in new
    ]
    # A lone name or number would not tell a reader where to look.
    if pair := next((each for each in around if not any(isinstance(node, _ATOMS) for node in each)), None):
        texts = [_one_line(source.segment(node)) for source, node in zip(sources, pair)]
        return Contrast(texts[0], texts[1], pair[0].lineno, pair[1].lineno, is_whole=True)
    lines = [_logical_lines(source) for source in sources]
    first, last, _, new_last = _extent(*([text for _, text in each] for each in lines))
    (old_line, old_text), (new_line, new_text) = (each[min(first, len(each) - 1)] for each in lines)
    texts = [text.strip().removesuffix(":") for text in (old_text, new_text)]
    return Contrast(texts[0], texts[1], old_line, new_line, last == new_last == first + 1 and texts[0] != texts[1])


def changed_lines(before: str, after: str) -> tuple[list[str], list[str]]:
    """The statements and headers that only the one has, and that only the other has. Indentation doesn't count."""
    old, new = (
        [text.strip().removesuffix(":") for _, text in _logical_lines(Source(code))] for code in (before, after)
    )
    changes = [each for each in SequenceMatcher(None, old, new, autojunk=False).get_opcodes() if each[0] != "equal"]
    return [x for _, a, b, _, _ in changes for x in old[a:b]], [x for _, _, _, a, b in changes for x in new[a:b]]


def differing(*codes: str) -> list[str]:
    """Each without the top-level statements that they all have, which is quicker to compare."""
    cut = [[piece.text for piece in pieces(code)] for code in codes]
    shared = set(cut[0]).intersection(*cut)
    return ["".join(each for each in texts if each not in shared) for texts in cut]


def comparable(code: str, other: str) -> str:
    """A stage without the imports, constants and helpers that the other has no use for."""
    module, names = Module(code), {name for each in Module(other).statements for name in each.binds}
    unused = [node for node, each in zip(module.nodes, module.statements) if each.binds and not each.binds & names]
    return spliced(code, [module.source.replace(node, "") for node in unused])


@lru_cache(maxsize=8)
def _expressions(code: str) -> dict[tuple[int, int], ast.expr]:
    """By the tokens that each covers."""
    source = Source(code)
    tokens = [(index, each) for index, each in enumerate(_tokens(source.text)) if each.type not in _LAYOUT]
    starts = {source.line_starts[each.start[0] - 1] + each.start[1]: index for index, each in tokens}
    ends = {source.line_starts[each.end[0] - 1] + each.end[1]: index + 1 for index, each in tokens}
    nodes = [node for node in ast.walk(source.tree) if isinstance(node, ast.expr)]
    # Before Python 3.12, the parts of an f-string have no true positions.
    inside = {part for node in nodes if isinstance(node, ast.JoinedStr) for part in ast.walk(node) if part is not node}
    spans = [(source.start(node), source.end(node), node) for node in nodes if node not in inside]
    return {(starts[start], ends[end]): node for start, end, node in spans if start in starts and end in ends}


def _logical_lines(source: Source) -> list[tuple[int, str]]:
    lines, first = [], None
    for token in _tokens(source.text):
        if token.type == tokenize.NEWLINE and first:
            text = "\n".join(source.lines[first - 1 : token.start[0]])
            lines.append((first, text[: len(text) - len(text.lstrip())] + _one_line(text)))
            first = None
        elif token.type not in _LAYOUT:
            first = first or token.start[0]
    return lines


def _one_line(code: str) -> str:
    first, *rest = (line.strip() for line in code.strip().split("\n"))
    for line in rest:
        closes = line.startswith((")", "]", "}"))
        first = first.removesuffix("," * closes) + " " * (not closes and not first.endswith(("(", "[", "{"))) + line
    return first
