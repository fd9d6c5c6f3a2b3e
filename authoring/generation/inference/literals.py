"""Values as Python source, and the names that inferred code uses."""

import collections
import datetime
import decimal
import enum
import fractions
import inspect
import math
import re
from collections.abc import Iterable
from functools import cache
from typing import Any

from authoring.generation.inference import helpers
from authoring.source.stripping import stripped
from authoring.values.instances import attributes_of, has_only_attributes

IMPORTS = {
    "collections": "import collections",
    "copy": "import copy",
    "dt": "import datetime as dt",
    "decimal": "import decimal",
    "fractions": "import fractions",
    "re": "import re",
    "st": "from hypothesis import strategies as st",
}
HELPERS = dict(inspect.getmembers(helpers, inspect.isfunction))
_PREFIXES = {collections: "collections.", datetime: "dt.", decimal: "decimal.", fractions: "fractions."}


def type_name(kind: type) -> str:
    return _PREFIXES.get(inspect.getmodule(kind), "") + kind.__name__  # type: ignore[arg-type]


def literal(value: Any) -> str:
    kind = type(value)
    if isinstance(value, enum.Enum):
        return f"{kind.__name__}.{value.name}"
    if kind is float and not math.isfinite(value):
        return f"float('{value}')"
    if kind is list:
        return f"[{', '.join(map(literal, value))}]"
    if kind is tuple:
        return f"({', '.join(map(literal, value))}{',' * (len(value) == 1)})"
    if kind is dict:
        return "{" + ", ".join(f"{literal(key)}: {literal(item)}" for key, item in value.items()) + "}"
    if isinstance(value, set | frozenset):
        items = ", ".join(sorted(map(literal, value)))
        return f"{{{items}}}" if kind is set and value else f"{kind.__name__}([{items}])"
    if isinstance(value, collections.defaultdict):
        return f"collections.defaultdict({getattr(value.default_factory, '__name__', None)}, {literal(dict(value))})"
    if isinstance(value, dict | collections.deque):
        return f"{type_name(kind)}({literal(dict(value) if isinstance(value, dict) else list(value))})"
    if isinstance(value, tuple):
        return f"{kind.__name__}({', '.join(map(literal, value))})"
    if has_only_attributes(kind):
        fields = "".join(f", {name}={literal(item)}" for name, item in attributes_of(value).items())
        return f"instance_with({kind.__name__}{fields})"
    if isinstance(value, decimal.Decimal | fractions.Fraction):
        return f"{type_name(kind)}('{value}')"
    return repr(value) if kind.__module__ == "builtins" else repr(value).replace("datetime.", "dt.")


def distinct(values: Iterable[Any]) -> list[Any]:
    """Without repeats. Unlike in a set, 1, 1.0 and True differ, and lists are welcome."""
    return list({literal(value): value for value in values}.values())


def support_for(code: str) -> tuple[list[str], list[str]]:
    """The imports and the helpers that inferred code uses."""
    imports = [line for name, line in IMPORTS.items() if re.search(rf"(?<![\w.]){name}\.\w", code)]
    return imports, [_helper_source(name) for name in HELPERS if re.search(rf"\b{name}\b", code)]


@cache
def _helper_source(name: str) -> str:
    return stripped(inspect.getsource(HELPERS[name]))
