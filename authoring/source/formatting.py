"""One layout for all stages, so that they differ only at the fault."""

from functools import lru_cache

import black
from black.mode import TargetVersion
from black.parsing import InvalidInput

_MODE = black.Mode(target_versions={TargetVersion.PY39}, line_length=100, magic_trailing_comma=False)
_NEWER_SYNTAX = black.Mode(line_length=100, magic_trailing_comma=False)


@lru_cache(maxsize=256)
def formatted(code: str) -> str:
    try:
        return black.format_str(code, mode=_MODE)
    except InvalidInput:
        return black.format_str(code, mode=_NEWER_SYNTAX)
