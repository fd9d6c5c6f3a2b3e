"""Make a new input by changing one part of another. tuning.py weighs the mutators by their names.

Results share unchanged parts with their parents, so nothing here alters a value in place.
"""

import re
from contextlib import suppress
from random import Random
from typing import Any

from authoring import tuning
from authoring.mining.inputs.constants import Constants
from authoring.mining.inputs.provider import lottery
from authoring.mining.inputs.shapes import Shape, kind_of
from authoring.mining.inputs.text_numbers import DATE, DIGITS, days_later, with_number
from authoring.values import entries, leaves, replaced

_ODD_CHARACTERS = " -_.,:/\\'\"0A\t\n\u00e9"
_TOKEN = re.compile(r"\W?\w+|\W")
_WORD = re.compile(r"\w+")
_NEAR = (0, 0, 0, 1, -1)
_LARGEST = 10**40


class Mutators:
    def __init__(self, shape: Shape, constants: Constants, random: Random) -> None:
        self.shape, self.constants, self.random = shape, constants, random
        self._whole: Any = None
        self._whole_leaves: list[Any] | None = None
        self._donor: Any = None
        self._for_numbers, self._for_texts, self._for_enums, self._for_lists, self._for_records, self._for_dicts = (
            [getattr(self, name) for name in lottery(weights)]
            for weights in (
                *(tuning.NUMBER_MUTATORS, tuning.TEXT_MUTATORS, tuning.ENUM_MUTATORS),
                *(tuning.LIST_MUTATORS, tuning.RECORD_MUTATORS, tuning.DICT_MUTATORS),
            )
        )

    def mutated(self, args: list[Any], donor: list[Any]) -> list[Any]:
        """`donor` is another input, to take parts from."""
        self._work_on(args)
        for _ in range(self.random.choice(tuning.STACKED_MUTATIONS)):
            args = self._with_part_changed(args, self.shape, donor)
        return args

    def _work_on(self, args: list[Any]) -> None:
        if args is not self._whole:
            self._whole, self._whole_leaves = args, None

    def changed(self, value: Any, shape: Shape, donor: Any = None) -> Any:
        random, kind = self.random, type(value)
        if kind is int or kind is float:
            options = self._for_numbers
        elif kind is str:
            options = self._for_enums if shape.is_enum else self._for_texts
        elif kind is list or kind is dict:
            is_record = shape.is_record(value)
            if value and random.random() < (tuning.DESCEND_INTO_RECORD if is_record else tuning.DESCEND):
                return self._with_part_changed(value, shape, donor)
            options = self._for_dicts if kind_of(value) is dict else self._for_records if is_record else self._for_lists
        else:
            return not value if shape.kinds == [bool] else self.drawn(value, shape)
        self._donor = donor
        return random.choice(options)(value, shape)

    def _with_part_changed(self, parent: Any, shape: Shape, donor: Any) -> Any:
        if not parent:
            return parent
        key = self.random.choice(list(parent)) if type(parent) is dict else self.random.randrange(len(parent))
        part = None
        if type(donor) is dict:
            part = donor.get(key)
        elif type(donor) is list and donor and type(key) is int:
            part = donor[key % len(donor)] if shape.records else self.random.choice(donor)
        copy = parent.copy()
        if child := shape.child(parent, key):
            copy[key] = self.changed(parent[key], child, part)
        if type(copy) is dict:
            return copy
        return self.tidied(copy, shape) if not shape.records or shape.columns(copy) is shape.columns(parent) else parent

    def tidied(self, items: list[Any], shape: Shape) -> list[Any]:
        if shape.is_sorted and self.random.random() < tuning.KEEP_SORTED:
            with suppress(TypeError):
                return sorted(items)
        return items

    def _sibling(self, like: Any) -> Any:
        """A value from elsewhere in the same input, for ties and matches across arguments."""
        if self._whole_leaves is None:
            found = leaves(self._whole)
            keys = [key for path, _ in found for key in path if type(key) is str and not key.startswith("$")]
            self._whole_leaves = [value for _, value in found] + keys
        return self.random.choice([each for each in self._whole_leaves if type(each) is type(like)] or [like])

    # Any value

    def drawn(self, value: Any, shape: Shape) -> Any:
        return self.random.choice(shape.seen)

    def donated(self, value: Any, shape: Shape) -> Any:
        donor = self._donor
        return donor if donor is not None and donor != value and shape.admits(donor) else self.drawn(value, shape)

    # Numbers

    def _known(self, number: float) -> float:
        known: list[float] = [*self.constants.numbers, *(self.constants.floats if type(number) is float else ())]
        return self.random.choice(known or [number])

    def nudge(self, number: float, shape: Shape) -> float:
        return _like(number, number + self.random.choice((1, -1, 1, -1, 2, -2, self.random.randint(-12, 12))))

    def near_constant(self, number: float, shape: Shape) -> float:
        return _like(number, self._known(number) + self.random.choice(_NEAR))

    def near_multiple(self, number: float, shape: Shape) -> float:
        unit = self._known(number) or 1
        return _like(number, unit * (number // unit + self.random.randint(-1, 2)) + self.random.choice(_NEAR))

    def near_sibling(self, number: float, shape: Shape) -> float:
        return _like(number, self._sibling(number) + self.random.choice(_NEAR))

    def with_sibling(self, number: float, shape: Shape) -> float:
        other, times = self._sibling(number), self.random.randint(2, 6)
        return _like(number, self.random.choice((number + other, number - other, other * times, other // times)))

    def special_number(self, number: float, shape: Shape) -> float:
        options = (0, 1, -1, -number, number * 2, number // 2, number // 10, shape.low, shape.high)
        return _like(number, self.random.choice(options))

    def any_number(self, number: float, shape: Shape) -> float:
        if type(number) is int:
            return self.random.randint(int(shape.low), int(shape.high))
        return _like(number, round(self.random.uniform(shape.low, shape.high), self.random.randint(0, 3)))

    # Text

    def sibling_text(self, text: str, shape: Shape) -> str:
        other: str = self._sibling(text)
        if DATE.search(other):
            return days_later(other, self.random.choice(_NEAR))
        return self.change_tokens(other, shape) if self.random.getrandbits(1) and not shape.is_enum else other

    def constant_text(self, text: str, shape: Shape) -> str:
        return self.random.choice(self.constants.texts or shape.texts)

    def number_in_text(self, text: str, shape: Shape) -> str:
        random = self.random
        if DATE.search(text) and random.getrandbits(1):
            days = random.choice((-1, 0, 1, random.randint(-7, 7)))
            return days_later(text, days, from_month_start=bool(random.getrandbits(1)))
        if not (runs := list(DIGITS.finditer(text))):
            return self.write_piece(text, shape)
        run = random.choice(runs)
        return with_number(text, run, self.changed(int(run[0]), _DIGIT_RUNS[len(run[0])]))

    def write_piece(self, text: str, shape: Shape) -> str:
        """Insert a constant or a character, or write it over what is there."""
        random, drawn = self.random, shape.characters
        known = random.choice(self.constants.texts or drawn)
        piece = random.choice(
            random.choice(
                ([known], [known], known, text or drawn, text or drawn, drawn, drawn, drawn, drawn, _ODD_CHARACTERS)
            )
        )
        at = random.choice((0, len(text), *[random.randint(0, len(text))] * 6))
        return text[:at] + piece + text[at + random.choice((0, 0, 1, len(piece))) :]

    def cut_or_repeat(self, text: str, shape: Shape) -> str:
        start = self.random.randint(0, len(text))
        end = start + self.random.choice((1, 1, 2, 3, 8))
        middle = text[start:end]
        new = self.random.choice(("", "", "", middle * 2, middle * 2, middle * 4, middle.swapcase(), middle[::-1]))
        return text[:start] + new + text[end:]

    def change_tokens(self, text: str, shape: Shape) -> str:
        """Repeat, drop or replace a word together with its separator, which keeps a text's grammar."""
        tokens, others = _TOKEN.findall(text), _TOKEN.findall(self.random.choice(shape.texts))
        if not tokens or not others:
            return self.write_piece(text, shape)
        at = self.random.choice((len(tokens) - 1, self.random.randrange(len(tokens))))
        old, new = tokens[at], self.random.choice(others)
        reworded = _WORD.sub(lambda _: "".join(_WORD.findall(new)), old)
        tokens[at] = self.random.choice(("", old + old, old + reworded, old + new, reworded, old + old[-1]))
        return "".join(tokens)

    def splice_text(self, text: str, shape: Shape) -> str:
        other = self.random.choice(shape.texts)
        cut, other_cut = self.random.randint(0, len(text)), self.random.randint(0, len(other))
        joint = self.random.choice(self.constants.texts or shape.characters)
        return self.random.choice((text[:cut] + other[other_cut:], text + joint + other, text[:cut], text[cut:]))

    # Lists

    def _with_item(self, items: list[Any], item: Any, shape: Shape) -> list[Any]:
        at = self.random.randint(0, len(items))
        return self.tidied([*items[:at], item, *items[at:]], shape)

    def insert_item(self, items: list[Any], shape: Shape) -> list[Any]:
        return self._with_item(items, self.random.choice(shape.item.seen), shape) if shape.item else items

    def insert_twin(self, items: list[Any], shape: Shape) -> list[Any]:
        """A twin, the same or different in one place, is how ties arise."""
        if not items or not shape.item:
            return self.insert_item(items, shape)
        twin = self.random.choice(items)
        return self._with_item(items, self.changed(twin, shape.item) if self.random.randrange(5) < 3 else twin, shape)

    def drop_items(self, items: list[Any], shape: Shape) -> list[Any]:
        at = self.random.randint(0, len(items))
        return items[: max(0, at - self.random.choice((1, 1, 1, 2, len(items))))] + items[at:]

    def shuffle_items(self, items: list[Any], shape: Shape) -> list[Any]:
        return self.random.sample(items, len(items))

    def splice_items(self, items: list[Any], shape: Shape) -> list[Any]:
        other = self.donated(items, shape)
        if type(other) is not list:
            return items
        cut, other_cut = self.random.randint(0, len(items)), self.random.randint(0, len(other))
        return self.tidied(items[:cut] + other[other_cut:], shape)

    def repeat_items(self, items: list[Any], shape: Shape) -> list[Any]:
        return self.tidied(items + items[self.random.randint(0, len(items) // 2) :][: shape.longest], shape)

    def change_column(self, rows: list[Any], shape: Shape) -> list[Any]:
        """Give two rows the same value in one column, or cut or repeat a column of a grid."""
        if not rows:
            return self.insert_item(rows, shape)
        random = self.random
        source, target = random.choice(rows), random.randrange(len(rows))
        if not source or type(source) not in (list, dict, str) or any(type(row) is not type(source) for row in rows):
            return self.tidied(replaced(rows, (target,), source), shape)
        key = random.choice(list(source)) if type(source) is dict else random.randrange(len(source))
        if type(source) is str or (type(source) is list and not random.randrange(3)):
            copies = random.choice((0, 2))
            new = [row[:key] + row[key : key + 1] * copies + row[key + 1 :] for row in rows]
        else:
            has_column = key in dict(entries(rows[target]))
            new = replaced(rows, (target, key), source[key]) if has_column else rows
        return new if shape.admits(new) else rows

    def swap_fields(self, record: Any, shape: Shape) -> Any:
        if len(record) < 2:
            return self.drawn(record, shape)
        first, second = self.random.sample(range(len(record)), 2)
        new = record.copy()
        new[first], new[second] = record[second], record[self.random.choice((first, second))]
        return new if shape.admits(new) else record

    # Dictionaries

    def drop_key(self, mapping: dict[str, Any], shape: Shape) -> dict[str, Any]:
        dropped = self.random.choice([key for key in mapping if key not in shape.required] or [None])
        return {key: value for key, value in mapping.items() if key != dropped}

    def add_key(self, mapping: dict[str, Any], shape: Shape) -> dict[str, Any]:
        random, pairs = self.random, list(mapping.items())
        if shape.entry and shape.key:
            key = random.choice(shape.key.texts)
            key = self.changed(random.choice([key, *mapping]), shape.key) if random.getrandbits(1) else key
            value = random.choice(pairs)[1] if pairs and random.getrandbits(1) else random.choice(shape.entry.seen)
            pairs.insert(random.randint(0, len(pairs)), (key, value))
        elif missing := [key for key in shape.fields if key not in mapping]:
            pairs.append((key := random.choice(missing), random.choice(shape.fields[key].seen)))
        return dict(pairs)

    def shuffle_keys(self, mapping: dict[str, Any], shape: Shape) -> dict[str, Any]:
        return dict(self.random.sample(list(mapping.items()), len(mapping)))


_DIGIT_RUNS = [Shape([0, 10**width - 1]) for width in range(16)]


def _like(old: float, new: float) -> float:
    """A new number with the old one's type."""
    if not abs(new) < _LARGEST:
        return old
    return int(new) if type(old) is int else round(float(new), 12)
