"""Remember the work done on a statement, as the stages of a model share all but one or two."""

import ast
from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

from authoring.source.text import Source

Work = TypeVar("Work", bound=Callable[..., Any])
_LONG, _HUGE = 100, 500
_MOST_SHORT, _MOST_LONG, _MOST_HUGE = 1024, 16, 3


def cached_by_code(work: Work) -> Work:
    """Cache a function whose first argument is code. Each stage may have its own copy of a long class, so few stay."""
    for_short, for_long, for_huge = (lru_cache(most)(work) for most in (_MOST_SHORT, _MOST_LONG, _MOST_HUGE))

    @wraps(work)
    def cached(code: str | Source | ast.AST, *rest: Any) -> Any:
        lines = _lines(code)
        return (for_huge if lines > _HUGE else for_long if lines > _LONG else for_short)(code, *rest)

    return cast(Work, cached)


def _lines(code: Any) -> int:
    if isinstance(code, str):
        return code.count("\n")
    return len(code.lines) if isinstance(code, Source) else int(code.end_lineno - code.lineno)
