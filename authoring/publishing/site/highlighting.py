"""Python as HTML. Only what has a colour gets a tag, which keeps pages small."""

import re
from collections.abc import Collection, Iterable
from functools import cache, lru_cache
from html import escape
from itertools import groupby
from typing import Any, NamedTuple

from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String

_LEXER = PythonLexer()
_STYLES = {
    **dict.fromkeys((Keyword, Operator.Word), "k"),
    **dict.fromkeys((Name.Function, Name.Class, Name.Decorator), "f"),
    **dict.fromkeys((Name.Builtin, Name.Exception), "b"),
    String: "s",
    Number: "n",
    Comment: "c",
}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
# A line, with any further lines that a string or a backslash joins to it.
_LOGICAL_LINE = re.compile(r"""(?s)(?:#[^\n]*|("{3}|'{3})(?:\\.|[^\\])*?\1|(["'])(?:\\.|[^\\\n])*?\2|\\.|[^\n])*\n""")


class Token(NamedTuple):
    style: str
    text: str


Line = tuple[Token, ...]


@lru_cache(maxsize=8)
def token_lines(code: str) -> list[Line]:
    """A mechanism's stages share nearly all their lines, so each line is read on its own, and once."""
    return [line for match in _LOGICAL_LINE.finditer(code.removesuffix("\n") + "\n") for line in _lexed(match[0])]


@lru_cache(maxsize=4096)
def _lexed(code: str) -> list[Line]:
    lines: list[list[Token]] = [[]]
    for _, kind, text in _LEXER.get_tokens_unprocessed(code):
        for index, piece in enumerate(text.split("\n")):
            if index:
                lines.append([])
            if piece:
                lines[-1].append(Token(_style(kind), piece))
    return list(map(tuple, lines[:-1]))


@cache
def _style(kind: Any) -> str:
    return next((style for parent, style in _STYLES.items() if kind in parent), "")


def line_html(line: Line, marked: Collection[int] = ()) -> str:
    """`marked` has the positions of the tokens to stress."""
    runs = groupby(enumerate(line), lambda pair: pair[0] in marked)
    pieces = [(is_marked, _tokens_html(token for _, token in run)) for is_marked, run in runs]
    return "".join(f"<mark>{html}</mark>" if is_marked else html for is_marked, html in pieces)


def _tokens_html(tokens: Iterable[Token]) -> str:
    runs = groupby(tokens, lambda token: token.style)
    pieces = [(style, escape("".join(token.text for token in run), quote=False)) for style, run in runs]
    return "".join(f"<b class={style}>{text}</b>" if style else text for style, text in pieces)


_unmarked_html = lru_cache(maxsize=4096)(line_html)


def highlighted(code: str) -> str:
    """A control character shows as its escape, from which the page's editor gets it back."""
    html = "".join(f"{_unmarked_html(line)}\n" for line in token_lines(code))
    return _CONTROL.sub(lambda sign: f"<b data-code={ord(sign[0])}>{ascii(sign[0])[1:-1]}</b>", html)
