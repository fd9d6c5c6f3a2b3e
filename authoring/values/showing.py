"""Wire forms as the Python that a person would type."""

import keyword
import re
import unicodedata
from collections.abc import Iterable, Mapping
from datetime import datetime, time, timedelta, timezone
from typing import Any

from authoring.values.wire import DEFAULT_FACTORIES, INSTANCE_TAGS, from_wire, split_tag

# What a script's table calls to describe an instance, as the class's own constructor may hold the fault.
DESCRIBERS = {"class": "instance", "namedtuple": "named_tuple", "enum": "enum_member", "subclass": "subclass_instance"}


def literal(value: Any) -> str:
    # Which characters repr escapes depends on the Python's Unicode tables, but never for these old ones.
    return re.sub(r"[^\x00-\x7f]", _old_or_escaped, repr(value))


def _old_or_escaped(match: re.Match[str]) -> str:
    return ascii(match[0])[1:-1] if unicodedata.ucd_3_2_0.category(match[0]) == "Cn" else match[0]


def as_python(wire: Any, *, exact: bool = False) -> str:
    """`exact` text gives the same wire form again without the classes: `instance('Node', value=1)`."""
    return _Speller(exact).value(wire)


class _Speller:
    def __init__(self, exact: bool) -> None:
        self.exact = exact

    def value(self, wire: Any) -> str:
        tag, name, body = split_tag(wire)
        if not tag:
            if isinstance(body, dict):
                return self._mapping(body.items())
            return f"[{self._items(body)}]" if isinstance(body, list) else literal(body)
        if tag in INSTANCE_TAGS:
            return self._instance(tag, name, body)
        return self._container(tag, name, body) or self._scalar(tag, body, from_wire(wire, {}))

    def _items(self, items: Iterable[Any]) -> str:
        return ", ".join(map(self.value, items))

    def _mapping(self, pairs: Iterable[Any]) -> str:
        return "{" + ", ".join(f"{self.value(key)}: {self.value(item)}" for key, item in pairs) + "}"

    def _container(self, tag: str, name: str, body: Any) -> str | None:
        match tag:
            case "tuple":
                return f"({self._items(body)}{',' * (len(body) == 1)})"
            case "set":
                return f"{{{self._items(body)}}}" if body else "set()"
            case "frozenset":
                return f"frozenset({{{self._items(body)}}})" if body else "frozenset()"
            case "dict":
                return self._mapping(body)
            case "OrderedDict" | "Counter" | "UserDict":
                return f"{tag}({self._mapping(body)})"
            case "defaultdict":
                return f"defaultdict({name if name in DEFAULT_FACTORIES else None}, {self._mapping(body)})"
            case "deque" | "UserList":
                return f"{tag}({self.value(body)}{name and f', maxlen={int(name)}'})"
            case "ChainMap" | "complex" | "Fraction" | "range" | "UserString":
                return f"{tag}({self._items(body)})"
        return None

    def _scalar(self, tag: str, body: Any, value: Any) -> str:
        if tag == "int":
            return hex(value)
        if tag in ("float", "Decimal", "ZoneInfo"):
            return f"{tag}({literal(body)})"
        if isinstance(value, time | datetime | timedelta | timezone) or tag == "date":
            return re.sub(r"\b(datetime|zoneinfo)\.(?=\w+[(.])|key=", "", repr(value))
        return literal(value)

    def _instance(self, tag: str, name: str, body: Any) -> str:
        exact = self.exact or not name.isidentifier()
        if tag == "enum":
            member, *value = body if isinstance(body, list) else [body]
            exact = exact or not re.fullmatch(r"0|(?!\d)\w+(\|(?!\d)\w+)*", member)
            if not exact:
                return f"{name}(0)" if member == "0" else " | ".join(f"{name}.{bit}" for bit in member.split("|"))
            parts = [literal(member), *map(self.value, value)]
        else:
            parts = [self.value(body[0]), *self._fields(body[1])] if tag == "subclass" else self._fields(body)
        if exact:
            return f"{DESCRIBERS[tag]}({', '.join([literal(name), *parts])})"
        return f"{name}({', '.join(parts)})"

    def _fields(self, fields: Mapping[str, Any]) -> list[str]:
        if all(name.isascii() and name.isidentifier() and not keyword.iskeyword(name) for name in fields):
            return [f"{name}={self.value(item)}" for name, item in fields.items()]
        return [f"**{self._mapping(fields.items())}"]
