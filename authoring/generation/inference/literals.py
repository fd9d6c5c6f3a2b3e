"""Values as the source of a model.py, and the names that inferred code uses."""

import inspect
import re
from collections.abc import Iterable
from functools import cache
from typing import Any

from authoring.generation.inference import helpers
from authoring.source.stripping import stripped
from authoring.values import to_json
from authoring.values.showing import DESCRIBERS, as_python
from authoring.values.wire import to_wire

IMPORTS = {
    "collections": "import collections",
    "copy": "import copy",
    "dt": "import datetime as dt",
    "decimal": "import decimal",
    "fractions": "import fractions",
    "np": "import numpy as np",
    "re": "import re",
    "st": "from hypothesis import strategies as st",
    "zoneinfo": "import zoneinfo",
}
HELPERS = dict(inspect.getmembers(helpers, inspect.isfunction))
# Types go by their module, since a parameter or a function of the source may be called `date` or `time`.
_MODULES = {"Decimal": "decimal", "Fraction": "fractions", "Pattern": "re", "ZoneInfo": "zoneinfo"}
_MODULES |= dict.fromkeys(("date", "datetime", "time", "timedelta", "timezone"), "dt")
_MODULES |= dict.fromkeys(("ChainMap", "Counter", "OrderedDict", "defaultdict", "deque"), "collections")
_MODULES |= dict.fromkeys(("UserDict", "UserList", "UserString"), "collections")
_STRING = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_NAMED = re.compile(
    rf"\b(own_zone|{'|'.join(DESCRIBERS.values())})\('(\w+)'|\b({'|'.join(_MODULES)})(?=[(.,])|{_STRING}"
)


def type_name(kind: type) -> str:
    return f"np.{kind.__name__}" if kind.__module__ == "numpy" else _qualified(kind.__name__)


def _qualified(name: str) -> str:
    return f"{_MODULES[name]}.{name}" if name in _MODULES else name


def literal(value: Any) -> str:
    """An instance is built from its attributes, as its class's constructor need not take those."""

    def in_model(found: re.Match[str]) -> str:
        return f"{found[1]}({found[2]}" if found[1] else _qualified(found[0])

    wire = to_wire(value)
    return _NAMED.sub(in_model, as_python(wire, exact=bool(re.search(r'"\$(sub)?class ', to_json(wire)))))


def lacks_equality(source: str) -> bool:
    """Whether a literal holds values whose own `==` may be missing, raise or give an array."""
    return re.search(r"instance\(|own_zone\(|\bnp\.array\(", source) is not None


def distinct(values: Iterable[Any]) -> list[Any]:
    """Without repeats. Unlike in a set, 1, 1.0 and True differ, and lists are welcome."""
    return list({to_json(to_wire(value)): value for value in values}.values())


def support_for(code: str) -> tuple[list[str], list[str]]:
    """The imports and the helpers that inferred code uses."""
    imports = [line for name, line in IMPORTS.items() if re.search(rf"(?<![\w.]){name}\.\w", code)]
    return imports, [_helper_source(name) for name in HELPERS if re.search(rf"\b{name}\b[(,)]", code)]


@cache
def _helper_source(name: str) -> str:
    return stripped(inspect.getsource(HELPERS[name]))
