"""A hash of what code does, the same for any layout and on any Python."""

import ast
from typing import Any

from authoring.source.caching import cached_by_code
from authoring.source.pieces import pieces
from authoring.source.text import Source, parse
from authoring.values import sha256

_IGNORED_FIELDS = ("ctx", "kind", "type_comment")


def fingerprint(code: str) -> str:
    body = ",".join(dump for piece in pieces(code) for dump in _statement_dumps(piece))
    return sha256(f"Module(body=[{body}])" if body else "Module()")


@cached_by_code
def _statement_dumps(piece: Source) -> list[str]:
    return [_dump(node) for node in piece.tree.body]


def nameless_fingerprint(code: str) -> str:
    """Equal for programs that differ only in the names that they choose."""
    tree = parse(code)
    chosen = {
        getattr(node, "id", None) or getattr(node, "arg", None) or getattr(node, "name", None)
        for node in ast.walk(tree)
        if isinstance(node, ast.arg | ast.FunctionDef | ast.ClassDef)
        or (isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
    }
    numbers: dict[str, str] = {}
    for node in ast.walk(tree):
        for field in ("id", "arg", "name"):
            if (name := getattr(node, field, None)) and name in chosen:
                setattr(node, field, numbers.setdefault(name, f"#{len(numbers)}"))
    return sha256(_dump(tree))


def _dump(node: Any) -> str:
    # ast.dump changes with each Python, which adds empty fields and empty parts of f-strings.
    if isinstance(node, ast.Constant):
        return hex(node.value) if type(node.value) is int else ascii(node.value)
    if isinstance(node, ast.JoinedStr):
        return "f" + _dump([part for part in node.values if getattr(part, "value", None) != ""])
    if isinstance(node, list):
        return "[" + ",".join(map(_dump, node)) + "]"
    if not isinstance(node, ast.AST):
        return ascii(node)
    fields = [
        f"{name}={_dump(value)}"
        for name, value in ast.iter_fields(node)
        if value is not None and value != [] and name not in _IGNORED_FIELDS
    ]
    return f"{type(node).__name__}({','.join(fields)})"
