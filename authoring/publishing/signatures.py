"""The names of a function's arguments."""

import ast
from functools import lru_cache

from authoring.source.text import parse


@lru_cache(maxsize=16)
def argument_names(signature: str) -> tuple[str, ...]:
    """The positional parameters of a record's `contract_signature`."""
    try:
        function = parse(f"def solve({signature}): pass").body[0]
    except (SyntaxError, ValueError):
        return ()
    assert isinstance(function, ast.FunctionDef)
    return tuple(parameter.arg for parameter in (*function.args.posonlyargs, *function.args.args))
