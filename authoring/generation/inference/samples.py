"""Stand-in examples from annotations, for a function that no test calls.

They are in order, without repeats and equally long, so that whatever the description asks for holds of them.
"""

import ast
import datetime
import enum
import inspect
import sys
import typing
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from itertools import zip_longest
from typing import Any

from authoring.generation.inference.clues import Clues
from authoring.generation.inference.texts import HAS_SYNTAX
from authoring.source.text import last_name, parse
from authoring.values.instances import is_own_class

_NUMBERS = (2, 3, 5, 7)
_WORDS = ("ab", "bad", "c", "deed")
_NAMED_TEXTS = {r"roman numeral": ("XIV", "MCMXC"), r"binary string|bit ?string": ("1011", "110")}
_LISTS = {"list", "sequence", "iterable", "iterator", "collection", "mutablesequence"}
_CONTAINERS = {"set": set, "abstractset": set, "frozenset": frozenset, "tuple": tuple} | dict.fromkeys(_LISTS, list)
_ARRAYS = ("ndarray", "NDArray", "ArrayLike", "array_like")
_WRAPPERS = ("annotated", "required", "notrequired", "final", "readonly")
_KNOWN: dict[str, list[Any]] = {
    "None": [None],
    "NoneType": [None],
    "int": list(_NUMBERS),
    "object": list(_NUMBERS),
    "float": [number + 0.5 for number in _NUMBERS],
    "bool": [False, True],
    "bytes": [word.encode() for word in _WORDS],
    "Decimal": [Decimal(f"{number}.25") for number in _NUMBERS],
    "Fraction": [Fraction(number, 4) for number in _NUMBERS],
    "date": [datetime.date(2024, number, 2 * number) for number in _NUMBERS],
    "datetime": [datetime.datetime(2024, number, 2 * number, number) for number in _NUMBERS],
    "time": [datetime.time(3 * number, 7 * number) for number in _NUMBERS],
    "timedelta": [datetime.timedelta(number) for number in _NUMBERS],
}
_DEEPEST = 12


class NoSample(Exception):
    pass


def samples(annotation: str, clues: Clues, namespace: Mapping[str, Any]) -> list[Any]:
    """A few values of a type, or none if its annotation doesn't say enough. A union's members take turns."""
    try:
        return _Sampler(clues, namespace).of_text(annotation)
    except (NoSample, SyntaxError, ValueError):
        return []


def _spelled(kind: Any) -> str:
    """A type as an annotation would give it."""
    kind = getattr(kind, "__forward_arg__", kind)
    if isinstance(kind, str):
        return kind
    return str(kind.__name__) if isinstance(kind, type | typing.NewType) else repr(kind).replace("~", "")


