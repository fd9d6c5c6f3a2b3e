"""Numbers and pieces of text from a program's source, which make good inputs."""

import ast
import re
from dataclasses import dataclass, field

_LARGEST = 2**53
_LOOKS_LIKE_A_PATTERN = re.compile(r"\\[dwsb.]|\[[^\]]+\]|\(\?|[+*?]\)|\w\|\w")


@dataclass
class Constants:
    numbers: list[int] = field(default_factory=list)
    floats: list[float] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    patterns: list[str] = field(default_factory=list)

    def read(self, *codes: str) -> None:
        for node in (node for code in codes for node in ast.walk(ast.parse(code))):
            if isinstance(node, ast.Constant):
                self.add(node.value)
                if isinstance(node.value, str) and _LOOKS_LIKE_A_PATTERN.search(node.value):
                    _append_new(self.patterns, node.value)
            elif isinstance(node, ast.UnaryOp) and type(number := getattr(node.operand, "value", None)) is int:
                self.add(-number)

    def add(self, value: object) -> None:
        if type(value) is int and abs(value) < _LARGEST:
            _append_new(self.numbers, value)
        elif type(value) is float and abs(value) < _LARGEST:
            _append_new(self.floats, value)
        elif type(value) is str and 0 < len(value) <= 80 and not re.search("[\ud800-\udfff]", value):
            if _LOOKS_LIKE_A_PATTERN.search(value):
                for piece in re.findall(r"\w+|[^\w\\]", re.sub(r"\\[a-zA-Z]", "(", value)):
                    _append_new(self.texts, piece)
            else:
                _append_new(self.texts, value)


def _append_new(items: list, value: object) -> None:  # type: ignore[type-arg]
    if value not in items and len(items) < 400:
        items.append(value)
