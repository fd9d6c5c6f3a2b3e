"""Values as they are carried, compared and shown. `convention` is the way in; here are small operations on JSON.

Scripts carry copies of what they need from `wire`, `instances`, `equality`, `calls`, `accepting`, `state` and `tables`,
so those must run on Python 3.9 once their annotations are gone, and no two may define the same name.
"""

import json
from collections.abc import Iterable
from typing import Any

to_json = json.JSONEncoder(ensure_ascii=False).encode


def brief(value: Any, width: int = 200) -> str:
    return shortened(to_json(value), width)


def shortened(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 3] + "..."


def sha256(text: str) -> str:
    import hashlib  # the sandbox's guest imports this package, and must stay light

    return hashlib.sha256(text.encode()).hexdigest()


def identity(args: Any) -> str:
    """Equal for inputs that a reader would call the same: key order and `1.0` for `1` don't count."""
    return json.dumps(json.loads(json.dumps(args), parse_float=_whole_if_possible), sort_keys=True)


def _whole_if_possible(text: str) -> float:
    number = float(text)
    return int(number) if number.is_integer() else number


def entries(value: Any) -> Iterable[tuple[Any, Any]]:
    """The parts of a dict or list, each with its key or index. A scalar has none."""
    if isinstance(value, dict):
        return value.items()
    return enumerate(value) if isinstance(value, list) else ()


def leaves(value: Any, path: tuple[Any, ...] = ()) -> list[tuple[tuple[Any, ...], Any]]:
    """Each scalar in a value, with the indices and keys that lead to it."""
    if isinstance(value, (list, dict)):
        return [leaf for key, item in entries(value) for leaf in leaves(item, (*path, key))]
    return [(path, value)]


def replaced(value: Any, path: tuple[Any, ...], new: Any) -> Any:
    """A copy of `value` with `new` at `path`. Untouched parts are shared."""
    if not path:
        return new
    copy = value.copy()
    copy[path[0]] = replaced(value[path[0]], path[1:], new)
    return copy


def json_lines(value: Any, depth: int, indent: str = "") -> str:
    """JSON spread over lines down to `depth`, so that each entry below it is one line of a diff."""
    if depth == 0 or not value or not isinstance(value, dict | list):
        return to_json(value)
    inner = indent + " "
    if isinstance(value, list):
        return f"[\n{inner}" + _items_json(value, f",\n{inner}") + f"\n{indent}]"
    rows = [f"{inner}{to_json(key)}: {json_lines(item, depth - 1, inner)}" for key, item in value.items()]
    return "{\n" + ",\n".join(rows) + f"\n{indent}}}"


def _items_json(items: list[Any], separator: str) -> str:
    """A harness has thousands of rows, and to encode them all at once takes a third of the time."""
    if all(isinstance(item, dict) and item for item in items):
        pieces = to_json(items)[1:-1].split('}, {"')
        if len(pieces) == len(items):  # so every cut was between two of them
            return f'}}{separator}{{"'.join(pieces)
    return separator.join(map(to_json, items))
