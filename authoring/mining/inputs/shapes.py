"""The types and keys that the draws show. Mutated inputs must stay within them."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any

from authoring.values import entries

Path = tuple[Any, ...]

_MOST_RECORD_LENGTHS = 4
_MOST_ENUM_VALUES = 15
_MOST_FIELDS = 12
_MOST_SEEN = 200
# A bound may be made a float, and so may the distance between two.
_LARGEST_BOUND = 1e300


def kind_of(value: Any) -> Any:
    """A value's type or, for a wire form such as {"$set": [...]}, its tag."""
    kind = type(value)
    if kind is dict and len(value) == 1 and (key := next(iter(value))).startswith("$"):
        return key
    return list if kind is tuple else kind


class Shape:
    """What was seen at one place in the arguments. `values` may still hold drawn tuples, which mark records."""

    def __init__(self, values: Sequence[Any]) -> None:
        by_kind = _grouped((kind_of(value), value) for value in values)
        self.kinds = list(by_kind)
        self.seen = [_as_lists(value) for value in values[:_MOST_SEEN]]
        numbers = [each for kind in (int, float) for each in by_kind.get(kind, ()) if abs(each) < _LARGEST_BOUND]
        self.low, self.high = min(numbers, default=0), max(numbers, default=0)
        self._read_texts(by_kind.get(str, []))
        self._read_lists(by_kind.get(list, []))
        self._read_dicts(by_kind.get(dict, []))
        self.tagged = {tag: Shape([each[tag] for each in found]) for tag, found in by_kind.items() if type(tag) is str}

    def _read_texts(self, texts: list[str]) -> None:
        self.texts = list(dict.fromkeys(texts))
        self.characters = "".join(texts)[:2000] or "a"
        # Short texts over a tiny alphabet repeat too, but they outnumber their letters.
        most_values = min(_MOST_ENUM_VALUES, len(texts) // 5, 2 * len(set(self.characters)) + 1)
        self.is_enum = 0 < len(self.texts) <= most_values

    def _read_lists(self, lists: list[Sequence[Any]]) -> None:
        items = [item for each in lists for item in each]
        lengths = set(map(len, lists))
        self._has_tuples = any(type(each) is tuple for each in lists)
        self.longest = max(lengths, default=0)
        self._is_union = _is_union(lists)
        is_mixed = len({kind_of(item) for item in items}) > 1 and 0 not in lengths
        is_record = (
            self._is_union
            or (len(lengths) == 1 and len(lists) > 4)
            or (len(lengths) <= _MOST_RECORD_LENGTHS and (is_mixed or all(type(each) is tuple for each in lists)))
        )
        alike = _grouped((self._record_key(each), each) for each in lists if is_record)
        self.records = {key: [Shape(column) for column in zip(*rows)] for key, rows in alike.items()}
        self.item = Shape(items) if items and not is_record else None
        long = [each for each in lists if len(each) > 2]
        self.is_sorted = bool(long and self.item) and all(map(_is_ascending, long))

    def _read_dicts(self, dicts: list[dict[str, Any]]) -> None:
        columns = _grouped(pair for each in dicts for pair in each.items())
        self.required = {key for key, column in columns.items() if len(column) == len(dicts)}
        values = [value for each in dicts for value in each.values()]
        # A table maps any text to one kind of value; a record has a shape for each of its keys.
        is_table = not self.required and (len(set(map(kind_of, values))) == 1 or len(columns) > _MOST_FIELDS)
        self.fields = {} if is_table else {key: Shape(column) for key, column in columns.items()}
        self.entry = Shape(values) if is_table else None
        self.key = Shape([key for each in dicts for key in each]) if is_table else None

    def _record_key(self, items: Sequence[Any]) -> Hashable:
        return (items[0], len(items)) if self._is_union and items and type(items[0]) is str else len(items)

    def columns(self, items: list[Any]) -> "list[Shape] | None":
        return self.records.get(self._record_key(items)) if self.records else None

    def is_record(self, value: Any) -> bool:
        """Whether the value's parts are fixed, so that they can change but not come and go."""
        return bool(self.records) if type(value) is list else bool(self.required) or kind_of(value) in self.tagged

    def child(self, parent: Any, key: Any) -> "Shape | None":
        if type(parent) is dict:
            return self.tagged.get(key) or self.fields.get(key) or self.entry
        return columns[key] if (columns := self.columns(parent)) else self.item

    def admits(self, value: Any) -> bool:
        kind = kind_of(value)
        if kind not in self.kinds or (kind is dict and not self.required <= value.keys()):
            return False
        if kind is list and self.records and self.columns(value) is None:
            return False
        return all((shape := self.child(value, key)) and shape.admits(item) for key, item in entries(value))

    def with_tuples(self, value: Any) -> Any:
        """The value with a tuple for each list in a place where a tuple was drawn."""
        if type(value) not in (list, dict):
            return value
        parts = {
            key: shape.with_tuples(item) if (shape := self.child(value, key)) else item for key, item in entries(value)
        }
        return parts if type(value) is dict else (tuple if self._has_tuples else list)(parts.values())

    def places(self, value: Any, path: Path = ()) -> "Iterator[tuple[Shape, Path, Any]]":
        """The value and each of its parts, with its shape and the keys that lead to it."""
        yield self, path, value
        for key, item in entries(value):
            if child := self.child(value, key):
                yield from child.places(item, (*path, key))


def _grouped(pairs: Iterable[tuple[Any, Any]]) -> dict[Any, list[Any]]:
    groups: dict[Any, list[Any]] = {}
    for key, value in pairs:
        groups.setdefault(key, []).append(value)
    return groups


def _is_union(lists: list[Sequence[Any]]) -> bool:
    """Whether a first word decides what follows, as in ["put", key, 3] and ["get", key]."""
    if not lists or not all(each and type(each[0]) is str for each in lists):
        return False
    forms = _grouped((each[0], tuple(map(kind_of, each))) for each in lists)
    is_regular = all(len(set(map(len, found))) <= 2 for found in forms.values())
    return is_regular and len(lists) >= 5 * len(forms) and len({frozenset(found) for found in forms.values()}) > 1


def _is_ascending(items: Sequence[Any]) -> bool:
    try:
        return list(items) == sorted(items)
    except TypeError:
        return False


def _as_lists(value: Any) -> Any:
    if type(value) in (list, tuple):
        return [_as_lists(item) for item in value]
    return {key: _as_lists(item) for key, item in value.items()} if type(value) is dict else value
