"""Tell code that is not Python from code that is written for a newer Python than this."""

import re
import sys

THIS_PYTHON = sys.version_info[:2]
_F_STRING = re.compile(r"""(?i)\b(?:r?f|fr)["']""")
_FREE_F_STRINGS = (3, 12)


def why_invalid(text: str, error: SyntaxError) -> str:
    """The rest of a sentence about code that gave `error`."""
    needed = _needed_python(text, error)
    if needed > THIS_PYTHON:
        return f"needs Python {spelled(needed)} or newer for its syntax, and this is Python {spelled(THIS_PYTHON)}"
    return f"is not valid Python: {error.msg}"


def spelled(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))


def _needed_python(text: str, error: SyntaxError) -> tuple[int, int]:
    import black.parsing  # it is slow to load, and has the grammar of every Python

    try:
        versions = black.detect_target_versions(black.parsing.lib2to3_parse(text))
    except Exception:
        return THIS_PYTHON
    needed = (3, min((each.value for each in versions), default=0))
    # black reads quotes and backslashes inside an f-string's braces, but doesn't count them as new.
    is_in_f_string = "f-string" in error.msg or _F_STRING.search(error.text or "")
    return max(needed, _FREE_F_STRINGS) if is_in_f_string else needed
