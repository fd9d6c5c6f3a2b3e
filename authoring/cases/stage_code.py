"""One function's code, cut back out of a reproducer script."""

import ast
from functools import lru_cache

from authoring.cases.script_parts import our_script_parts
from authoring.source.text import Source, SourceError, Splice, spliced, syntax_error


def stage_code(script: str, entry: str = "solve") -> str:
    """The stage, or `accept`, with its helpers, constants and imports, and none of the script around it."""
    parts = our_script_parts(script)
    if not parts:
        return _lifted(script, entry)
    return parts.own_code(entry) or _lifted(parts.code, entry)


@lru_cache(maxsize=64)
def _lifted(text: str, entry: str) -> str:
    # Imported late, as scoring seldom gets here and black is slow to load.
    from authoring.source.formatting import formatted
    from authoring.source.lifting import lift
    from authoring.source.module import Module

    if error := syntax_error(text):
        raise SourceError(f"the script is not valid Python: {error.msg}")
    module = Module(text)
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
