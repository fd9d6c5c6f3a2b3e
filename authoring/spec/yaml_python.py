"""An example's `args` and `expected` under `values: python`: YAML, with Python wherever YAML has no spelling."""

import ast
import base64
import math
import re
from collections.abc import Callable
from datetime import datetime
from typing import Any

from authoring.errors import Kind
from authoring.spec.python_values import PythonValues, expression
from authoring.spec.yaml_nodes import Node

_NOT_FINITE = re.compile(r"[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)")
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d(?P<time>[T ]\d\d:\d\d:\d\d(\.\d+)?(Z|[-+]\d\d:\d\d)?)?")
_PYTHON_ONLY = re.compile(r"None\Z|\(|b['\"]|[-+]?[A-Za-z_][\w.]*\(|[-+\d. ]*\d(j\Z| ?\*\*)")
_CALL = re.compile(r"[A-Za-z_][\w.]*\(")


class PythonReader:
    """`plain` reads a scalar as it would be read under `values: json`."""

    def __init__(self, values: PythonValues, plain: Callable[[Node], Any], report: Callable[[str, Node, Kind], None]):
        self.values, self.plain, self.report = values, plain, report

    def arguments(self, node: Node) -> Any:
        """A list of wire forms, from a YAML list or from Python text."""
        if not isinstance(node.value, str) or not node.value.strip():
            tree = self._tree(node)
            return self._wire(ast.List(tree.elts) if isinstance(tree, ast.Tuple) else tree, node)
        if (typed := expression(node.value)) is None:
            self.report("`args` is neither a YAML list nor Python; close each bracket and quote", node, "input")
            return []
        # In `([1, 2])` the list is the one argument, though its comma is missing.
        is_several = isinstance(typed, ast.Tuple) or (isinstance(typed, ast.List) and node.value.lstrip()[0] == "[")
        return self._wire(ast.List(getattr(typed, "elts", []) if is_several else [typed]), node)

    def result(self, node: Node, *, beside_text: bool) -> Any:
        """`beside_text` says that the example's `args` is Python in quotes, which its `expected` may then be too."""
        text = node.value if beside_text and isinstance(node.value, str) and not node.tag else ""
        is_python = (text.startswith(("[", "{")) or _PYTHON_ONLY.match(text)) and self._is_value(text)
        return self._wire((is_python and expression(text)) or self._tree(node), node)

    def _wire(self, tree: ast.expr, node: Node) -> Any:
        try:
            return self.values.wire(tree)
        except ValueError as error:
            self.report(f"this is not read as a Python value: {error}; if it is text, put it in quotes", node, "input")
            return []

    def _is_value(self, text: str) -> bool:
        try:
            self.values.read(text)
        except ValueError:
            return False
        return True

    def _tree(self, node: Node) -> ast.expr:
        kind, _, name = node.tag.removeprefix("python/").partition(":")
        if isinstance(node.value, str):
            return self._scalar(node, kind)
        if isinstance(node.value, list):
            items = [self._tree(item) for item in node.value]
            if kind in ("object/apply", "object/new"):
                return ast.Call(ast.Name(name.rpartition(".")[2]), items, [])
            return ast.Tuple(items) if kind == "tuple" else ast.List(items)
        keys = [self._tree(key) for key, _ in node.pairs]
        if kind == "set" or (node.pairs and all(item.is_implied for _, item in node.pairs)):
            return ast.Set(keys)
        self._require_distinct(node, keys)
        mapping = ast.Dict([*keys], [self._tree(item) for _, item in node.pairs])
        if kind == "object":
            return ast.Call(ast.Name("instance"), [ast.Constant(name.rpartition(".")[2])], [ast.keyword(None, mapping)])
        if kind:
            self.report(f"`!!{node.tag}` is not read in this form; write the value as Python", node, "input")
        return mapping

    def _require_distinct(self, mapping: Node, keys: list[ast.expr]) -> None:
        lines: dict[str, int] = {}
        for (node, _), key in zip(mapping.pairs, keys):
            if (typed := ast.unparse(key)) in lines:
                self.report(f"the key {typed} is repeated from line {lines[typed]}", node, "input")
            lines[typed] = node.line

    def _scalar(self, node: Node, kind: str) -> ast.expr:
        text = node.value
        try:
            if kind == "binary":
                return ast.Constant(base64.b64decode(text))
            if kind == "complex":
                return ast.Constant(complex(text))
            if node.is_plain and (moment := _MOMENT.fullmatch(text)):
                parsed: Any = datetime.fromisoformat(text)
                return ast.Constant(parsed if moment["time"] else parsed.date())
        except ValueError as error:
            self.report(f"`{text[:40]}` cannot be read: {error}; if it is text, put it in quotes", node, "input")
        if node.is_plain and _NOT_FINITE.fullmatch(text):
            return ast.Constant(math.nan if "a" in text.lower() else float(text.replace(".", "")))
        if node.is_plain and (typed := self._typed(node)):
            return typed
        if not node.is_plain and not node.tag and _CALL.match(text) and self._is_value(text):
            self.report(f"`{text[:40]}` is read as text; drop the quotes, or put `!!str` before them", node, "warning")
        return ast.Constant(self.plain(node))

    def _typed(self, node: Node) -> ast.expr | None:
        """An unquoted scalar as Python, if that is what it seems to be."""
        text = node.value
        names_a_class = "." in text and text.partition(".")[0] in self.values.classes
        if not (_PYTHON_ONLY.match(text) or names_a_class) or (tree := expression(text)) is None:
            return None
        if names_a_class or any(isinstance(each, ast.Constant) for each in ast.walk(tree)) or self._is_value(text):
            return tree
        self.report(f"`{text[:40]}` is read as text; put it in quotes to say so", node, "warning")
        return None
