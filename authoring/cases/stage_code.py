"""One function's code, cut back out of a reproducer script."""

import re
from functools import lru_cache

from authoring.source.formatting import formatted
from authoring.source.lifting import lift
from authoring.source.module import Module
from authoring.source.text import SourceError, syntax_error

_STREAM_SWAP = "sys.stdout = sys.stderr = io.StringIO()\n"


def stage_code(script: str, entry: str = "solve") -> str:
    """The function with its helpers, constants and imports, and none of the script around it."""
    # Without its table and its N, a stage's script is the same in all five variants, and quick to analyse.
    head = re.sub(r"(?m)^N = \d$", "N = 1", re.split(r"(?m)^cases = ", script)[0], count=1)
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
    imports, rest = [], []
    for line in lift(module, entry).split("\n"):
        # A stage may import what the script around it imports too.
        if line not in imports:
            rest.append(line)
            imports += [line] * bool(re.fullmatch("import (io|json|sys)", line))
    return formatted("\n".join(rest))
