"""One function's code, cut back out of a reproducer script."""

import ast
import re
from functools import lru_cache

from authoring.source.formatting import formatted
from authoring.source.lifting import lift
from authoring.source.module import Module
from authoring.source.text import Source, SourceError, Splice, spliced, syntax_error

_STREAM_SWAP = "sys.stdout = sys.stderr = io.StringIO()\n"


def stage_code(script: str, entry: str = "solve") -> str:
    """The function with its helpers, constants and imports, and none of the script around it."""
    # Without its table and its N, a stage's script is the same in all five variants, and quick to analyse.
    before, table, _ = script.rpartition("\ncases = ")
    head = re.sub(r"(?m)^N = \d$", "N = 1", before + "\n" if table else script, count=1)
    try:
        return _lifted(head, entry)
    except SourceError:
        return _lifted(script, entry)


@lru_cache(maxsize=64)
def _lifted(text: str, entry: str) -> str:
    if error := syntax_error(text):
        raise SourceError(f"the script is not valid Python: {error.msg}")
    module = Module(text.replace(f"\n{_STREAM_SWAP}", "\n", 1))
    if module.line_of(entry) is None:
        raise SourceError(f"the script does not define `{entry}`")
    return formatted(_without_repeated_imports(lift(module, entry)))


def _without_repeated_imports(code: str) -> str:
    """A stage may import what `accept` or the script around it imports too."""
    source = Source(code)
    seen: set[str] = set()
    repeats = []
    for node in source.tree.body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            if source.segment(node) in seen:
                repeats.append(Splice(source.start(node), source.end(node) + 1, ""))
            seen.add(source.segment(node))
    return spliced(code, repeats)
