"""Wire forms as the Python that a person would type."""

import keyword
import re
import unicodedata
from collections.abc import Iterable, Mapping
from datetime import datetime, time, timedelta, timezone
from typing import Any

from authoring.values.wire import BUILTINS, DEFAULT_FACTORIES, INSTANCE_TAGS, from_wire, split_tag, to_wire

# What a script's table calls to describe an instance, as the class's own constructor may hold the fault.
DESCRIBERS = {"class": "instance", "namedtuple": "named_tuple", "enum": "enum_member", "subclass": "subclass_instance"}
_COMPARISONS = {"lt": "<", "le": "<=", "eq": "==", "ne": "!=", "gt": ">", "ge": ">="}
_ARITHMETIC = {
    **{"add": "+", "sub": "-", "mul": "*", "matmul": "@", "truediv": "/", "floordiv": "//", "mod": "%", "pow": "**"},
    **{"and": "&", "or": "|", "xor": "^", "lshift": "<<", "rshift": ">>"},
}
# By the special method's name, and the count of its arguments. The instance is {0}.
_OPERATIONS = {
    **{(name, 1): f"{{0}} {sign} {{1}}" for name, sign in (_COMPARISONS | _ARITHMETIC).items()},
    **{(f"r{name}", 1): f"{{1}} {sign} {{0}}" for name, sign in _ARITHMETIC.items()},
    **{(name, 0): name + "({0})" for name in ("len", "next", "str", "repr", "bool", "int", "float", "abs", "round")},
    **{("neg", 0): "-{0}", ("pos", 0): "+{0}", ("invert", 0): "~{0}", ("contains", 1): "{1} in {0}"},
    **{("iter", 0): "list({0})", ("reversed", 0): "list(reversed({0}))"},
    **{("getitem", 1): "{0}[{1}]", ("setitem", 2): "{0}[{1}] = {2}", ("delitem", 1): "del {0}[{1}]"},
}


def operation(target: str, name: str, values: list[str]) -> str | None:
    """A use of an attribute or a special method, as Python writes it. None for any other call."""
    if name.startswith("."):
        return " = ".join([target + name, *values])
    template = _OPERATIONS.get((name[2:-2], len(values))) if name[:2] == name[-2:] == "__" else None
    return template and template.format(target, *values)


def is_no(wire: Any) -> bool:
    """False, or an error that is returned in its place."""
    return wire is False or split_tag(wire)[2] == {"truth": False}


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
            case "deque" | "UserList" | "iter":
                return f"{tag}({self.value(body)}{name and f', maxlen={int(name)}'})"
            case "dict_items":
                return f"dict_items([{self._items({'$tuple': pair} for pair in body)}])"
            case "builtin" if body in BUILTINS:
                return str(body)
            case "Pattern":
                return f"re.compile({self._items(body[:1] if body[1] == re.UNICODE else body)})"
            case "numpy":
                return f"np.{'bool_' if name == 'bool' else name}({self.value(body)})"
            case "ndarray":
                return f"np.array({self.value(body)}, dtype={literal(name)})"
            case "ChainMap" | "complex" | "Fraction" | "range" | "slice" | "UserString":
                return f"{tag}({self._items(body)})"
        return None

    def _scalar(self, tag: str, body: Any, value: Any) -> str:
        if tag == "int":
            return hex(value)
        if tag in ("float", "Decimal", "ZoneInfo"):
            return f"{tag}({literal(body)})"
        if isinstance(value, time | datetime) and isinstance(body, list) and split_tag(body[1])[0] == "class":
            _, name, fields = split_tag(body[1])
            zone = self.value(body[1])
            if self.exact:
                parts = [literal(name), self.value(to_wire(value.utcoffset())), *self._fields(fields)]
                zone = f"own_zone({', '.join(parts)})"
            return f"{self._scalar(tag, None, value.replace(tzinfo=None))[:-1]}, tzinfo={zone})"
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
