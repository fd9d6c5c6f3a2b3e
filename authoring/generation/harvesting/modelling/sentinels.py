"""Results such as None, -1 or "not found" that the description never mentions, so that no solver could guess them."""

import ast
import re
from collections.abc import Iterator, Sequence
from typing import Any

from authoring.generation.inference.clues import Clues

# More fixed results than this are what the function is about, as the names of months are.
_FEW = 2


def unmentioned_results(clues: Clues) -> list[Any]:
    function = clues.function
    found = [*_fixed_results(function), *[None] * _may_run_off(function.body)] if function else []
    return [each for each in dict.fromkeys(found) if not re.search(_mention(each), clues.description, re.IGNORECASE)]


def signs_of_misuse(unmentioned: Sequence[Any], recorded: Sequence[Any], drawn: Sequence[Any]) -> list[str]:
    """Conditions on `result` that no recorded call meets. An input that meets one is outside the contract."""
    unseen = [each for each in unmentioned if each not in recorded] if len(unmentioned) <= _FEW else []
    if all(each in unseen for each in (*recorded, *drawn)):
        return []
    is_complex = [any(type(each) is complex for each in results) for results in (recorded, drawn)]
    signs = ["result is None" if each is None else f"result == {each!r}" for each in unseen]
    return signs + ["type(result) is complex"] * (bool(recorded) and is_complex == [False, True])


def _mention(value: Any) -> str:
    if value is None:
        return r"\b(none|null|nothing)\b"
    return rf"(?<!\w){re.escape(str(value))}(?!\w)" + "|negative (value|number|integer)? ?if" * (type(value) is int)


def _fixed_results(node: ast.AST) -> Iterator[Any]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Return):
            yield from _sentinels(child.value)
        elif not isinstance(child, ast.FunctionDef | ast.ClassDef):
            yield from _fixed_results(child)


def _sentinels(value: ast.expr | None) -> list[Any]:
    match value:
        case None | ast.Constant(value=None):
            return [None]
        case ast.Constant(value=str(text)) if re.search("[A-Za-z]{2}", text):
            return [text]
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int(number))):
            return [-number]
        case ast.IfExp(body=one, orelse=other):
            return _sentinels(one) + _sentinels(other)
    return []


def _may_run_off(body: Sequence[ast.stmt]) -> bool:
    """Whether it returns from inside its last loop or `if`, and not after it."""
    last = body[-1] if body else None
    if isinstance(last, ast.If) and last.orelse:
        return _may_run_off(last.orelse)
    return isinstance(last, ast.For | ast.While | ast.If) and any(isinstance(n, ast.Return) for n in ast.walk(last))
