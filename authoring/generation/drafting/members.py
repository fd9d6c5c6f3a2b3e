"""Cut code into its top-level statements and methods. Versions share nearly all, so the rest need never be read.

It goes one step further than `source.pieces`, and keeps no trees: a library's class may have thousands of lines.
"""

import re
from functools import lru_cache

from authoring.source.text import syntax_error

# Each is just a guess, since the line may be inside a string or brackets.
_STATEMENT = re.compile(r"^(?!(?:else|elif|except|finally)\b)(?=[^\s#)\]}])", re.MULTILINE)
_METHOD = re.compile(r"^([ \t]+)(?:@|def |async def )", re.MULTILINE)

IN_A_CLASS = "class _:\n"


def members(code: str) -> list[list[str]]:
    """For each top-level statement, its text. A class is cut before each method, but its first part has a body."""
    guesses = [0, *(match.start() for match in _STATEMENT.finditer(code, 1)), len(code)]
    found, first, count = [], 0, 1
    while first < len(guesses) - 1:
        last = min(first + count, len(guesses) - 1)
        text = code[guesses[first] : guesses[last]]
        if (parts := _parts(text)) or last == len(guesses) - 1:
            found.append(parts or [text])
            first, count = last, 1
        else:
            count += 1 + count // 8  # so that a long string costs few tries
    return found


def _parts(statement: str) -> list[str] | None:
    """None unless each parses alone."""
    methods = list(_METHOD.finditer(statement)) if re.match(r"(@.*\n)*class ", statement) else []
    indent = min((match[1] for match in methods), key=len, default="")
    parts, start = list[str](), 0
    for end in (*(match.start() for match in methods if match[1] == indent), len(statement)):
        if _parses((IN_A_CLASS if parts else "") + statement[start:end]):
            parts.append(statement[start:end])
            start = end
    return parts if start == len(statement) else None


@lru_cache(maxsize=4096)
def _parses(code: str) -> bool:
    return syntax_error(code) is None


def differing(*codes: str) -> list[str]:
    """Each without the top-level statements and the methods that they all have."""
    cut = [members(code) for code in codes]
    shared = set.intersection(*({tuple(parts) for parts in each} for each in cut))
    cut = [[parts for parts in each if tuple(parts) not in shared] for each in cut]
    methods = set.intersection(*({(head, method) for head, *rest in each for method in rest} for each in cut))
    return ["".join(text for parts in each for text in parts if (parts[0], text) not in methods) for each in cut]


def is_valid(code: str) -> bool:
    return all(_parses(IN_A_CLASS + text if at else text) for parts in members(code) for at, text in enumerate(parts))
