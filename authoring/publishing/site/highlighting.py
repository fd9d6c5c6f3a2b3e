"""Python as HTML. Only what has a colour gets a tag, which keeps pages small."""

from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup, escape
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String, is_token_subtype

_LEXER = PythonLexer()
_STYLES = (
    (Keyword, "k"),
    (Operator.Word, "k"),
    (String, "s"),
    (Number, "n"),
    (Comment, "c"),
    (Name.Function, "f"),
    (Name.Class, "f"),
    (Name.Decorator, "f"),
    (Name.Builtin, "b"),
    (Name.Exception, "b"),
)


class Token(NamedTuple):
    style: str
    text: str


Line = tuple[Token, ...]


@lru_cache(maxsize=32)
def token_lines(code: str) -> tuple[Line, ...]:
    lines: list[list[Token]] = [[]]
    for _, kind, text in _LEXER.get_tokens_unprocessed(code):
        style = next((style for parent, style in _STYLES if is_token_subtype(kind, parent)), "")
        for index, piece in enumerate(text.split("\n")):
            if index:
                lines.append([])
            if piece:
                lines[-1].append(Token(style, piece))
    return tuple(map(tuple, lines if lines[-1] else lines[:-1]))


def line_html(line: Line, marked: Collection[int] = ()) -> Markup:
    """`marked` has the positions of the tokens to stress."""
    runs = groupby(enumerate(line), lambda pair: pair[0] in marked)
    pieces = [(is_marked, _tokens_html(token for _, token in run)) for is_marked, run in runs]
    return Markup("".join(f"<mark>{html}</mark>" if is_marked else html for is_marked, html in pieces))


def _tokens_html(tokens: Iterable[Token]) -> str:
    runs = groupby(tokens, lambda token: token.style)
    pieces = [(style, escape("".join(token.text for token in run))) for style, run in runs]
    return "".join(f'<span class="{style}">{text}</span>' if style else text for style, text in pieces)


@lru_cache(maxsize=32)
def highlighted(code: str) -> Markup:
    return Markup("".join(f"{line_html(line)}\n" for line in token_lines(code)))
