"""YAML as a tree of untyped nodes that remember how they were typed."""

import re
from dataclasses import dataclass, field
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.reader import ReaderError

from authoring import limits
from authoring.errors import AuthoringError, bad_input
from authoring.spec.yaml_advice import explained
from authoring.spec.yaml_scanning import LenientScanner, PythonScanner

_HASH_AS_ITEM = re.compile(r"#[^\s,\]}]*[^\s#,\]}][^\s,\]}]*|#+(?=[,\]}])")
_COLON = re.compile(r"\s*:")
_PYTHON_VALUES = re.compile(r"""(^|[{,])[ \t]*["']?values["']?:[ \t]*["']?python\b""", re.MULTILINE)
# The tags that YAML libraries write. None of them makes us import or call anything that it names.
_AS_IF_UNQUOTED = ("!", "int", "float", "bool", "null", "timestamp", "map", "seq")
_KNOWN_TAG = re.compile(
    "|".join(["", *_AS_IF_UNQUOTED, "str|set|binary|python/(tuple|complex|object(/apply|/new)?:.+)"])
)
_EXPANDED_CHARACTERS = 8 * limits.SPEC_BYTES


@dataclass
class Node:
    """`value` is a scalar's text, a list of nodes, or a mapping from text to nodes.

    `size` counts the values in it and `characters` their text, both with aliases expanded.
    """

    value: Any
    line: int
    start: int
    end: int
    is_plain: bool = False
    is_flow: bool = False
    size: int = 1
    depth: int = 0
    keys: dict[str, "Node"] = field(default_factory=dict)
    characters: int = 0
    tag: str = ""
    """What follows `!!`, where that changes how the node is read."""
    pairs: list[tuple["Node", "Node"]] = field(default_factory=list)
    """A mapping's keys and values, with the keys that are repeated or are not text."""
    is_implied: bool = False
    """The value of a key that has no colon, as in `{1, 2}`."""
    in_brackets: bool = False


def parse_yaml(text: str, path: str) -> Node:
    return _Reader(text, path).document()


