"""Stages lose their annotations, unless their code reads them."""

import ast
from collections.abc import Sequence

from authoring.source.statement import Statement
from authoring.source.stripping import NOTHING, Kept

_READ_ANY = {"__annotations__", "get_type_hints", "get_annotations"}


def annotations_read_by(statements: Sequence[Statement], *, are_postponed: bool) -> Kept:
    """`are_postponed` is for `from __future__ import annotations`, under which the code reads them as text."""
    words = frozenset[str]().union(*(each.words for each in statements))
    lists_fields = "__dataclass_fields__" in words or {"dataclasses", "fields"} <= words
    if not (lists_fields or words & {*_READ_ANY, "signature"}):
        return NOTHING
    read = frozenset[str]().union(*(_names_read(each.node) for each in statements))
    reads_any = bool(read & _READ_ANY or ("signature" in read and read & {".annotation", ".return_annotation"}))
    reads_fields = lists_fields and bool(read & {"fields", "__dataclass_fields__"}) and ".type" in read
    if not (reads_any or reads_fields):
        return NOTHING
    return Kept(fields=True, signatures=reads_any, as_text=are_postponed)


def _names_read(statement: ast.stmt) -> set[str]:
    """Every name and attribute, and each attribute again after a dot."""
    nodes = list(ast.walk(statement))
    attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    names = {node.id for node in nodes if isinstance(node, ast.Name)}
    names |= {node.name for node in nodes if isinstance(node, ast.alias) and node.asname}
    return names | attributes | {f".{name}" for name in attributes}
