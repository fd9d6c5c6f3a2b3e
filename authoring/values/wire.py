"""Python values as JSON, and back.

JSON's own scalars, lists and dictionaries stand for themselves. Anything else is an object with one key, `$TAG` or
`$TAG NAME`, which holds plain JSON. docs/python-values.md lists the tags.
"""

import io
import json
import marshal
import math
import re
import sys
from collections import ChainMap, Counter, OrderedDict, UserDict, UserList, UserString, defaultdict, deque
from collections.abc import Callable, ItemsView, Iterator, KeysView, Mapping, ValuesView
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from importlib import import_module
from types import MappingProxyType
from typing import Any
from zoneinfo import ZoneInfo

from authoring.values.instances import (
    attributes_of,
    build_instance,
    has_only_attributes,
    is_own_class,
    member_name,
    name_of_class,
    own_zone,
)

DEEPEST_VALUE = 100
MOST_PARTS = 200_000
TOO_LONG_TO_PRINT = 10**4300
LONGEST_DECIMAL_BITS = 14_000
INSTANCE_TAGS = ("class", "namedtuple", "enum", "subclass")
NUMPY_TAGS = ("numpy", "ndarray")
# What comes of treating other JSON as a wire form. A candidate's process can send anything.
MALFORMED = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)


class Uncarriable(ValueError):
    """Its text names the value, as `a function`."""


class Undecodable(ValueError):
    pass


class NotPlain(Uncarriable):
    """JSON cannot hold the value, though `values: python` may."""


def to_plain_json(value: Any, depth: int = 0) -> Any:
    """The wire form under `values: json`, where a tuple or an iterator is a list."""
    if depth > DEEPEST_VALUE:
        raise Uncarriable(f"a value that is cyclic, or nested more than {DEEPEST_VALUE} levels deep")
    cls = type(value)
    if cls is int:
        if abs(value) >= TOO_LONG_TO_PRINT:
            raise NotPlain("an integer of more than 4,300 digits")
        return value
    if value is None or cls is bool or is_plain_text(value) or (cls is float and math.isfinite(value)):
        return value
    if isinstance(value, dict):
        for key in value:
            if not isinstance(key, str):
                raise NotPlain(f"a dictionary with a key of type {type(key).__name__}")
        return {to_plain_json(key): to_plain_json(item, depth + 1) for key, item in value.items()}
    if isinstance(value, (list, tuple)) or hasattr(value, "__next__"):
        return [to_plain_json(item, depth + 1) for item in value]
    if cls in (str, float):
        raise NotPlain("half of a surrogate pair" if cls is str else "an infinity or NaN")
    for base, exact in EXACT_SCALARS.items():
        if isinstance(value, base):
            return to_plain_json(exact(value))
    raise NotPlain(f"a value of type {cls.__name__}")


def from_plain_json(wire: Any, namespace: Mapping[str, Any]) -> Any:
    return marshal.loads(marshal.dumps(wire, 2))  # a deep copy, in the version that shares no parts


def pairs_of(mapping: Any) -> Iterator[list[Any]]:
    return map(list, mapping.items())


def pack_moment(value: Any) -> Any:
    """A zone that is more than an offset follows the text. A program's own leaves its offset there, to compare by."""
    zone = value.tzinfo
    if isinstance(zone, ZoneInfo):
        return [value.replace(tzinfo=None).isoformat(), zone, value.fold]
    if zone is not None and (type(zone) is not timezone or len(zone.__getinitargs__()) > 1):  # type: ignore[attr-defined]
        return [value.isoformat(), zone, value.fold]
    return [value.isoformat(), None, 1] if value.fold else value.isoformat()


def unpack_moment(cls: Any, body: Any) -> Any:
    text, zone, fold = [body, None, 0] if isinstance(body, str) else body
    moment = cls.fromisoformat(text)
    if zone is not None and not isinstance(zone, tzinfo):
        zone = own_zone(type(zone).__name__, moment.utcoffset(), **vars(zone))
    return moment.replace(tzinfo=moment.tzinfo if zone is None else zone, fold=fold)


class Described:
    """Stands for a value of numpy's, where numpy may not be installed."""

    def __init__(self, tag: str, content: Any) -> None:
        self.tag, self.content = tag, content


class OnePass:
    """An argument that can be gone through only once. Writing it doesn't use it up."""

    def __init__(self, items: Any) -> None:
        self.left = deque(items)

    def __iter__(self) -> "OnePass":
        return self

    def __next__(self) -> Any:
        if not self.left:
            raise StopIteration
        return self.left.popleft()


def described(value: Any) -> Any:
    """A scalar or an array of numpy's as `Described`, and anything else as it is. numpy is never imported for this."""
    numpy = sys.modules.get("numpy")
    if numpy and isinstance(value, numpy.generic) and value.dtype.kind in "biufc":
        return Described(f"numpy {value.dtype.name}", value.item())
    if numpy and type(value) is numpy.ndarray and value.dtype.kind != "V" and 0 not in value.shape[:-1]:
        dtype = {"U": "str", "S": "bytes"}.get(value.dtype.kind, value.dtype.name)
        return Described(f"ndarray {dtype}", value.tolist())
    return value


