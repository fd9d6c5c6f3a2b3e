"""The types and keys that the draws show. Inputs made by variation must stay within them."""

from collections.abc import Sequence
from typing import Any

from authoring.values import entries

_MOST_RECORD_LENGTHS = 4


def _kind(value: Any) -> type:
    return list if type(value) is tuple else type(value)


class Shape:
    """What was seen at one position of the arguments. `values` may still hold tuples, which mark records."""

    def __init__(self, values: Sequence[Any]) -> None:
        self.kinds = {_kind(value) for value in values}
        self.seen = [_as_lists(value) for value in values[:200]]
        numbers = [value for value in values if type(value) in (int, float)]
        self.low, self.high = min(numbers, default=0), max(numbers, default=0)
        self._read_texts([value for value in values if type(value) is str])
        self._read_lists([value for value in values if type(value) in (list, tuple)])
        self._read_dicts([value for value in values if type(value) is dict])

    def _read_texts(self, texts: list[str]) -> None:
        self.texts = list(dict.fromkeys(texts))
        self.characters = "".join(texts)[:2000] or "a"
        self.is_enum = len(texts) >= 5 * len(self.texts) and len(set(map(len, self.texts))) <= len(self.texts) < 16

    def _read_lists(self, lists: list[Sequence[Any]]) -> None:
        items = [item for each in lists for item in each]
        lengths = sorted(set(map(len, lists)))
        self.longest = max(lengths, default=0)
        is_mixed = len({_kind(item) for item in items}) > 1 and 0 not in lengths
        is_record = (
            (len(lengths) == 1 and len(lists) > 4)
            or (len(lengths) <= _MOST_RECORD_LENGTHS and is_mixed)
            or (len(lengths) <= _MOST_RECORD_LENGTHS and all(type(each) is tuple for each in lists))
        )
        self.records = {
            length: [Shape(column) for column in zip(*(each for each in lists if len(each) == length))]
            for length in (lengths if is_record else ())
        }
        self.item = Shape(items) if items and not is_record else None
        long = [each for each in lists if len(each) > 2]
        self.is_sorted = bool(long and self.item) and all(map(_is_ascending, long))

    def _read_dicts(self, dicts: list[dict[str, Any]]) -> None:
        columns: dict[str, list[Any]] = {}
        for each in dicts:
            for key, value in each.items():
                columns.setdefault(key, []).append(value)
        self.required = {key for key, column in columns.items() if len(column) == len(dicts)}
        is_table = len({_kind(value) for column in columns.values() for value in column}) == 1 or len(columns) > 12
        is_table = is_table and not self.required
        # A table maps any text to one kind of value; a record has a shape for each of its keys.
        self.fields = {} if is_table else {key: Shape(column) for key, column in columns.items()}
        self.entry = Shape([value for each in dicts for value in each.values()]) if is_table and columns else None
        self.key = Shape([key for each in dicts for key in each]) if self.entry else None

    def child(self, parent: Any, key: Any) -> "Shape | None":
        if isinstance(parent, dict):
            return self.fields.get(key) or self.entry
        return self.records[len(parent)][key] if len(parent) in self.records else self.item

    def admits(self, value: Any) -> bool:
        if type(value) not in self.kinds:
            return False
        if type(value) is dict:
            if not self.required <= value.keys():
                return False
        elif type(value) is list:
            if self.records and len(value) not in self.records:
                return False
        else:
            return True
        return all((shape := self.child(value, key)) and shape.admits(item) for key, item in entries(value))


def _is_ascending(items: Sequence[Any]) -> bool:
    try:
        return list(items) == sorted(items)
    except TypeError:
        return False


def _as_lists(value: Any) -> Any:
    if type(value) in (list, tuple):
        return [_as_lists(item) for item in value]
    return {key: _as_lists(item) for key, item in value.items()} if type(value) is dict else value
