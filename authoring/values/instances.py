"""Instances of a program's own classes, which are known by the class's name and their attributes."""

import os
import sys
from collections import defaultdict, namedtuple
from collections.abc import Iterable, Mapping
from datetime import date, time, timedelta, tzinfo
from enum import Enum, Flag
from functools import cached_property, lru_cache
from types import MemberDescriptorType
from typing import Any


def name_of_class(cls: type) -> str:
    """As the author wrote it: a script may have had to rename the class, and `accept` has a copy of its own."""
    return cls.__name__.removeprefix("accept_").rstrip("_") or cls.__name__


@lru_cache(maxsize=256)
def is_own_class(cls: type) -> bool:
    """Whether a program defined it, and not the standard library."""
    module = sys.modules.get(cls.__module__)
    if not cls.__flags__ & 512:  # not a heap type, so written in C
        return False
    if cls.__module__ == "__main__" or getattr(module, "__spec__", None) is None:
        return True
    is_library = getattr(module, "__file__", os.__file__).startswith(os.path.dirname(os.__file__))
    # `make_dataclass` and the like put their own module's name on the classes that they make.
    return not is_library or (cls.__module__ in ("builtins", "types", "abc") and not hasattr(module, cls.__name__))


def has_only_attributes(cls: type) -> bool:
    """Whether its instances' attributes are all their state, as those of an exception or a file are not."""
    foreign = [base for base in cls.__mro__[:-1] if not is_own_class(base) and base is not tzinfo]
    return is_own_class(cls) and not any("__new__" in vars(base) for base in foreign)


@lru_cache(maxsize=256)
def slots_and_caches(cls: type) -> tuple[list[str], list[str]]:
    members = [item for base in cls.__mro__ if is_own_class(base) for item in vars(base).items()]
    return (
        [name for name, member in members if isinstance(member, MemberDescriptorType)],
        [name for name, member in members if isinstance(member, cached_property)],
    )


def attributes_of(value: Any) -> dict[str, Any]:
    slots, caches = slots_and_caches(value.__class__)
    found = {name: getattr(value, name) for name in slots if hasattr(value, name)}
    found.update(getattr(value, "__dict__", {}))
    return {name: item for name, item in found.items() if name not in caches and not name.startswith("__")}


def with_attributes(value: Any, attributes: dict[str, Any]) -> Any:
    for name, item in attributes.items():
        object.__setattr__(value, name, item)  # a frozen class refuses its own setattr
    return value


def member_name(member: Enum) -> str:
    """A flag is named by its bits, as `R|W`, since Pythons name combinations differently."""
    if not isinstance(member, Flag):
        return member.name
    flags = type(member).__members__.values()
    bits = {str(flag.name) for flag in flags if flag.value & member.value and not flag.value & (flag.value - 1)}
    return "|".join(sorted(bits)) or "0"


def find_class(name: str, namespace: Mapping[str, Any]) -> Any:
    """The program's class of that name, at its top level or inside another class, or None."""

    def own(values: Iterable[Any]) -> list[type]:
        return [each for each in values if isinstance(each, type) and is_own_class(each)]

    classes = own([namespace.get(name)])
    if classes:
        return classes[0]
    classes = own(namespace.values())
    classes += own(member for cls in classes for member in vars(cls).values())
    return next((cls for cls in classes if name_of_class(cls) == name), None)


@lru_cache(maxsize=256)
def stand_in(tag: str, name: str, fields: tuple[str, ...]) -> Any:
    """A class for a program that reads instances without defining theirs."""
    if tag == "namedtuple":
        return namedtuple(name, fields, module="__main__")
    if tag == "enum":
        return Enum(name, [(field, field) for field in fields], module="__main__")
    methods = {
        "__module__": "__main__",
        "__eq__": lambda self, other: type(self) is type(other) and vars(self) == vars(other),
        "__hash__": lambda self: hash(name),
    }
    return type(name, (), methods)


def build_instance(tag: str, name: str, body: Any, namespace: Mapping[str, Any]) -> Any:
    """No constructor is run: it may hold the fault, and it need not take the attributes as its arguments."""
    cls = find_class(name, namespace)
    if tag == "enum":
        member, *value = body if isinstance(body, list) else [body]
        if cls and issubclass(cls, Flag):
            return cls(value[0] if value else sum(cls[bit].value for bit in member.split("|") if bit != "0"))
        return (cls or stand_in(tag, name, (member,)))[member]
    if tag == "subclass":
        content, attributes = body
        base = type(content)
        parts = content.__reduce_ex__(4)[1] if isinstance(content, (date, time, timedelta)) else [content]
        made = base.__new__(cls or type(name, (base,), {"__module__": "__main__"}), *parts)
        if base.__init__ is not object.__init__:
            base.__init__(made, *([content.default_factory] if base is defaultdict else []), content)
        return with_attributes(made, attributes)
    cls = cls or stand_in(tag, name, tuple(body) if tag == "namedtuple" else ())
    if issubclass(cls, tuple):
        return tuple.__new__(cls, [body[field] for field in getattr(cls, "_fields", body)])
    maker: Any = next(base for base in (tzinfo, Exception, object) if issubclass(cls, base))
    return with_attributes((cls if maker is Exception else maker).__new__(cls), body)


def own_zone(name: str, offset: Any, /, **attributes: Any) -> Any:
    """A time zone of a program's own class, where that class is missing. It knows only its offset at one moment."""
    cls = type(name, (tzinfo,), {"__module__": "__main__", "utcoffset": lambda self, moment: offset})
    return with_attributes(cls(), attributes)
