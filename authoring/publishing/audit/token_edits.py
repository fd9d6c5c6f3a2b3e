"""Guesses that change one token of the broken code."""

import io
import keyword
import tokenize
from collections.abc import Iterator
from itertools import accumulate

from authoring.source.diffs import line_changes
from authoring.source.text import Splice, spliced

_ALIKE = [
    group.split()
    for group in (
        *("< <= > >= == !=", "+ - * / // % **", "= += -= *= //=", "& | ^ << >>", "and or", "True False None"),
        *(
            "break continue pass",
            "if while elif",
            "min max sum",
            "any all",
            "floor ceil round int",
            "strip lstrip rstrip",
        ),
    )
]
_NEARBY_LINES = 5


def token_edits(broken: str, attempt: str) -> Iterator[str]:
    """Those nearest to what the attempt changed come first, since it is usually aimed at the fault."""
    starts = list(accumulate(map(len, io.StringIO(broken)), initial=0))
    tokens = list(tokenize.generate_tokens(io.StringIO(broken).readline))
    suspects = [broken.count("\n", 0, change.start) + 1 for change in line_changes(broken, attempt)]
    variables = [token for token in tokens if _is_variable(token)]
    for token in sorted(tokens, key=lambda each: min((abs(each.start[0] - line) for line in suspects), default=0)):
        line, column = token.start
        texts = _alternatives(token.string)
        if _is_variable(token):
            texts += [other.string for other in variables if abs(other.start[0] - line) <= _NEARBY_LINES]
        start = starts[line - 1] + column
        for text in dict.fromkeys(texts):
            if text != token.string:
                yield spliced(broken, [Splice(start, start + len(token.string), text)])


def _is_variable(token: tokenize.TokenInfo) -> bool:
    is_called = token.line[token.end[1] :].startswith("(")
    return token.type == tokenize.NAME and not keyword.iskeyword(token.string) and not is_called


def _alternatives(text: str) -> list[str]:
    if text.isdecimal():
        return [str(int(text) + 1), str(int(text) - 1), "0", "1"]
    deletion = [""] if text in ("not", "-", "abs") else []
    return [other for group in _ALIKE if text in group for other in group] + deletion
