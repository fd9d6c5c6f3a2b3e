"""Make a new input by changing one part of another."""

from collections.abc import Iterator
from contextlib import suppress
from random import Random
from typing import Any

from authoring.mining.constants import Constants
from authoring.mining.shapes import Shape
from authoring.mining.text_numbers import DATE, DIGITS, days_later, with_number
from authoring.values import leaves, replaced

_ODD_CHARACTERS = " -_.,:/\\'\"0A\t\n\u00e9"


class Variation:
    """Results share unchanged parts with their parents, so nothing here alters a value in place."""

    def __init__(self, shape: Shape, constants: Constants, random: Random) -> None:
        self.shape = shape
        self.constants = constants
        self.random = random
        self._whole: Any = None

    def vary(self, args: list[Any], donor: list[Any]) -> list[Any]:
        """`donor` is another input, to take parts from."""
        self._whole = args
        for _ in range(self.random.choice((1, 1, 1, 2, 2, 3))):
            args = self._inside(args, self.shape, donor)
        return args

    def joined(self, first: Any, second: Any, shape: Shape) -> Any:
        """Sequences and tables are put together; of anything else, one is taken."""
        random = self.random
        if type(first) is type(second) is list and len(first) == len(second) and shape.records:
            return [self.joined(*parts) for parts in zip(first, second, shape.records[len(first)])]
        if type(first) is type(second) is dict and shape.required:
            return {k: self.joined(v, second[k], shape.fields[k]) if k in second else v for k, v in first.items()}
        first, second = random.sample((first, second), 2)
        if type(first) is type(second) and random.random() < 0.7:
            if type(first) is dict:
                return first | second
            if (type(first) is list and shape.item) or (type(first) is str and not shape.is_enum):
                whole = first + second
                return self._tidied(whole[: shape.longest], shape) if type(first) is list else whole
        return first

    def extreme(self, value: Any, shape: Shape) -> Any:
        random = self.random
        if value and type(value) in (list, dict) and (shape.records or shape.required or random.random() < 0.5):
            key = random.choice(list(value)) if type(value) is dict else random.randrange(len(value))
            child = shape.child(value, key)
            return replaced(value, (key,), self.extreme(value[key], child)) if child else value
        if type(value) in (int, float):
            return type(value)(random.choice((0, shape.low, shape.high)))
        if type(value) is list and shape.item and random.random() < 0.4:
            return self._tidied([*value, *random.choices(shape.item.seen, k=shape.longest)][: shape.longest], shape)
        return type(value)() if not (shape.records or shape.required or shape.is_enum) else value

    def planted(self, args: list[Any], value: Any) -> list[Any]:
        """The input with a value that the code computed put somewhere in it, so that a lookup may hit."""
        options = list(self._plantings(args, self.shape, (), value))
        new = replaced(args, *self.random.choice(options)) if options else args
        return new if self.shape.admits(new) else args

    def _plantings(self, node: Any, shape: Shape, path: tuple[Any, ...], value: Any) -> Iterator[tuple[Any, Any]]:
        if type(node) is type(value) and node != value:
            yield path, value
        if type(node) is list and shape.item and type(value) in shape.item.kinds:
            yield from [(path, self._tidied([*node, value], shape))] * 3
        if type(node) is dict and shape.entry and type(value) is str:
            yield from [(path, node | {value: self.random.choice(shape.entry.seen)})] * 3
        for key in node if type(node) is dict else range(len(node)) if type(node) is list else ():
            if child := shape.child(node, key):
                yield from self._plantings(node[key], child, (*path, key), value)

    def _change(self, value: Any, shape: Shape, donor: Any) -> Any:
        random = self.random
        roll = random.random()
        if roll < 0.05 or value is None or (roll < 0.15 and len(shape.kinds) > 1):
            return random.choice(shape.seen)
        if roll < 0.17 and donor is not None and donor != value and shape.admits(donor):
            return donor
        kind = type(value)
        if kind is bool:
            return not value
        if kind is int or kind is float:
            return self._number(value, shape)
        if kind is str:
            return self._text(value, shape)
        if value and random.random() < (0.9 if shape.records or shape.required else 0.55):
            return self._inside(value, shape, donor)
        return self._list(value, shape, donor) if kind is list else self._dict(value, shape)

    def _inside(self, parent: Any, shape: Shape, donor: Any) -> Any:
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
            copy[key] = self._change(parent[key], child, part)
        return self._tidied(copy, shape) if shape.is_sorted and type(copy) is list else copy

    def _other_leaf(self, kind: type, default: Any) -> Any:
        """A value from elsewhere in the same input, for ties and matches across arguments."""
        found = leaves(self._whole)
        options = [value for _, value in found if type(value) is kind]
        if kind is str:
            options += [key for path, _ in found for key in path if type(key) is str]
        return self.random.choice(options) if options else default

    def _number(self, value: Any, shape: Shape) -> Any:
        random = self.random
        known: list[Any] = self.constants.numbers + (self.constants.floats if type(value) is float else [])
        roll = random.random()
        if roll < 0.22:
            new = value + random.choice((1, -1, 1, -1, 2, -2, random.randint(-12, 12)))
        elif roll < 0.42 and known:
            new = random.choice(known) + random.choice((0, 0, 0, 1, -1))
        elif roll < 0.5 and known and (unit := random.choice(known)):
            new = unit * (value // unit + random.randint(-1, 2)) + random.choice((0, 0, 0, 1, -1))
        elif roll < 0.63:
            new = self._other_leaf(type(value), value) + random.choice((0, 0, 0, 1, -1))
        elif roll < 0.7:
            other = self._other_leaf(type(value), value)
            new = random.choice((value + other, value - other, other * (times := random.randint(2, 6)), other // times))
        elif roll < 0.84:
            new = random.choice((0, 1, -1, -value, value * 2, value // 2, value // 10, shape.low, shape.high))
        elif type(value) is int:
            new = random.randint(int(shape.low), int(shape.high))
        else:
            new = round(random.uniform(shape.low, shape.high), random.randint(0, 3))
        if not abs(new) < 2**53:
            return value
        return int(new) if type(value) is int else round(float(new), 12)

    def _piece(self, text: str, shape: Shape) -> str:
        roll = self.random.random()
        if roll < 0.3 and self.constants.texts:
            piece = self.random.choice(self.constants.texts)
            return piece if roll < 0.22 else self.random.choice(piece)
        return self.random.choice(
            _ODD_CHARACTERS if roll > 0.96 else text if text and roll > 0.75 else shape.characters
        )

    def _text(self, text: str, shape: Shape) -> str:
        random = self.random
        roll = random.random()
        if roll < (0.8 if shape.is_enum else 0.05):
            return random.choice(shape.texts)
        roll = random.random()
        if roll < 0.12:
            return str(self._other_leaf(str, text))
        if roll < 0.55 and DATE.search(text):
            near = str(self._other_leaf(str, text)) if roll < 0.22 else text
            return days_later(near, random.choice((-1, 0, 1, random.randint(-7, 7))), from_month_start=roll > 0.4)
        if roll < 0.18:
            return random.choice(self.constants.texts or shape.texts)
        if (roll < 0.45 or DATE.fullmatch(text)) and (runs := list(DIGITS.finditer(text))):
            run = random.choice(runs)
            return with_number(text, run, self._number(int(run[0]), Shape([0, 10 ** len(run[0]) - 1])))
        start = random.randint(0, len(text))
        end = min(len(text), start + random.choice((1, 1, 2, 3, 8)))
        head, middle, tail = text[:start], text[start:end], text[end:]
        other = random.choice(shape.texts)
        return random.choice(
            (
                head + (piece := self._piece(text, shape)) + text[start + len(piece) :],
                head + piece + text[start + 1 :],
                head + piece + middle + tail,
                head + tail,
                head + middle * random.choice((2, 2, 3, 5)) + tail,
                head + other[random.randint(0, len(other)) :],
                random.choice((piece + text, text + piece, text + piece + other)),
                random.choice((head + middle.swapcase() + tail, head + middle[::-1] + tail, head, middle + tail)),
            )
        )

    def _list(self, items: list[Any], shape: Shape, donor: Any) -> list[Any]:
        random = self.random
        if not shape.item:
            return self._record(items, shape)
        at = random.randint(0, len(items))
        roll = random.random()
        if roll < 0.25 or not items:
            new = [*items[:at], random.choice(shape.item.seen), *items[at:]]
        elif roll < 0.5:
            # A twin that differs in one place is how ties arise.
            twin = random.choice(items)
            twin = self._change(twin, shape.item, None) if roll < 0.4 else twin
            new = [*items[:at], twin, *items[at:]]
        elif roll < 0.68:
            new = items[: max(0, at - random.choice((1, 1, 1, 2, len(items))))] + items[at:]
        elif roll < 0.76:
            new = random.sample(items, len(items))
        elif roll < 0.84 and type(donor) is list and shape.admits(donor):
            new = items[:at] + donor[random.randint(0, len(donor)) :]
        elif roll < 0.89:
            new = items + (items[at:] or items)[: max(4, shape.longest)]
        else:
            new = self._across(items)
        return self._tidied(new, shape) if shape.admits(new) else items

    def _record(self, items: list[Any], shape: Shape) -> list[Any]:
        if len(items) < 2:
            return items
        first, second = self.random.sample(range(len(items)), 2)
        new = items.copy()
        new[first], new[second] = items[second], items[self.random.choice((first, second))]
        return new if shape.admits(new) else items

    def _across(self, rows: list[Any]) -> list[Any]:
        """Change one column: give two rows the same value in it, or cut or repeat it in a grid."""
        random = self.random
        source, target = random.choice(rows), random.randrange(len(rows))
        if not source or type(source) not in (list, dict, str) or any(type(r) is not type(source) for r in rows):
            return [*rows[:target], source, *rows[target + 1 :]]
        key = random.choice(list(source)) if type(source) is dict else random.randrange(len(source))
        if type(source) is str or (type(source) is list and random.random() < 0.3):
            copies = random.choice((0, 2))
            return [row[:key] + row[key : key + 1] * copies + row[key + 1 :] for row in rows]
        row = rows[target].copy()
        with suppress(IndexError):
            row[key] = source[key]
        return [*rows[:target], row, *rows[target + 1 :]]

    def _tidied(self, items: list[Any], shape: Shape) -> list[Any]:
        with suppress(TypeError):
            return sorted(items) if shape.is_sorted and self.random.random() < 0.9 else items
        return items

    def _dict(self, mapping: dict[str, Any], shape: Shape) -> dict[str, Any]:
        random = self.random
        pairs = list(mapping.items())
        optional = [key for key in mapping if key not in shape.required]
        missing = [key for key in shape.fields if key not in mapping]
        roll = random.random()
        if roll < 0.25 and optional:
            dropped = random.choice(optional)
            return {key: value for key, value in pairs if key != dropped}
        if roll < 0.8 and missing:
            key = random.choice(missing)
            return mapping | {key: random.choice(shape.fields[key].seen)}
        if roll < 0.8 and shape.entry and shape.key:
            key = random.choice(shape.key.texts)
            key = self._text(random.choice([key, *mapping]), shape.key) if random.random() < 0.5 else key
            value = random.choice(pairs)[1] if pairs and roll < 0.5 else random.choice(shape.entry.seen)
            pairs.insert(random.randint(0, len(pairs)), (key, value))
            return dict(pairs)
        return dict(random.sample(pairs, len(pairs)))
