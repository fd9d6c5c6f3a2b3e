"""Remember the work done on a statement, as the stages of a model share all but one or two."""

import ast
from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

from authoring.source.text import Source

Work = TypeVar("Work", bound=Callable[..., Any])
_LONG = 100
_MOST_SHORT, _MOST_LONG = 1024, 16


def cached_by_code(work: Work) -> Work:
    """Cache a function whose first argument is code. Each stage may have its own copy of a long class, so few stay."""
    for_short, for_long = lru_cache(_MOST_SHORT)(work), lru_cache(_MOST_LONG)(work)

    @wraps(work)
    def cached(code: str | Source | ast.AST, *rest: Any) -> Any:
        return (for_long if _lines(code) > _LONG else for_short)(code, *rest)

    return cast(Work, cached)


def _lines(code: Any) -> int:
    if isinstance(code, str):
        return code.count("\n")
    return len(code.lines) if isinstance(code, Source) else int(code.end_lineno - code.lineno)
