"""Shorten a library's code for a prompt: a function that the entry cannot reach keeps only its head.

An excerpt holds whole classes, of which a function often uses a few methods. When in doubt, a body stays, since the
fault could lie there.
"""

import ast
import re
from collections.abc import Iterator, Sequence

from authoring.scoring.statements import statements_of
from authoring.source.text import Function, last_name

_FEWEST_LINES_SAVED = 20
# Any other decorator or base class may call a method that no code here names.
_PLAIN_DECORATORS = {"property", "cached_property", "setter", "deleter", "staticmethod", "classmethod", "overload"}
_PLAIN_BASES = {"object", "Exception", "ValueError", "NamedTuple", "Generic", "Protocol", "ABC"}
_COMPUTES_NAMES = {"getattr", "vars", "globals", "locals", "dir", "eval", "exec", "methodcaller", "attrgetter"}


def abridged(codes: Sequence[str], entry: str) -> list[str]:
    """Some versions of one program, each without the bodies that none of them reaches."""
    programs = [statements_of(code) or [] for code in codes]
    unreached = [_unreached(program, entry) for program in programs]
    alike = set.intersection(*({ast.dump(each) for each in functions} for functions in unreached))
    short = [
        _without_bodies(code, [each for each in functions if ast.dump(each) in alike])
        for code, functions in zip(codes, unreached)
    ]
    return short if codes[0].count("\n") - short[0].count("\n") >= _FEWEST_LINES_SAVED else list(codes)


def _unreached(program: list[ast.stmt], entry: str) -> list[Function]:
    waiting = [*_called_only_by_name(program, entry)]
    nodes = [*_nodes(program, skipping=waiting)]
    words = {entry}
    while nodes or any(each.name in words for each in waiting):
        for node in nodes:
            if _computes_a_name(node):
                return []
            words.update(_words(node))
        nodes = [*_nodes([each for each in waiting if each.name in words], skipping=[])]
        waiting = [each for each in waiting if each.name not in words]
    return waiting


def _called_only_by_name(program: list[ast.stmt], entry: str) -> Iterator[Function]:
    """The checks may call any method of the entry's class, its own or inherited."""
    classes = {each.name: each for each in program if isinstance(each, ast.ClassDef)}

    def lineage(name: str, seen: frozenset[str] = frozenset()) -> set[str]:
        bases = classes[name].bases if name in classes and name not in seen else []
        return {name}.union(*(lineage(last_name(each), seen | {name}) for each in bases))

    open_to_callers = lineage(entry).union(
        *(lineage(name) for name in classes if not lineage(name) <= classes.keys() | _PLAIN_BASES)
    )
    members = (member for name, each in classes.items() if name not in open_to_callers for member in each.body)
    for each in (*program, *members):
        is_special = getattr(each, "name", "").startswith("_") and getattr(each, "name", "").endswith("_")
        if (
            isinstance(each, Function)
            and not is_special
            and {*map(last_name, each.decorator_list)} <= _PLAIN_DECORATORS
        ):
            yield each


def _nodes(roots: Sequence[ast.AST], skipping: Sequence[ast.AST]) -> Iterator[ast.AST]:
    """Less docstrings, whose words call nothing."""
    for node in roots:
        if node not in skipping and not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
            yield node
            yield from _nodes([*ast.iter_child_nodes(node)], skipping)


def _words(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Constant):
        return re.findall(r"\w+", node.value) if isinstance(node.value, str) else []
    if isinstance(node, ast.MatchClass):
        return node.kwd_attrs
    if isinstance(node, ast.alias):
        return [node.name] if node.asname else []
    return [node.id] if isinstance(node, ast.Name) else [node.attr] if isinstance(node, ast.Attribute) else []


def _computes_a_name(node: ast.AST) -> bool:
    if not isinstance(node, ast.Call) or last_name(node.func) not in _COMPUTES_NAMES:
        return False
    return not any(isinstance(each, ast.Constant) and isinstance(each.value, str) for each in node.args[:2])


def _without_bodies(code: str, functions: Sequence[Function]) -> str:
    lines = code.split("\n")
    for function in sorted(functions, key=lambda each: -each.lineno):
        first = function.body[0]
        start = min(each.lineno for each in (first, *getattr(first, "decorator_list", ()))) - 1
        if not lines[start][: first.col_offset].strip():  # or else the body shares a line with the head
            lines[start : function.end_lineno] = [lines[start][: first.col_offset] + "..."]
    return "\n".join(lines)
