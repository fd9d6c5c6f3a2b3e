"""Give YAML nodes the values that their author meant, or say what needs quotes."""

import math
import re
from bisect import bisect_left
from functools import reduce
from pathlib import Path
from typing import Any

from authoring import limits
from authoring.errors import Kind, Problem
from authoring.files import read_text, shown
from authoring.source.module import Module
from authoring.spec.python_values import PythonValues
from authoring.spec.yaml_advice import quoted
from authoring.spec.yaml_nodes import Node, parse_yaml
from authoring.spec.yaml_python import PythonReader

Place = tuple[str | int, ...]

_DATA_KEYS = {"args", "expected"}
_CODE_KEYS = {"replace", "with"}
_PROSE_KEYS = {"title", "category", "contract", "relevance", "label"}
_PROSE_KEYS |= {"abstract", "root_cause", "failed_approach", "repair"}
_ONE_WORD_KEYS = {"checks", "steps", "draft", "format", "first_id", "repair_access"}
_ONE_WORD_KEYS |= {"values", "tolerance", "machine_made"}

_WORDS = {"null": None, "true": True, "false": False, "True": True, "False": False}
_AMBIGUOUS = {**dict.fromkeys(("~", "None", "Null", "NULL"), "null"), "TRUE": "true", "FALSE": "false"}
_OLD_BOOLEANS = {"yes": "true", "on": "true", "no": "false", "off": "false"}
_DIGITS = r"[0-9]+(?:_[0-9]+)*"
_INTEGER = re.compile(r"[-+]?(0|[1-9][0-9]*(_[0-9]+)*|0x[0-9a-fA-F]+|0o[0-7]+|0b[01]+)")
_DECIMAL = re.compile(rf"[-+]?({_DIGITS}\.[0-9]*|\.[0-9]+|{_DIGITS}(?=[eE]))([eE][-+]?[0-9]+)?")
_NOT_FINITE = re.compile(r"[-+]?\.(inf|nan)", re.IGNORECASE)
# PyYAML writes these texts without quotes, one to a line, so there they are only warned of.
_UNQUOTED_BY_PYYAML = re.compile(r"None|[-+]?0[0-9_]*[89][0-9_]*|[\u2212\u2013].*|[-+]?[0-9.]+[eE][-+]?[0-9]+")
_LONGEST_NUMBER = 3000  # Python prints no integer of more than 4,300 digits
_COMMENT = re.compile(r"([ \t]*)(#.*)")


def read_document(path: Path, model: Module | None = None) -> "Document":
    return Document(read_text(path, limits.SPEC_BYTES), shown(path), model)


