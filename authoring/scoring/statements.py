"""A candidate's statements, and the global names that each one binds and reads. Nothing is run."""

import ast
import builtins
import os
from collections.abc import Iterable
from functools import lru_cache
from threading import Lock

from authoring.source.text import Comprehension, Definition, Function, Import, parse

# Before Python 3.11.8, parsing in two threads at once can raise SystemError.
_parsing = Lock()
os.register_at_fork(before=_parsing.acquire, after_in_parent=_parsing.release, after_in_child=_parsing.release)

_REMEMBERED_CHARACTERS = 20_000
BUILTINS = frozenset(dir(builtins))
_SCOPES = Definition | ast.Lambda | Comprehension


def statements_of(code: str) -> list[ast.stmt] | None:
    """None if the code is not Python. The result may be shared, so it must not be changed."""
    return _remembered(code) if len(code) < _REMEMBERED_CHARACTERS else _parsed(code)


def _parsed(code: str) -> list[ast.stmt] | None:
    try:
        with _parsing:
            return parse(code).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


# A reply is parsed for its code and again for its precision, and most of its statements are the broken code's.
_remembered = lru_cache(maxsize=128)(_parsed)


def binds(*statements: ast.stmt) -> set[str]:
    definitions = {each.name for each in statements if isinstance(each, Definition)}
    return definitions | _names([each for each in statements if not isinstance(each, Definition)])[0]


def reads(*statements: ast.stmt) -> set[str]:
    return _names(statements)[1]


def _names(nodes: Iterable[ast.AST]) -> tuple[set[str], set[str]]:
    """The names that are bound in one scope, and those that it and the scopes inside it look up."""
    bound: set[str] = set()
    read: set[str] = set()
    declared_global: set[str] = set()
    waiting = list(nodes)
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Name):
            (bound if isinstance(node.ctx, ast.Store) else read).add(node.id)
        elif isinstance(node, _SCOPES):
            outside, inside = _halves(node)
            waiting += outside
            own, looked_up = _names(inside)
            read |= looked_up if isinstance(node, ast.ClassDef) else looked_up - own
            bound.update([node.name] if isinstance(node, Definition) else [])
        elif isinstance(node, Import):
            bound.update((alias.asname or alias.name).partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.Global):
            declared_global.update(node.names)
        elif isinstance(node, ast.arg):
            bound.add(node.arg)
        elif not isinstance(node, ast.Constant):
            waiting += ast.iter_child_nodes(node)
    return bound - declared_global, read | declared_global


def _halves(scope: ast.AST) -> tuple[list[ast.AST], list[ast.AST]]:
    """The parts that are evaluated around a scope, and those inside it. Annotations are neither."""
    if isinstance(scope, ast.ClassDef):
        return [*scope.decorator_list, *scope.bases, *scope.keywords], [*scope.body]
    if not isinstance(scope, Function | ast.Lambda):
        return [], [*ast.iter_child_nodes(scope)]
    signature = scope.args
    parameters = [each for each in ast.iter_child_nodes(signature) if isinstance(each, ast.arg)]
    defaults: list[ast.AST] = [*signature.defaults, *filter(None, signature.kw_defaults)]
    if isinstance(scope, ast.Lambda):
        return defaults, [*parameters, scope.body]
    return [*defaults, *scope.decorator_list], [*parameters, *scope.body]
