"""A value's Python text as a tree. Reading the text, which is never run, serves every type that can be written."""

import ast
from functools import lru_cache
from typing import NamedTuple

from authoring.source.text import parse

# The most characters that fit in one of a check's three columns. Only a string may ask for more.
_COLUMN = 32
# Deeper parts, such as the tail of a long linked list, are left as one piece of text.
_DEPTH = 12


class Part(NamedTuple):
    text: str
    key: str = ""  # what comes before it in its parent: `'name': ` or `name=`
    constant: object = None
    items: tuple["Part", ...] = ()
    opening: str = ""
    closing: str = ""

    @property
    def is_text(self) -> bool:
        return isinstance(self.constant, str | bytes)

    @property
    def is_nested(self) -> bool:
        """A call on plain values, such as `date(2024, 1, 2)`, reads as one value."""
        return bool(self.items) and (self.opening[-1] != "(" or self.opening == "(" or bool(self.items[0].key))

    @property
    def is_spread(self) -> bool:
        """Its items go on lines of their own: they are nested, or rows of text."""
        if any(item.is_nested for item in self.items):
            return True
        are_rows = len(self.items) > 1 and all(item.is_text and not item.key for item in self.items)
        widths = {len(item.text) for item in self.items}
        return are_rows and (any(" " in item.text for item in self.items) or (len(widths) == 1 and min(widths) > 3))

    @property
    def width(self) -> int:
        """Of the longest line that cannot be broken."""
        if not self.items:
            return len(self.key) + (len(self.text) if self.is_text else min(len(self.text), _COLUMN))
        return max(len(self.key + self.opening), 2 + max(item.width for item in self.items))


@lru_cache(maxsize=256)  # a case's stages share their inputs and most results
def part_of(text: str) -> Part:
    try:
        (statement,) = parse(text).body
        if isinstance(statement, ast.Expr) and "\n" not in text:
            return _part(statement.value, text.encode(), "", 0)
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # too deep or too long for the parser
        pass
    return Part(text)


def _part(node: ast.expr, source: bytes, key: str, depth: int) -> Part:
    def text_of(each: ast.expr) -> str:
        return source[each.col_offset : each.end_col_offset].decode()

    text = text_of(node)
    keyed: list[tuple[str, ast.expr]] = []
    match node:
        case ast.Constant(value):
            return Part(text, key, value)
        case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() as number)):
            return Part(text, key, -number)
        case _ if depth > _DEPTH:
            return Part(text, key)
        case ast.Call(function, [ast.List() | ast.Set() | ast.Dict() as only], []):  # such as `deque([1, 2])`
            inner = _part(only, source, key, depth)
            return inner._replace(
                text=text, opening=f"{text_of(function)}({inner.opening}", closing=f"{inner.closing})"
            )
        case ast.Call(function, arguments, keywords):
            keyed = [("", each) for each in arguments] + [
                (f"{each.arg}=" if each.arg else "**", each.value) for each in keywords
            ]
            opening = f"{text_of(function)}("
        case ast.Dict(keys, values):
            keyed, opening = [(f"{text_of(name)}: ", value) for name, value in zip(keys, values) if name], "{"
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            keyed, opening = [("", item) for item in items], text[0]
        case _:
            return Part(text, key)
    closing = ",)" if isinstance(node, ast.Tuple) and len(keyed) == 1 else text[-1]
    return Part(text, key, None, tuple(_part(item, source, name, depth + 1) for name, item in keyed), opening, closing)