class _Sampler:
    def __init__(self, clues: Clues, namespace: Mapping[str, Any], depth: int = 0) -> None:
        self.clues, self.namespace, self.depth = clues, namespace, depth

    def of_text(self, annotation: str) -> list[Any]:
        [statement] = parse(annotation).body
        if self.depth > _DEEPEST or not isinstance(statement, ast.Expr):  # an alias may name itself
            raise NoSample
        return _Sampler(self.clues, self.namespace, self.depth + 1).of(statement.value)

    def of(self, node: ast.expr) -> list[Any]:
        if isinstance(node, ast.Constant):
            return self.of_text(node.value) if isinstance(node.value, str) else [None]
        if isinstance(node, ast.BinOp):
            return self._union([node.left, node.right])
        if isinstance(node, ast.BoolOp):  # a docstring's "int or float"
            return self._union(node.values)
        if isinstance(node, ast.Subscript):
            parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
            return self._generic(str(last_name(node.value)).lower(), parts)
        return self._plain(str(last_name(node)))

    def _union(self, members: list[ast.expr]) -> list[Any]:
        columns = []
        for member in members:
            try:
                columns.append(self.of(member))
            except NoSample:
                continue
        columns.sort(key=lambda column: column[0] is None)
        if not columns or columns[0][0] is None:
            raise NoSample
        return [each for turn in zip_longest(*columns, fillvalue=NoSample) for each in turn if each is not NoSample]

    def _generic(self, name: str, parts: list[ast.expr]) -> list[Any]:
        if name == "literal":
            return [ast.literal_eval(part) for part in parts]
        if name in ("optional", "union"):
            return self._union([*parts, ast.Constant(None)] if name == "optional" else parts)
        if name == "ndarray":
            return self._arrays()
        if name in _WRAPPERS:
            return self.of(parts[0])
        if name == "tuple" and ast.unparse(parts[-1]) != "...":
            return list(zip(*(self.of(part)[index % 2 :] * 2 for index, part in enumerate(parts))))[:3]
        if name in ("dict", "mapping", "mutablemapping"):
            return [dict(zip(*map(self._items, parts)))]
        if name in _CONTAINERS:
            return [_CONTAINERS[name](self._items(parts[0]))]
        raise NoSample

    def _items(self, node: ast.expr) -> list[Any]:
        if last_name(node) == "str":
            return self._texts(list(_WORDS))
        items = self.of(node)
        return items if len(items) > 1 else items * len(_NUMBERS)

    def _texts(self, texts: list[str]) -> list[str]:
        if self.clues.say(HAS_SYNTAX):
            raise NoSample
        if self.clues.say(r"case\b|capital|upper"):
            texts = [text.capitalize() for text in texts]
        return [text + "12" for text in texts] if self.clues.say("digit") else texts

    def _plain(self, name: str) -> list[Any]:
        if name == "str" and (named := [texts for cue, texts in _NAMED_TEXTS.items() if self.clues.say(cue)]):
            return list(named[0])
        if name == "str":
            return self._texts(["ab bad deed", "c ab"] if self.clues.say(r"words|sentence|space") else ["abca", "deed"])
        if name in _ARRAYS:
            return self._arrays()
        own = self.namespace.get(name)
        if isinstance(own, enum.EnumType):
            return list(own)
        if typing.is_typeddict(own):
            fields = {key: self.of_text(_spelled(kind)) for key, kind in own.__annotations__.items()}
            return [dict(zip(fields, values)) for values in self._rows(list(fields.values()))]
        if isinstance(own, type) and is_own_class(own):
            return self._instances(own)
        return _KNOWN.get(name) or self._named(own)

    def _arrays(self) -> list[Any]:
        """numpy is there only if the source has imported it."""
        rows = [[number + 0.5 for number in _NUMBERS], [float(number) for number in _NUMBERS[:3]]]
        return list(map(sys.modules["numpy"].array, rows)) if "numpy" in sys.modules else rows

    def _named(self, kind: Any) -> list[Any]:
        """An alias, a NewType or a type variable."""
        if isinstance(kind, typing.TypeVar):
            return self.of_text(_spelled(kind.__bound__ or next(iter(kind.__constraints__), int)))
        kind = getattr(kind, "__supertype__", None) or getattr(kind, "__value__", kind)
        if kind is None or not (typing.get_args(kind) or isinstance(kind, type | str | typing.NewType)):
            raise NoSample
        return self.of_text(_spelled(kind))

    def _rows(self, columns: list[list[Any]]) -> list[tuple[Any, ...]]:
        return [tuple(each[row % len(each)] for each in columns) for row in range(len(_NUMBERS))]

    def _instances(self, cls: type) -> list[Any]:
        """Nodes are linked in order, as a search tree or a sorted list needs."""
        listed = [each for each in inspect.signature(cls).parameters.values() if "VAR" not in each.kind.name]
        needed = [each for each in listed if each.default is each.empty] or listed[:1]
        kinds = [_spelled(each.annotation) for each in needed]
        is_known = all(each.annotation is not each.empty and kind != "Any" for each, kind in zip(needed, kinds))
        columns = [self.of_text(kind if is_known or kind in ("float", "str", "bool") else "int") for kind in kinds]
        try:
            first, second, third, *_ = made = [cls(*values) for values in self._rows(columns)]
            if hasattr(first, "left") and hasattr(first, "right"):
                second.left, second.right = first, third
                return [second]
            if hasattr(first, "next"):
                first.next, second.next = second, third
                return [first]
        except Exception:
            raise NoSample from None
        if not is_known:
            raise NoSample  # what its attributes must satisfy is unknown
        return made
