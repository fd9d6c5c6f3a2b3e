"""A candidate's statements, and the global names that each one binds and reads. Nothing is run."""

import ast
import builtins
from functools import lru_cache

from authoring.source.scopes import uses_in
from authoring.source.text import Definition, parse

_REMEMBERED_CHARACTERS = 20_000
BUILTINS = frozenset(dir(builtins))


def statements_of(code: str) -> list[ast.stmt] | None:
    """None if the code is not Python. The result may be shared, so it must not be changed."""
    return _remembered(code) if len(code) < _REMEMBERED_CHARACTERS else _parsed(code)


def _parsed(code: str) -> list[ast.stmt] | None:
    try:
        return parse(code).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


# A reply is parsed for its code and again for its precision, and most of its statements are the broken code's.
_remembered = lru_cache(maxsize=128)(_parsed)


def binds(*statements: ast.stmt) -> set[str]:
    names = {each.name for each in statements if isinstance(each, Definition)}
    others = (each for each in statements if not isinstance(each, Definition))
    return names | {use.name for each in others for use in uses_in(each) if use.is_global and use.binds}


def reads(*statements: ast.stmt) -> set[str]:
    return {use.name for each in statements for use in uses_in(each) if use.is_global and not use.binds}