class Document:
    """Everything is text, except in an example's `args` and `expected`, which hold wire forms.

    `model` has the classes that they may name under `values: python`. Without it, such values are left unread.
    A key that is left unset has the value None. `refused` has the places whose text is already reported.
    """

    def __init__(self, text: str, path: str, model: Module | None = None) -> None:
        self.text = text
        self.path = path
        self.root = parse_yaml(text, path)
        self.lines: dict[Place, int] = {(): 1}
        self.problems: list[Problem] = []
        self.refused: set[Place] = set()
        self._line_ends = [match.start() for match in re.finditer("\n", text)]
        values = self.root.value.get("values") if isinstance(self.root.value, dict) else None
        self.has_python_values = values is not None and values.value == "python"
        self._python = PythonValues(model) if model and self.has_python_values else None
        self.value = self._structure(self.root, ())
        self.named_classes = self._python.named if self._python else set()

    def line_of(self, place: Place) -> int:
        return self.lines.get(place) or self.line_of(place[:-1])

    def report(self, message: str, place: Place, kind: Kind = "input") -> None:
        self.problems.append(Problem(message, self.path, self.line_of(place), kind))

    def _report(self, message: str, offset: int, place: Place, kind: Kind = "input") -> None:
        self.problems.append(Problem(message, self.path, bisect_left(self._line_ends, offset) + 1, kind))
        if kind == "input":
            self.refused.add(place)

    def _structure(self, node: Node, place: Place) -> Any:
        key = place[-1] if place else ""
        if key in _DATA_KEYS and place[-3:-2] == ("examples",):
            return self._python_data(node, place) if self.has_python_values else self._data(node, place)
        self._check_tag(node, place)
        if key in _CODE_KEYS and len(place) > 2 and (node.is_flow or isinstance(node.value, str)):
            return self._code(node, place)
        if isinstance(node.value, list):
            self.lines |= {(*place, index): item.line for index, item in enumerate(node.value)}
            return [self._structure(item, (*place, index)) for index, item in enumerate(node.value)]
        if isinstance(node.value, dict):
            self._check_keys(node, place)
            self._check_commas(node, place)
            self.lines |= {(*place, name): (node.keys.get(name) or item).line for name, item in node.value.items()}
            return {name: self._structure(item, (*place, name)) for name, item in node.value.items()}
        if place and key not in _ONE_WORD_KEYS:
            self._check_comment(node, place, is_prose=key in _PROSE_KEYS)
        unset = ("",) if key in _PROSE_KEYS else ("", "~", "null", "None")
        return None if node.is_plain and node.value in unset else self._text(node, place)

    def _code(self, node: Node, place: Place) -> str:
        typed = self.text[node.start : node.end].strip()
        if node.is_flow:
            return typed
        if not node.value.strip() and typed.startswith((">", "|")):
            sign = typed.split()[0]
            message = f"YAML reads `{sign}` as the start of an empty block; write '{sign}' in quotes, or '' for nothing"
            self._report(message, node.start, place)
        self._check_comment(node, place)
        return self._text(node, place)

    def _text(self, node: Node, place: Place) -> str:
        try:
            # A pair of \u escapes, as JSON writes an emoji, is one character.
            return str(node.value.encode("utf-16", "surrogatepass").decode("utf-16"))
        except UnicodeDecodeError:
            self._report("has half of a surrogate pair, which is not text", node.end, place)
            return ""

    def _check_keys(self, mapping: Node, place: Place) -> None:
        for key, _ in mapping.pairs:
            if not isinstance(key.value, str):
                self._report("a key must be text; put it in quotes", key.start, place)
            elif (first := mapping.keys.get(key.value, key)) is not key:
                self._report(f"`{key.value}` is repeated from line {first.line}", key.start, (*place, key.value))

    def _check_tag(self, node: Node, place: Place) -> None:
        if node.tag not in ("", "str", "python/tuple"):
            message = f"`!!{node.tag}` is read only in an example's `args` or `expected`, with `values: python`"
            self._report(message, node.start, place)

    def _check_commas(self, mapping: Node, place: Place) -> None:
        """In `{with: max(a, b)}`, YAML ends the text at the comma and takes `b)` for a key."""
        for name, key in mapping.keys.items():
            if mapping.value[name].is_implied:
                message = f"inside {{...}} a comma ends the text before `{name}`; use quotes, or one key a line"
                self._report(message, key.start, (*place, name))

    def _check_comment(self, node: Node, place: Place, *, is_prose: bool = False) -> bool:
        """Report a `#` that was probably part of the text. Say whether it was an error."""
        after = _COMMENT.match(self.text, node.end)
        if not node.is_plain or not after:
            return False
        gap, comment = after[1], after[2].rstrip()
        whole = quoted(f"{node.value} {comment}".strip())
        advice = f"YAML drops `{comment}` as a comment; write {whole} in quotes, or set a comment off as `  # ...`"
        is_comment = re.match(r"#+ +\S", comment) or (len(gap) > 1 and re.match(r"#[^\W\d]", comment))
        if not is_comment:
            self._report(advice, node.end, place)
        elif is_prose and gap == " " and not node.value.endswith((".", "!", "?")):
            self._report(advice, node.end, place, "warning")
        return not is_comment

    def _python_data(self, node: Node, place: Place) -> Any:
        if self._python is None:
            return []
        reader = PythonReader(
            self._python,
            lambda scalar: self._scalar(scalar, place),
            lambda message, at, kind: self._report(message, at.start, place, kind),
        )
        if place[-1] == "args":
            return reader.arguments(node)
        example = reduce(lambda parent, step: parent.value[step], place[:-1], self.root)
        args = example.value.get("args", example)
        return reader.result(node, beside_text=isinstance(args.value, str) and not args.is_plain)

    def _data(self, node: Node, place: Place) -> Any:
        self._check_tag(node, place)
        if isinstance(node.value, list):
            self._check_tuples(node, place)
            return [self._data(item, place) for item in node.value]
        if isinstance(node.value, dict):
            self._check_keys(node, place)
            names = {name: self._text(key, place) for name, key in node.keys.items()}
            return {names.get(name, name): self._data(item, place) for name, item in node.value.items()}
        return self._scalar(node, place)

    def _check_tuples(self, sequence: Node, place: Place) -> None:
        """In `[(1, 2)]`, YAML sees the texts `(1` and `2)`."""
        opening = None
        for item in sequence.value if sequence.is_flow else ():
            text = item.value if item.is_plain and isinstance(item.value, str) else ""
            if opening and re.fullmatch(r"[^()]*\)+", text):
                advice = "write a list in [ ], set `values: python`, or put text in quotes"
                return self._report(f"`{opening.value}` starts a Python tuple; {advice}", opening.end, place)
            opening = opening or (item if re.fullmatch(r"\(+[^()]+", text) else None)

    def _scalar(self, node: Node, place: Place) -> Any:
        text = self._text(node, place)
        if not node.is_plain:
            return text
        if text in _WORDS:
            return _WORDS[text]
        if _INTEGER.fullmatch(text) and len(text) <= _LONGEST_NUMBER:
            return int(text, 0)
        if _DECIMAL.fullmatch(text) and math.isfinite(float(text)):
            return float(text)
        if not self._check_comment(node, place) and (doubt := _doubt(text)):
            may_be_dumped = not node.in_brackets and _UNQUOTED_BY_PYYAML.fullmatch(text)
            self._report(
                doubt, node.end, place, "warning" if may_be_dumped or text.lower() in _OLD_BOOLEANS else "input"
            )
        return text


def _doubt(text: str) -> str | None:
    """Why unquoted text may have been meant as something else."""
    if not text:
        return "a value is missing; write null, or '' for empty text"
    if text in _AMBIGUOUS:
        return f"`{text}` is ambiguous; write {_AMBIGUOUS[text]}, or '{text}' in quotes for text"
    if text.lower() in _OLD_BOOLEANS:
        return f"`{text}` is read as text; write '{text}' in quotes to say so, or {_OLD_BOOLEANS[text.lower()]}"
    if _INTEGER.fullmatch(text):
        return f"a number is longer than the limit of {_LONGEST_NUMBER:,} digits"
    if re.fullmatch(rf"[-+]?{_DIGITS}", text):
        return f"`{text[:40]}` is ambiguous; drop the leading zeros, or put text in quotes"
    if re.fullmatch(r"[\u2212\u2013][0-9.]+", text):
        return f"`{text}` starts with a typographic dash; type `-` for a number, or put text in quotes"
    if _NOT_FINITE.fullmatch(text) or _DECIMAL.fullmatch(text):
        return f"`{text}` is not a JSON number; put text in quotes, or set `values: python`"
    return None