def build_numpy(tag: str, dtype: str, content: Any) -> Any:
    array = import_module("numpy").array(content, dtype=dtype)
    return array if tag == "ndarray" else array[()]


# For each tag: its type, a value's text or parts, and the value of that text or those parts.
WIRE_KINDS: dict[str, tuple[type, Callable[[Any], Any], Callable[[Any], Any]]] = {
    "int": (int, hex, lambda text: int(text, 16)),
    "float": (float, float.__repr__, float),
    "str": (str, lambda text: map(ord, text), lambda codes: "".join(map(chr, codes))),
    "bytes": (bytes, lambda data: data.decode("latin-1"), lambda text: text.encode("latin-1")),
    "bytearray": (bytearray, lambda data: data.decode("latin-1"), lambda text: bytearray(text, "latin-1")),
    "complex": (complex, lambda z: [z.real, z.imag], lambda parts: complex(*parts)),
    "Decimal": (Decimal, lambda number: Decimal.__str__(number).replace("e", "E"), Decimal),
    "Fraction": (Fraction, Fraction.as_integer_ratio, lambda parts: Fraction(*parts)),
    "range": (range, lambda span: [span.start, span.stop, span.step], lambda parts: range(*parts)),
    "slice": (slice, lambda span: [span.start, span.stop, span.step], lambda parts: slice(*parts)),
    "date": (date, date.isoformat, date.fromisoformat),
    "time": (time, pack_moment, lambda body: unpack_moment(time, body)),
    "datetime": (datetime, pack_moment, lambda body: unpack_moment(datetime, body)),
    "timedelta": (timedelta, lambda t: [t.days, t.seconds, t.microseconds], lambda parts: timedelta(*parts)),
    "timezone": (timezone, lambda zone: zone.__getinitargs__(), lambda parts: timezone(*parts)),
    "ZoneInfo": (ZoneInfo, str, ZoneInfo),
    "Pattern": (re.Pattern, lambda regex: [regex.pattern, regex.flags], lambda parts: re.compile(*parts)),
    "UserString": (UserString, lambda text: [text.data], lambda parts: UserString(*parts)),
    "tuple": (tuple, iter, tuple),
    "set": (set, iter, set),
    "frozenset": (frozenset, iter, frozenset),
    "deque": (deque, iter, deque),
    "iter": (OnePass, lambda items: items.left, OnePass),
    "UserList": (UserList, iter, UserList),
    "dict": (dict, pairs_of, dict),
    "OrderedDict": (OrderedDict, pairs_of, OrderedDict),
    "Counter": (Counter, pairs_of, lambda pairs: Counter(dict(pairs))),
    "defaultdict": (defaultdict, pairs_of, dict),
    "UserDict": (UserDict, pairs_of, UserDict),
    "ChainMap": (ChainMap, lambda chain: chain.maps, lambda maps: ChainMap(*maps)),
}
TAG_OF_TYPE = {kind[0]: tag for tag, kind in WIRE_KINDS.items()} | {list: "list", MappingProxyType: "dict"}
EXACT_SCALARS: dict[Any, Callable[[Any], Any]] = {int: int.__int__, float: float.__float__, str: str.__str__}
TEXT_TAGS = ("int", "float", "bytes", "bytearray", "Decimal", "date", "ZoneInfo")
DEFAULT_FACTORIES = {cls.__name__: cls for cls in (list, *(kind[0] for kind in WIRE_KINDS.values()), bool)}
# The only functions and classes that a value may be. They let a check pass a `key`, and can do no harm.
BUILTINS: dict[str, Any] = {
    each.__qualname__: each
    for group in (
        (bool, int, float, complex, str, bytes, list, tuple, set, frozenset, dict, abs, len, max, min, repr, sum),
        (str.lower, str.upper, str.strip, str.isalpha, str.isdigit, str.islower, str.isupper),
    )
    for each in group
}


def is_builtin(value: Any) -> bool:
    return any(value is each for each in BUILTINS.values())


def split_tag(wire: Any) -> tuple[str, str, Any]:
    """A wire form's tag, the name after it, and what it holds. Plain JSON has no tag, and holds itself."""
    if type(wire) is dict and len(wire) == 1:
        for key, body in wire.items():
            if key.startswith("$"):
                tag, _, name = key[1:].partition(" ")
                return tag or "?", name, body
    return "", "", wire


def is_plain_text(text: Any) -> bool:
    """UTF-8 cannot hold a lone surrogate."""
    return type(text) is str and (text.isascii() or not any("\ud800" <= letter <= "\udfff" for letter in text))


def set_order(wire: Any) -> tuple[int, Any]:
    return (0, wire) if type(wire) in (int, float) else (1, json.dumps(wire))


