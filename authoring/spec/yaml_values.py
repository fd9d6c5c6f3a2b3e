"""Give YAML nodes the values that their author meant, or say what needs quotes."""

import math
import re
from typing import Any

from authoring.errors import Kind, Problem
from authoring.spec.yaml_nodes import Node, parse_yaml

Place = tuple[str | int, ...]

_DATA_KEYS = ("args", "expected")
_CODE_KEYS = ("replace", "with")
_PROSE_KEYS = (
    "title",
    "category",
    "contract",
    "relevance",
    "label",
    "abstract",
    "root_cause",
    "failed_approach",
    "repair",
)
_SETTING_KEYS = ("checks", "steps", "draft", "format", "first_id", "repair_access")
_WORDS = {"null": None, "true": True, "false": False, "True": True, "False": False}
_AMBIGUOUS = {
    **dict.fromkeys(("~", "None", "Null", "NULL"), "null"),
    **{"TRUE": "true", "FALSE": "false"},
}
_INTEGER = re.compile(r"[-+]?(0|[1-9][0-9]*(_[0-9]+)*|0x[0-9a-fA-F]+|0o[0-7]+|0b[01]+)")
_DECIMAL = re.compile(r"[-+]?([0-9]+\.[0-9]*|\.[0-9]+|[0-9]+(?=[eE]))([eE][-+]?[0-9]+)?")
_NOT_FINITE = re.compile(r"[-+]?\.(inf|nan)", re.IGNORECASE)


class Document:
    """Everything is text, except in an example's `args` and `expected`, which hold JSON values."""

    def __init__(self, text: str, path: str) -> None:
        self.text = text
        self.path = path
        self.root = parse_yaml(text, path)
        self.lines: dict[Place, int] = {(): 1}
        self.problems: list[Problem] = []
        self.value = self._structure(self.root, ())

    def line_of(self, place: Place) -> int:
        return self.lines.get(place) or self.line_of(place[:-1])

    def _report(self, message: str, node: Node, kind: Kind = "input") -> None:
        line = self.text.count("\n", 0, node.end) + 1
        self.problems.append(Problem(message, self.path, line, kind))

    def _structure(self, node: Node, place: Place) -> Any:
        key = place[-1] if place else ""
        if key in _DATA_KEYS and place[-3:-2] == ("examples",):
            return self._data(node)
        if key in _CODE_KEYS and len(place) > 2 and node.is_flow:
            return self.text[node.start : node.end]
        if isinstance(node.value, list):
            self.lines |= {(*place, index): item.line for index, item in enumerate(node.value)}
            return [self._structure(item, (*place, index)) for index, item in enumerate(node.value)]
        if isinstance(node.value, dict):
            self.lines |= {(*place, name): (node.keys.get(name) or item).line for name, item in node.value.items()}
            values = {name: self._structure(item, (*place, name)) for name, item in node.value.items()}
            return {name: value for name, value in values.items() if value is not None or name == "expected"}
        if key not in _SETTING_KEYS:
            self._check_comment(node, is_prose=key in _PROSE_KEYS)
        unset = ("",) if key in _PROSE_KEYS else () if key in _CODE_KEYS else ("", "~", "null")
        return None if node.is_plain and node.value in unset else self._text(node)

    def _text(self, node: Node) -> str:
        try:
            # A pair of \u escapes, as JSON writes an emoji, is one character.
            return str(node.value.encode("utf-16", "surrogatepass").decode("utf-16"))
        except UnicodeDecodeError:
            self._report("has half of a surrogate pair, which is not text", node)
            return ""

    def _check_comment(self, node: Node, *, is_prose: bool = False) -> bool:
        """Report a `#` that was probably part of the text. Say whether it was an error."""
        after = re.compile(r"([ \t]*)(#.*)").match(self.text, node.end)
        if not node.is_plain or not after:
            return False
        gap, comment = after[1], after[2].rstrip()
        whole = f"{node.value} {comment}".strip().replace("'", "''")
        advice = f"YAML drops `{comment}` as a comment; write '{whole}' in quotes, or set a comment off as `  # ...`"
        if re.match(r"#+ +\S", comment) or (len(gap) > 1 and re.match(r"#[^\W\d]", comment)):
            if is_prose and gap == " " and not node.value.endswith((".", "!", "?")):
                self._report(advice, node, "warning")
            return False
        self._report(advice, node)
        return True

    def _data(self, node: Node) -> Any:
        if isinstance(node.value, list):
            return [self._data(item) for item in node.value]
        if isinstance(node.value, dict):
            return {key: self._data(item) for key, item in node.value.items()}
        text = self._text(node)
        if not node.is_plain:
            return text
        if text in _WORDS:
            return _WORDS[text]
        if _INTEGER.fullmatch(text) and len(text) < 4000:
            return int(text, 0)
        if _DECIMAL.fullmatch(text) and math.isfinite(float(text)):
            return float(text)
        if self._check_comment(node):
            return text
        if not text:
            self._report("a value is missing; write null, or '' for empty text", node)
        elif text in _AMBIGUOUS:
            self._report(f"`{text}` is ambiguous; write {_AMBIGUOUS[text]}, or '{text}' in quotes for text", node)
        elif re.fullmatch(r"[-+]?[0-9]+", text):
            self._report(f"`{text[:40]}` is ambiguous; drop the leading zeros, or put text in quotes", node)
        elif _NOT_FINITE.fullmatch(text) or _DECIMAL.fullmatch(text):
            self._report(f"`{text}` is not a JSON number; put it in quotes if it is text", node)
        elif text.startswith("(") and ")" not in text:
            self._report(f"`{text}` starts a Python tuple; write a list in [ ], or put text in quotes", node)
        return text
