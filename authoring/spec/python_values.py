"""Values typed as Python, with instances of model.py's classes among them. No code of the author's is run."""

import ast
from enum import Flag
from functools import cache, reduce
from operator import or_
from typing import Any

from authoring.source.definitions import classes
from authoring.source.instances import attributes_after, enum_like, is_named_tuple
from authoring.source.module import Module
from authoring.source.text import parse
from authoring.values.parsing import wire_of_node
from authoring.values.showing import as_python
from authoring.values.wire import to_wire

_JSON_WORDS = {"true": True, "false": False, "null": None}
_DESCRIBERS = ("instance", "named_tuple", "enum_member", "subclass_instance")
_MOST_NODES = 200_000


def expression(text: str) -> ast.expr | None:
    """The text's syntax tree, if it is one Python expression."""
    try:
        [statement] = parse(f"(\n{text}\n)").body
        # Parentheses make line breaks harmless, but would also balance `1) + (2`.
        parse(f"[\n{text}\n]")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    return statement.value if isinstance(statement, ast.Expr) and text.strip() else None


def wire_of(text: str, module: Module) -> Any:
    """The wire form of one expression. Raises `ValueError` with the cause."""
    return PythonValues(module).read(text)


def _can_be_joined(first: Any, second: Any) -> bool:
    return isinstance(first, Flag) and type(first) is type(second)


class PythonValues(ast.NodeTransformer):
    """Respells `Node(1)` and `Color.RED` as `authoring.values.parsing` reads them. `named` gathers those classes."""

    def __init__(self, module: Module) -> None:
        self.module, self.classes = module, classes(module)
        self.named: set[str] = set()
        self._visits = 0
        self._enum = cache(lambda name: enum_like(module, name, self.classes[name]))

    def read(self, text: str) -> Any:
        if (node := expression(text)) is None:
            raise ValueError("it is not a Python expression")
        return self.wire(node)

    def wire(self, node: ast.expr) -> Any:
        """Raises `ValueError` with the cause."""
        self._visits = 0
        try:
            return wire_of_node(self.visit(node))
        except RecursionError:
            raise ValueError("it is nested too deeply") from None

    def visit(self, node: ast.AST) -> Any:
        self._visits += 1
        if self._visits > _MOST_NODES:  # a constructor that stores its argument twice doubles it at each level
            raise ValueError("it is too large")
        if member := self._members(node):
            return expression(as_python(to_wire(reduce(or_, member)), exact=True))
        match node:
            case ast.Name(name) if name in _JSON_WORDS:
                return ast.Constant(_JSON_WORDS[name])
            case ast.Call(ast.Name(name)) if name in self.classes:
                self.named.add(name)
                attributes = attributes_after(self.module, self.classes[name], node)
                describer = "named_tuple" if is_named_tuple(self.module, self.classes[name]) else "instance"
                keywords = [ast.keyword(key, self.visit(value)) for key, value in attributes.items()]
                return ast.Call(ast.Name(describer), [ast.Constant(name)], keywords)
            case ast.Call(ast.Name(describer), [ast.Constant(str(name)), *_]) if describer in _DESCRIBERS:
                self.named.add(name)
        return self.generic_visit(node)

    def _members(self, node: ast.AST) -> list[Any]:
        """The enum members in `Color.RED`, `Color(1)` or `Mode.READ | Mode.WRITE`."""
        match node:
            case ast.BinOp(left, ast.BitOr(), right):
                first, second = self._members(left), self._members(right)
                return first + second if first and second and _can_be_joined(first[0], second[0]) else []
            case ast.Attribute(ast.Name(name)) | ast.Call(ast.Name(name), [ast.Constant()]) if name in self.classes:
                try:
                    if (kind := self._enum(name)) is None:
                        return []
                    self.named.add(name)
                    return [
                        kind[node.attr] if isinstance(node, ast.Attribute) else kind(ast.literal_eval(node.args[0]))
                    ]
                except (LookupError, TypeError, ValueError):
                    raise ValueError(f"`{ast.unparse(node)}` is not a member that model.py's text shows") from None
        return []