class WireWriter:
    """Writes one value. A part that is there twice is written twice, so the parts are counted."""

    def __init__(self) -> None:
        self.parts = 0

    def write(self, value: Any, within: tuple[int, ...]) -> Any:
        self.parts += 1
        if self.parts > MOST_PARTS:
            raise Uncarriable(f"a value of more than {MOST_PARTS:,} parts")
        cls = type(value)
        if cls is int:
            if value.bit_length() <= LONGEST_DECIMAL_BITS:
                return value
        elif value is None or cls is bool or is_plain_text(value) or (cls is float and math.isfinite(value)):
            return value
        if len(within) > DEEPEST_VALUE:
            is_cycle = len(set(within)) < len(within)
            raise Uncarriable("a cycle" if is_cycle else f"a value nested more than {DEEPEST_VALUE} deep")
        within += (id(value),)
        if cls in TAG_OF_TYPE:
            return self.known(TAG_OF_TYPE[cls], value, within)
        return self.other(cls, value, within)

    def known(self, tag: str, value: Any, within: tuple[int, ...]) -> Any:
        if tag == "list":
            return [self.write(item, within) for item in value]
        if tag == "dict" and all(map(is_plain_text, value)) and not split_tag(dict(value))[0]:
            return self.fields(value, within)
        body = WIRE_KINDS[tag][1](value)
        if not isinstance(body, str):
            body = [self.write(part, within) for part in body]
        if tag in ("set", "frozenset"):
            body.sort(key=set_order)
        elif tag == "deque" and value.maxlen is not None:
            tag += f" {value.maxlen}"
        elif tag == "defaultdict" and value.default_factory in DEFAULT_FACTORIES.values():
            tag += f" {value.default_factory.__name__}"
        return {"$" + tag: body}

    def fields(self, mapping: Mapping[str, Any], within: tuple[int, ...]) -> dict[str, Any]:
        return {key: self.write(item, within) for key, item in mapping.items()}

    def other(self, cls: type, value: Any, within: tuple[int, ...]) -> Any:
        if type(value := described(value)) is Described:
            return {"$" + value.tag: self.write(value.content, within)}
        name, is_own = name_of_class(cls), is_own_class(cls)
        base = next((each for each in cls.__mro__ if each in TAG_OF_TYPE), None)
        exact = EXACT_SCALARS.get(base)
        if is_own and issubclass(cls, Enum):
            member = member_name(value)
            return {f"$enum {name}": [member, self.write(exact(value), within)] if exact else member}
        if is_own and base is tuple and hasattr(cls, "_fields"):
            return {f"$namedtuple {name}": self.fields(dict(zip(value._fields, value)), within)}
        if base:
            content = self.write(exact(value), within) if exact else self.known(TAG_OF_TYPE[base], value, within)
            return {f"$subclass {name}": [content, self.fields(attributes_of(value), within)]} if is_own else content
        if issubclass(cls, io.IOBase):
            raise Uncarriable("a file")
        if hasattr(cls, "__next__") or issubclass(cls, ValuesView):
            return self.known("list", value, within)
        if issubclass(cls, (KeysView, ItemsView)):
            try:
                return self.known("set", set(value), within)
            except TypeError:
                return {"$dict_items": self.known("list", map(list, value), within)}
        if has_only_attributes(cls):
            return {f"$class {name}": self.fields(attributes_of(value), within)}
        if is_own and isinstance(value, Exception):  # as when it is raised, its text and attributes are left out
            return {f"$class {name}": {"truth": bool(value)}}
        if builtin := next((name for name, each in BUILTINS.items() if each is value), None):
            return {"$builtin": builtin}
        if callable(value):
            raise Uncarriable("a class" if issubclass(cls, type) else "a function")
        raise Uncarriable(f"an instance of `{cls.__name__}`")


def to_wire(value: Any) -> Any:
    return WireWriter().write(value, ())


def from_wire(wire: Any, namespace: Mapping[str, Any]) -> Any:
    try:
        return read_wire(wire, namespace)
    except Exception as error:  # each type has its own ways to refuse, and a class's `__hash__` is the program's
        raise Undecodable(f"not a wire form: {error!r}") from None


def read_wire(wire: Any, namespace: Mapping[str, Any]) -> Any:
    if type(wire) is list:
        return [read_wire(item, namespace) for item in wire]
    if type(wire) is not dict:
        return wire
    tag, name, body = split_tag(wire)
    if tag in ("", "class", "namedtuple"):
        fields = {key: read_wire(item, namespace) for key, item in body.items()}
        return build_instance(tag, name, fields, namespace) if tag else fields
    if tag in INSTANCE_TAGS:
        return build_instance(tag, name, read_wire(body, namespace), namespace)
    if tag in NUMPY_TAGS:
        return build_numpy(tag, name, read_wire(body, namespace))
    if tag == "builtin":
        return BUILTINS[body]
    if tag == "dict_items":
        return dict(read_wire(body, namespace)).items()
    if tag not in ("time", "datetime") and type(body) is not (str if tag in TEXT_TAGS else list):
        raise TypeError(f"`${tag}` cannot hold that")
    value = WIRE_KINDS[tag][2](read_wire(body, namespace))
    if tag == "defaultdict":
        return defaultdict(DEFAULT_FACTORIES.get(name), value)
    return deque(value, int(name)) if tag == "deque" and name else value
