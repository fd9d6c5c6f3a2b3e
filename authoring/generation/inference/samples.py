"""Stand-in examples from annotations, for a function that no test calls.

They are in order, without repeats and equally long, so that whatever the description asks for holds of them.
"""

import ast
import datetime
import enum
import inspect
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

from authoring.generation.inference.clues import Clues
from authoring.generation.inference.texts import HAS_SYNTAX
from authoring.source.text import last_name, parse
from authoring.values.instances import is_own_class

_NUMBERS = (2, 3, 5, 7)
_WORDS = ("ab", "bad", "c", "deed")
_NAMED_TEXTS = {r"roman numeral": ("XIV", "MCMXC"), r"binary string|bit ?string": ("1011", "110")}
_LISTS = {"list", "sequence", "iterable", "collection", "mutablesequence"}
_CONTAINERS = {"set": set, "abstractset": set, "frozenset": frozenset, "tuple": tuple} | dict.fromkeys(_LISTS, list)


class NoSample(Exception):
    pass


def samples(annotation: str, clues: Clues, namespace: Mapping[str, Any]) -> list[Any]:
    """A few values of a type, or none if its annotation doesn't say enough."""
    try:
        return _Sampler(clues, namespace).of_text(annotation)
    except (NoSample, SyntaxError, ValueError):
        return []


class _Sampler:
    def __init__(self, clues: Clues, namespace: Mapping[str, Any]) -> None:
        self.clues, self.namespace = clues, namespace

    def of_text(self, annotation: str) -> list[Any]:
        [statement] = parse(annotation).body
        return self.of(statement.value) if isinstance(statement, ast.Expr) else []

    def of(self, node: ast.expr) -> list[Any]:
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            return self.of_text(node.value)
        if isinstance(node, ast.BinOp):
            return self.of(node.right if ast.unparse(node.left) == "None" else node.left)
        if isinstance(node, ast.Subscript):
            parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
            return self._generic(str(last_name(node.value)).lower(), parts)
        return self._plain(str(last_name(node)))

    def _generic(self, name: str, parts: list[ast.expr]) -> list[Any]:
        if name == "literal":
            return [ast.literal_eval(part) for part in parts]
        if name in ("optional", "union", "annotated"):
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
        if isinstance(own := self.namespace.get(name), enum.EnumType):
            return list(own)
        if isinstance(own, type) and is_own_class(own):
            return self._instances(own)
        known: dict[str, list[Any]] = {
            "int": list(_NUMBERS),
            "float": [number + 0.5 for number in _NUMBERS],
            "bool": [False, True],
            "bytes": [word.encode() for word in _WORDS],
            "Decimal": [Decimal(f"{number}.25") for number in _NUMBERS],
            "Fraction": [Fraction(number, 4) for number in _NUMBERS],
            "date": [datetime.date(2024, number, 2 * number) for number in _NUMBERS],
            "datetime": [datetime.datetime(2024, number, 2 * number, number) for number in _NUMBERS],
            "timedelta": [datetime.timedelta(number) for number in _NUMBERS],
        }
        if name not in known:
            raise NoSample
        return known[name]

    def _instances(self, cls: type) -> list[Any]:
        """Nodes are linked in order, as a search tree or a sorted list needs."""
        listed = list(inspect.signature(cls).parameters.values())
        needed = [each for each in listed if each.default is each.empty] or listed[:1]
        kinds = [getattr(each.annotation, "__name__", each.annotation) for each in needed]
        columns = [self._items(ast.Name(kind if kind in ("float", "str", "bool") else "int")) for kind in kinds]
        try:
            made = [cls(*values) for values in zip(*columns)]
            first, second, third, *_ = made
            if hasattr(first, "left") and hasattr(first, "right"):
                second.left, second.right = first, third
                return [second]
            if hasattr(first, "next"):
                first.next, second.next = second, third
                return [first]
        except Exception:
            raise NoSample from None
        raise NoSample  # what its attributes must satisfy is unknown
