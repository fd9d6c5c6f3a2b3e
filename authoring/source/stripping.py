"""Remove comments, docstrings, annotations and blank lines, which would give a stage away."""

import ast
import io
import re
import tokenize
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from authoring.source.pieces import shared_source
from authoring.source.scopes import parameters
from authoring.source.text import Function, Source, Splice, spliced

_MEANINGFUL_ANNOTATION = re.compile(r"\b(\w+\.)?(ClassVar|InitVar|KW_ONLY)\b")
# Without a comment or a string that spans lines, a line that looks blank is blank.
_NEEDS_TOKENS = re.compile(r"#|\"{3}|'{3}|\\\n")


class Kept(NamedTuple):
    """The annotations that stay: those in class bodies, those of functions, and whether they become strings."""

    fields: bool = False
    signatures: bool = False
    as_text: bool = False


NOTHING = Kept()


def stripped(text: str, kept: Kept = NOTHING) -> str:
    source = shared_source(_without_comments(text))
    return _without_comments(spliced(source.text, _removals(source, kept)))


def prose_spans(source: Source) -> list[tuple[int, int]]:
    """Where the comments and docstrings are."""
    strings = [node for node in _statements_in(source.tree) if is_bare_string(node)]
    spans = [(source.start(node), source.end(node)) for node in strings]
    for token in _tokens(source.text):
        if token.type == tokenize.COMMENT:
            line_end = source.line_starts[token.start[0]] - 1
            spans.append((line_end - len(token.string), line_end))
    return spans


def _tokens(text: str) -> Iterator[tokenize.TokenInfo]:
    return tokenize.generate_tokens(io.StringIO(text).readline)


def _without_comments(text: str) -> str:
    lines = text.split("\n")
    if not _NEEDS_TOKENS.search(text):
        return "\n".join(filter(str.strip, lines)) + "\n"
    blank = set()
    for token in _tokens(text):
        row = token.start[0] - 1
        if token.type == tokenize.COMMENT:
            # Not by its column, which Python 3.12 miscounts after non-ASCII text that spans lines.
            lines[row] = lines[row].removesuffix(token.string).rstrip()
        elif token.type == tokenize.NL and not lines[row].strip():
            blank.add(row)
    return "\n".join(line for row, line in enumerate(lines) if row not in blank).rstrip("\n") + "\n"


def is_bare_string(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", None), str)


def _removals(source: Source, kept: Kept) -> Iterator[Splice]:
    for node in _statements_in(source.tree):
        if isinstance(node, Function) and kept.signatures:
            yield from _quoted(
                source, filter(None, [*(each.annotation for each in parameters(node.args)), node.returns]), kept
            )
        elif isinstance(node, Function):
            yield from _signature_annotations(source, node)
        for field in ("body", "orelse", "finalbody"):
            if isinstance(block := getattr(node, field, None), list):
                yield from _block_removals(source, block, node, kept)


def _statements_in(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield from _statements_in(child)


def _quoted(source: Source, annotations: Iterable[ast.expr], kept: Kept) -> Iterator[Splice]:
    """A script has no `from __future__ import annotations`, so its annotations are made text here."""
    return (source.replace(each, repr(ast.unparse(each))) for each in annotations if kept.as_text)


def _may_have_fields(node: ast.AST) -> bool:
    return isinstance(node, ast.ClassDef) and bool(node.decorator_list or node.bases)


def _block_removals(source: Source, block: list[ast.stmt], owner: ast.AST, kept: Kept) -> Iterator[Splice]:
    idle = [statement for statement in block if is_bare_string(statement)]
    for statement in block:
        if not isinstance(statement, ast.AnnAssign):
            continue
        if kept.fields and isinstance(owner, ast.ClassDef):
            yield from _quoted(source, [statement.annotation], kept)
        elif _may_have_fields(owner):
            # A dataclass or a named tuple needs its fields annotated, but not with what.
            marker = _MEANINGFUL_ANNOTATION.search(source.segment(statement.annotation))
            yield source.replace(statement.annotation, marker[0] if marker else "object")
        elif statement.value:
            equals = source.text.index("=", source.end(statement.annotation))
            yield Splice(source.text.index(":", source.end(statement.target)), equals, " ")
        else:
            idle.append(statement)
    for statement in idle:
        start, end = source.start(statement), source.end(statement)
        needed = statement is idle[0] and len(idle) == len(block)
        yield Splice(start, end, "pass" if needed or source.text[end:].lstrip(" ").startswith(";") else "")


def _signature_annotations(source: Source, function: Function) -> Iterator[Splice]:
    annotated = [parameter for parameter in parameters(function.args) if parameter.annotation]
    if any(getattr(decorator, "attr", "") == "register" for decorator in function.decorator_list):
        del annotated[:1]  # singledispatch reads the first
    for parameter in annotated:
        yield source.replace(parameter, parameter.arg)
    if function.returns:
        arrow = source.text.rindex("->", 0, source.start(function.returns))
        yield Splice(arrow, source.text.index(":", source.end(function.returns)), "")
