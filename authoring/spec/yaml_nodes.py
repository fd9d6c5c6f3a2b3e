"""YAML as a tree of untyped nodes that remember how they were typed."""

import re
from dataclasses import dataclass, field
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.reader import ReaderError

from authoring import limits
from authoring.errors import AuthoringError, bad_input

_HASH_AS_ITEM = re.compile(r"#[^\s,\]}]*[^\s#,\]}][^\s,\]}]*|#+(?=[,\]}])")


@dataclass
class Node:
    """`value` is a scalar's text, a list of nodes, or a mapping from text to nodes."""

    value: Any
    line: int
    start: int
    end: int
    is_plain: bool = False
    is_flow: bool = False
    size: int = 1
    depth: int = 0
    keys: dict[str, "Node"] = field(default_factory=dict)


def parse_yaml(text: str, path: str) -> Node:
    return _Reader(text, path).document()


class _Reader:
    def __init__(self, text: str, path: str) -> None:
        self.text = text
        self.path = path
        self.events = YAML(typ="safe", pure=True).parse(text)
        self.anchors: dict[str, Node] = {}
        self.unused_anchors: dict[str, int] = {}
        self.position = 0
        self.open_brackets = 0

    def document(self) -> Node:
        self._next()
        if isinstance(self._next(), events.StreamEndEvent):
            raise bad_input("is empty", self.path, 1)
        root = self._node(self._next(), 0)
        self._next()
        while not isinstance(event := self._next(), events.StreamEndEvent):
            if not isinstance(event, events.DocumentStartEvent | events.DocumentEndEvent) and (
                getattr(event, "value", None) != ""
            ):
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
            index = (error.problem_mark or error.context_mark).index
            self._refuse_hash_in_brackets(index)
            raise self._error(f"is not valid YAML: {error.problem}; {self._advice(index)}", index) from None
        self._refuse_hash_in_brackets(event.start_mark.index)
        self.position = event.end_mark.index
        return event

    def _advice(self, index: int) -> str:
        if self.text[index : index + 1] == "\t":
            return "indent with spaces, not tabs"
        return "check the indentation, and quote text that has `: ` or ` #` in it or starts with punctuation"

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
            if event.tag and str(event.tag) != "tag:yaml.org,2002:str":
                raise self._error("YAML reads a leading `!` as a tag; put the value in quotes", start)
            node = Node(None, event.start_mark.line + 1, start, event.end_mark.index)
            if isinstance(event, events.ScalarEvent):
                node.value, node.is_plain = event.value, not event.style and not event.tag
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
            node.depth = max(node.depth, child.depth + 1)
            if node.size > limits.YAML_VALUES:
                message = f"has more than the limit of {limits.YAML_VALUES:,} values, aliases expanded"
                raise self._error(message, event.start_mark.index)
        self.open_brackets -= node.is_flow
        node.end = event.end_mark.index if node.is_flow else children[-1].end
        node.value = children if isinstance(opening, events.SequenceStartEvent) else self._mapping(node, children)

    def _mapping(self, node: Node, children: list[Node]) -> dict[str, Node]:
        mapping: dict[str, Node] = {}
        for key, value in zip(children[::2], children[1::2]):
            if not isinstance(key.value, str):
                raise self._error("a key must be text; put it in quotes", key.start)
            if key.value in node.keys:
                raise self._error(f"`{key.value}` is repeated from line {node.keys[key.value].line}", key.start)
            if key.value == "<<" and key.is_plain:
                for merged in value.value if isinstance(value.value, list) else [value]:
                    if not isinstance(merged.value, dict):
                        raise self._error("`<<` merges mappings only; to use it as a key, quote it", key.start)
                    mapping = merged.value | mapping
            else:
                node.keys[key.value] = key
                mapping[key.value] = value
        return mapping
