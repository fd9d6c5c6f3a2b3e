"""The top-level statements of a file as some commit had it. Nothing is run."""

import ast
import re
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import islice

from authoring.source.module import Module
from authoring.source.placing import binds
from authoring.source.program import statement_spans
from authoring.source.text import Definition, SourceError

UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError, SourceError)
# A line in the first column that is no comment, and continues no statement.
_STARTS = re.compile(r"(?m)^(?![\s#)\]}]|(?:else|elif|except|finally)\b)")


class Snapshot:
    """A statement that doesn't parse, such as a `print` of Python 2, costs only itself."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def statements(self) -> dict[str, str]:
        """The last that binds each name."""
        return {name: text for text in _statements(self._text) for name in _names(text)}

    @cached_property
    def definitions(self) -> dict[str, str]:
        """The same, without imports."""
        return {name: text for name, text in self.statements.items() if not text.startswith(("import ", "from "))}


def _statements(text: str) -> list[str]:
    """Most statements are the same in the next snapshot, so each is parsed by itself, and once."""
    found, parts, at = list[str](), _STARTS.split(text), 0
    while at < len(parts):
        # A decorator or a long string goes on in the next part, or in many.
        quotes = max(('"""', "'''"), key=parts[at].count)
        ends = (end for end in range(at + 1, len(parts) + 1) if end < at + 6 or quotes in parts[end - 1])
        end = next((end for end in islice(ends, 20) if _split("".join(parts[at:end])) is not None), at + 1)
        found += _split("".join(parts[at:end])) or ()
        at = end
    return found


@lru_cache(maxsize=8192)
def _split(code: str) -> tuple[str, ...] | None:
    with suppress(*UNREADABLE):
        lines = code.split("\n")
        return tuple("\n".join(lines[start:end]) for _, start, end in statement_spans("", code))
    return None


@lru_cache(maxsize=8192)
def _names(statement: str) -> list[str]:
    with suppress(*UNREADABLE):
        return sorted(binds(ast.parse(statement).body[0]))
    return []


@lru_cache(maxsize=8192)
def bare(statement: str) -> str:
    """One line for each statement, and no prose. Empty if it can't be read."""
    with suppress(*UNREADABLE):
        return "".join(f"{ast.unparse(each.node)}\n" for each in Module(statement + "\n").statements)
    return ""


@lru_cache(maxsize=1024)
def docstrings(statement: str) -> str:
    nodes = ast.walk(ast.parse(statement))
    return "\n".join(ast.get_docstring(node) or "" for node in nodes if isinstance(node, Definition))
