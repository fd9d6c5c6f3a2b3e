"""The code in a model's reply."""

import re
import textwrap

from authoring.source.text import syntax_error

_FENCE = re.compile(r"[ \t]*(`{3,}|~{3,})[ \t]*([\w+.-]*)[^`]*")
_BINDS_SOLVE = re.compile(r"(?m)^(def\s+solve\b|class\s+solve\b|solve\s*[:=]|from\s.*\bsolve\b)")


def candidate_source(text: str) -> str:
    """Python is taken as it is. From a reply, take the last fenced block that binds `solve`."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    blocks = _fenced_blocks(text)
    if not blocks or not syntax_error(text):
        return textwrap.dedent(text) if text.lstrip("\n")[:1] in (" ", "\t") else text
    return next((block for block in reversed(blocks) if _BINDS_SOLVE.search(block)), blocks[-1])


def _fenced_blocks(text: str) -> list[str]:
    blocks: list[list[str]] = []
    opening = ""
    for line in text.split("\n"):
        fence = _FENCE.fullmatch(line)
        if fence and not opening:
            opening = fence[1]
            blocks.append([])
        elif fence and fence[1].startswith(opening) and not fence[2]:
            opening = ""
        elif opening:
            blocks[-1].append(line)
    return [textwrap.dedent("\n".join(lines)) + "\n" for lines in blocks]
