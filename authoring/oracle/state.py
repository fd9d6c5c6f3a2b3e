"""Undo what a call leaves in its program's module, so that every call starts as a script's first does."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from operator import is_
from typing import Any

MODULE_NAME = "model"
_CONTAINERS = (list, dict, set, deque, bytearray)
# Comparing a larger table after each call would cost more than the call, so only its length is watched.
_MOST_ITEMS = 2000


def restorer(namespaces: Sequence[dict[str, Any]], *, rebinds: bool) -> Callable[[], None] | None:
    """Call it once the modules have loaded. `rebinds` says that their code has a `global` statement."""
    caches, containers = [], list(namespaces) if rebinds else []
    tables = []
    for value in _module_state(namespaces):
        if hasattr(type(value), "cache_clear"):
            caches.append(value)  # a warm cache would hide steps and depth
        elif isinstance(value, _CONTAINERS) and len(value) > _MOST_ITEMS:
            tables.append((value, copy(value)))
        elif isinstance(value, _CONTAINERS):
            containers.append(value)  # type: ignore[arg-type]
    saved = list(map(copy, containers))

    def restore() -> None:
        for cache in caches:
            cache.cache_clear()
        for container, before in zip(containers, saved) if containers != saved else ():
            if container != before:
                _refill(container, before)
        for table, whole in tables:
            if len(table) != len(whole):
                _refill(table, whole)

    return restore if caches or containers or tables else None


def _refill(container: Any, items: Any) -> None:
    container.clear()
    (container.update if isinstance(container, dict | set) else container.extend)(items)


def class_restorer(namespaces: Iterable[dict[str, Any]]) -> Callable[[], bool] | None:
    """What it returns undoes assignments to the attributes of the modules' classes, and says if there were any."""
    own = (each for names in namespaces for each in names.values() if _is_class_of(each, names))
    saved = [(cls, dict(vars(cls))) for cls in own]

    def restore() -> bool:
        changed = [
            (cls, before)
            for cls, before in saved
            if len(vars(cls)) != len(before) or not all(map(is_, vars(cls).values(), before.values()))
        ]
        for cls, before in changed:
            for name in vars(cls).keys() - before.keys():
                type.__delattr__(cls, name)
            for name in (name for name in before if vars(cls).get(name, saved) is not before[name]):
                type.__setattr__(cls, name, before[name])
            before.clear()
            before.update(vars(cls))  # in the order that it has now
        return bool(changed)

    return restore if saved else None


def _is_class_of(value: Any, names: dict[str, Any]) -> bool:
    return isinstance(value, type) and value.__module__ == names["__name__"]


def _module_state(namespaces: Sequence[dict[str, Any]]) -> Iterator[Any]:
    """What the modules' names lead to, through their own functions' defaults, classes, instances and containers."""
    modules = [names["__name__"] for names in namespaces]
    waiting = deque(
        value for names in namespaces for name, value in names.items() if not name.startswith(("__", "_fm_"))
    )
    seen: dict[int, Any] = {}
    while waiting and len(seen) < _MOST_ITEMS:
        if id(value := waiting.popleft()) in seen or type(value) in (int, str, float):
            continue
        seen[id(value)] = value
        if isinstance(value, (*_CONTAINERS, tuple)):
            if len(value) <= _MOST_ITEMS:
                waiting += value.values() if isinstance(value, dict) else value
        elif isinstance(value, type) and value.__module__ in modules:
            waiting += [
                each for name, each in vars(value).items() if not name.startswith("_") or not name.endswith("_")
            ]
            waiting.append(vars(value).get("__init__"))
        elif type(value).__module__ in modules:
            waiting.append(getattr(value, "__dict__", None))
        elif callable(value) and getattr(value, "__module__", None) in modules:
            waiting += [getattr(value, name, None) for name in ("__defaults__", "__kwdefaults__", "__func__")]
            waiting += [cell.cell_contents for cell in getattr(value, "__closure__", None) or ()]
        yield value