class _Reader:
    def __init__(self, text: str, path: str) -> None:
        self.text = text
        self.path = path
        yaml = YAML(typ="safe", pure=True)
        yaml.Scanner = PythonScanner if _PYTHON_VALUES.search(text) else LenientScanner
        self.events = yaml.parse(text)
        self.anchors: dict[str, Node] = {}
        self.unused_anchors: dict[str, int] = {}
        self.position = 0
        self.open_brackets = 0
        self.previous: Any = None

    def document(self) -> Node:
        self._next()
        if isinstance(self._next(), events.StreamEndEvent):
            return Node("", 1, 0, 0, is_plain=True)
        root = self._node(self._next(), 0)
        self._next()
        while not isinstance(event := self._next(), events.StreamEndEvent):
            if isinstance(event, events.NodeEvent) and getattr(event, "value", None) != "":
                raise self._error("a second YAML document starts here; remove the `---`", event.start_mark.index)
        for name, start in self.unused_anchors.items():
            raise self._error(f"YAML reads `&{name}` as an anchor; put the value in quotes", start)
        return root

    def _error(self, message: str, index: int) -> AuthoringError:
        return bad_input(message, self.path, self.text.count("\n", 0, index) + 1)

    def _next(self) -> Any:
        try:
            event = next(self.events)
        except ReaderError as error:
            raise self._error("has a control character; save it as plain UTF-8 text", error.position) from None
        except MarkedYAMLError as error:
            self._refuse_hash_in_brackets((error.problem_mark or error.context_mark).index)
            raise self._error(*explained(error, self.text, self.previous)) from None
        except (ValueError, OverflowError, AssertionError) as error:  # as for "\UFFFFFFFF" or `%YAML 1.7`
            raise self._error(f"is not valid YAML: {error}", self.position) from None
        self._refuse_hash_in_brackets(event.start_mark.index)
        self.position, self.previous = event.end_mark.index, event
        return event

    def _refuse_hash_in_brackets(self, end: int) -> None:
        for comment in re.finditer("#.*", self.text[self.position : end + 1]) if self.open_brackets else ():
            if item := _HASH_AS_ITEM.match(comment[0]):
                message = f"YAML reads `{item[0]}` as a comment; write it in quotes: '{item[0]}'"
                raise self._error(message, self.position + comment.start())

    def _node(self, event: Any, depth: int) -> Node:
        start = event.start_mark.index
        if isinstance(event, events.AliasEvent):
            if event.anchor not in self.anchors:
                raise self._error(f"YAML reads `*{event.anchor}` as an alias; put the value in quotes", start)
            self.unused_anchors.pop(event.anchor, None)
            node = self.anchors[event.anchor]
        else:
            tag = str(event.tag or "").removeprefix("tag:yaml.org,2002:")
            if not _KNOWN_TAG.fullmatch(tag) or (tag == "!" and not getattr(event, "style", None)):
                raise self._error("YAML reads a leading `!` as a tag; put the value in quotes", start)
            node = Node(None, event.start_mark.line + 1, start, event.end_mark.index)
            node.tag, node.in_brackets = "" if tag in _AS_IF_UNQUOTED else tag, bool(self.open_brackets)
            if isinstance(event, events.ScalarEvent):
                node.value, node.is_plain = event.value, tag in _AS_IF_UNQUOTED or not (event.style or tag)
                node.characters = len(event.value)
                if event.anchor and node.is_plain:
                    self.unused_anchors[event.anchor] = start
            elif depth < limits.NESTING:
                self._fill(node, event, depth)
            if event.anchor:
                self.anchors[event.anchor] = node
        if node.value is None or depth + node.depth > limits.NESTING:
            raise self._error(f"is nested deeper than the limit of {limits.NESTING} levels", start)
        return node

    def _fill(self, node: Node, opening: Any, depth: int) -> None:
        node.is_flow = bool(opening.flow_style)
        self.open_brackets += node.is_flow
        children = []
        while not isinstance(event := self._next(), events.CollectionEndEvent):
            children.append(child := self._node(event, depth + 1))
            node.size += child.size
            node.characters += child.characters
            node.depth = max(node.depth, child.depth + 1)
            self._require_within_limits(node, event.start_mark.index)
        self.open_brackets -= node.is_flow
        node.value = children if isinstance(opening, events.SequenceStartEvent) else self._mapping(node, children)
        node.end = event.end_mark.index if node.is_flow else children[-1].end

    def _require_within_limits(self, node: Node, index: int) -> None:
        if node.size > limits.YAML_VALUES:
            raise self._error(f"has more than the limit of {limits.YAML_VALUES:,} values, aliases expanded", index)
        if node.characters > _EXPANDED_CHARACTERS:
            message = f"has more than the limit of {_EXPANDED_CHARACTERS:,} characters, aliases expanded"
            raise self._error(message, index)

    def _mapping(self, node: Node, children: list[Node]) -> dict[str, Node]:
        mapping: dict[str, Node] = {}
        for key, value in zip(children[::2], children[1::2]):
            value.is_implied = node.is_flow and value.start == value.end and not _COLON.match(self.text, key.end)
            if value.start == value.end and (colon := _COLON.match(self.text, key.end)):
                # The parser puts an empty value at the next token, beyond any `#` that swallowed it.
                value.start, value.end, value.line = colon.end(), colon.end(), key.line
            if key.value == "<<" and key.is_plain:
                for merged in value.value if isinstance(value.value, list) else [value]:
                    if not isinstance(merged.value, dict):
                        raise self._error("`<<` merges mappings only; to use it as a key, quote it", key.start)
                    mapping = merged.value | mapping
                continue
            node.pairs.append((key, value))
            if isinstance(key.value, str) and key.value not in node.keys:
                node.keys[key.value] = key
                mapping[key.value] = value
        merged_in = [name for name in mapping if name not in node.keys]
        node.pairs[:0] = [(Node(name, node.line, node.start, node.start), mapping[name]) for name in merged_in]
        return mapping
