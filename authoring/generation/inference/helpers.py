"""Functions that an inferred `inputs` or `valid` may call. Those that it does are copied into model.py."""

from typing import Any


def balanced_brackets(text: str) -> str:
    kept, due = "", ""
    for char in text:
        if char in "([{":
            kept, due = kept + char, ")]}"["([{".index(char)] + due
        elif char not in ")]}":
            kept += char
        elif due:
            kept, due = kept + due[0], due[1:]
    return kept + due


def is_prime_number(number: int) -> bool:
    return number > 1 and all(number % divisor for divisor in range(2, int(min(number, 10**8) ** 0.5) + 1))


def has_no_cycle(graph: dict[Any, Any]) -> bool:
    left = set(graph)
    while ends := {node for node in left if not left.intersection(graph[node])}:
        left -= ends
    return not left


def mirrored_matrix(rows: list[list[Any]]) -> list[list[Any]]:
    return [[rows[min(i, j)][max(i, j)] for j in range(len(rows))] for i in range(len(rows))]


def ranked_cells(rows: list[list[Any]]) -> list[list[int]]:
    order = sorted((cell, i, j) for i, row in enumerate(rows) for j, cell in enumerate(row))
    return [[order.index((cell, i, j)) + 1 for j, cell in enumerate(row)] for i, row in enumerate(rows)]


def with_zero_diagonal(rows: list[list[Any]]) -> list[list[Any]]:
    return [[0 if i == j else cell for j, cell in enumerate(row)] for i, row in enumerate(rows)]


def instance(cls: type, /, **attributes: Any) -> Any:
    base: Any = next((each for each in cls.__mro__ if each.__module__ == "datetime"), object)
    made = base.__new__(cls)
    for name, value in attributes.items():
        object.__setattr__(made, name, value)
    return made


def own_zone(cls: Any, offset: Any, /, **attributes: Any) -> Any:
    zone = next(each for each in cls.__mro__ if each.__module__ == "datetime").__new__(cls)
    vars(zone).update(attributes)
    return zone


def subclass_instance(cls: type, content: Any, /, **attributes: Any) -> Any:
    base: Any = type(content)
    made = base.__new__(cls, content)
    if base.__init__ is not object.__init__:
        base.__init__(made, content)
    for name, value in attributes.items():
        object.__setattr__(made, name, value)
    return made


def named_tuple(cls: Any, /, **fields: Any) -> Any:
    return tuple.__new__(cls, fields.values())


def enum_member(cls: Any, name: str, *value: Any) -> Any:
    return cls[name] if name in cls.__members__ else cls(sum(cls[bit].value for bit in name.split("|") if bit != "0"))


def state_of(value: Any) -> Any:
    if type(value).__module__ == "numpy":
        return value.tolist()
    if isinstance(value, dict | list | tuple):
        return [state_of(each) for each in (value.items() if isinstance(value, dict) else value)]
    if getattr(value, "tzinfo", None):
        return [value.replace(tzinfo=None), state_of(value.tzinfo)]
    state = None if hasattr(value, "_name_") or not hasattr(value, "__module__") else object.__getstate__(value)
    is_own_zone = hasattr(value, "utcoffset") and type(value).__module__ not in ("datetime", "zoneinfo")
    content = [value] if isinstance(value, str | int | float) else []
    return value if state is None and not is_own_zone else [type(value).__name__, *map(repr, content), state_of(state)]


def nodes_from(node: Any, *links: str) -> list[Any]:
    return [] if node is None else [node, *(n for link in links for n in nodes_from(getattr(node, link), *links))]


def values_in_order(node: Any, value: str, *links: str) -> list[Any]:
    if node is None:
        return []
    *before, after = (values_in_order(getattr(node, link), value, *links) for link in links)
    return [*(each for side in before for each in side), getattr(node, value), *after]
