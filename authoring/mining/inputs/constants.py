"""Numbers and pieces of text from a program's source, which make good inputs."""

import ast
import re
from dataclasses import dataclass, field
from typing import Any

_LARGEST = 2**64
_MOST = 400
LOOKS_LIKE_A_PATTERN = re.compile(r"\\[dwsb.]|\[[^\]]+\]|\(\?|[+*?]\)|\w\|\w")


@dataclass
class Constants:
    numbers: list[int] = field(default_factory=list)
    floats: list[float] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    patterns: list[str] = field(default_factory=list)

    def read(self, code: str) -> None:
        for node in ast.walk(ast.parse(code)):
            if isinstance(node, ast.Constant):
                self.add(node.value)
                if isinstance(node.value, str) and LOOKS_LIKE_A_PATTERN.search(node.value):
                    _append_new(self.patterns, node.value)
            elif isinstance(node, ast.UnaryOp) and type(number := getattr(node.operand, "value", None)) is int:
                self.add(-number)

    def add(self, value: object) -> None:
        if type(value) is int and abs(value) <= _LARGEST:
            _append_new(self.numbers, value)
        elif type(value) is float and abs(value) <= _LARGEST:
            _append_new(self.floats, value)
        elif type(value) is bytes:
            self.add(value.decode("latin-1"))
        elif type(value) is str and 0 < len(value) <= 80 and not re.search("[\ud800-\udfff]", value):
            is_pattern = LOOKS_LIKE_A_PATTERN.search(value)
            for piece in re.findall(r"\w+|[^\w\\]", re.sub(r"\\[a-zA-Z]", "(", value)) if is_pattern else [value]:
                _append_new(self.texts, piece)


def _append_new(items: list[Any], value: object) -> None:
    if len(items) < _MOST and value not in items:
        items.append(value)
