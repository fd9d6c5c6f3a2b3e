"""Change an input as a whole.

Mining changes one part at a time, which finds a slip in one expression. A wrong rewrite often fails only where several
parts are unusual at once: all numbers large and two of them close, or long runs of a few calls.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from authoring.mining.inputs.knobs import DAYS, knobs_of, turned
from authoring.mining.inputs.provider import lottery
from authoring.mining.inputs.shapes import Shape
from authoring.mining.inputs.space import Space
from authoring.scoring.search.places import Args, Extents, Place, places_in
from authoring.values import leaves, replaced

_NUMBER_WAYS = {"scaled": 3, "spread": 5}
_TEXT_WAYS = {"respelt": 1}
_NAME_WAYS = {"with_a_lookalike": 1}
_DIGIT_WAYS = {"with_other_digits": 3}
_SEQUENCE_WAYS = {"from_few_items": 5, "with_another_end": 3, "with_few_values": 1}
_LIST_WAYS = {"with_a_progression": 2}
_PIECE = re.compile(r"\w+|\W")
# Mining tries the same, so none of these is unfair where `valid` accepts it.
_OTHER_CHARACTERS = " -_.,0A\t\n\u00e9"


class Reshaper:
    """What it makes fits the shape of the draws, but may not be valid."""

    def __init__(self, space: Space, known: Sequence[Args], constants: Iterable[float]) -> None:
        self.space, self.random = space, space.random
        self.extents = Extents(space, known)
        self._runs = [int(each) + 1 for each in constants if 2 < each < 40]
        places = [each for args in space.shape.seen[:20] for each in places_in(args, space.shape)]
        ways = {
            **(_NUMBER_WAYS if any(each.is_number for each in places) else {}),
            **(_TEXT_WAYS if any(each.is_text for each in places) else {}),
            **(_NAME_WAYS if any(each.is_name for each in places) else {}),
            **(_DIGIT_WAYS if any(each.has_digits for each in places) else {}),
            **(_SEQUENCE_WAYS if any(each.is_text or each.is_list for each in places) else {}),
            **(_LIST_WAYS if any(each.is_list for each in places) else {}),
        }
        self._by_label: dict[Shape, list[list[Any]]] = {}
        for shape in dict.fromkeys(each.shape for each in places if each.is_list):
            if len(groups := _labelled_items(shape)) > 1:
                self._by_label[shape] = groups
                ways |= {"as_a_session": 14, "from_few_items": 3, "with_a_progression": 1}
        self.ways = [getattr(self, "_" + name) for name in lottery(ways)]

    def reshaped(self, args: Args) -> Args:
        for way in self.random.choices(self.ways, k=self.random.choice((1, 1, 1, 1, 2, 2, 3))):
            args = way(args, places_in(args, self.space.shape))
        return args

    def _some_numbers(self, places: list[Place]) -> list[Place]:
        """All those of some kinds, such as every price."""
        numbers, random = [each for each in places if each.is_number], self.random
        kinds = [*dict.fromkeys(each.kind for each in numbers)]
        count = random.choice((1, random.randint(1, len(kinds)), len(kinds))) if kinds else 0
        chosen = random.sample(kinds, count)
        return [each for each in numbers if each.kind in chosen]

    def _a_sequence(self, places: Iterable[Place]) -> Place | None:
        """The kinds that can be long get more turns."""
        by_shape: dict[Shape, list[Place]] = defaultdict(list)
        for each in places:
            by_shape[each.shape].append(each)
        weights = [self.extents.longest(shape) for shape in by_shape]
        return self.random.choice(self.random.choices([*by_shape.values()], weights)[0]) if by_shape else None

    def _items_for(self, place: Place, count: int) -> list[Any]:
        if place.shape.item and place.is_list:
            sources = [place.value, place.shape.item.seen]
        else:
            sources = [_PIECE.findall(place.value), place.shape.characters, self.space.constants.texts]
        return [self.random.choice(self.random.choice([*filter(None, sources)])) for _ in range(count)]

    def _with_items(self, args: Args, place: Place, items: list[Any]) -> Args:
        new = "".join(items) if place.is_text else self.space.mutators.tidied(items, place.shape)
        return _with(args, [(place, new[: self.extents.longest(place.shape)])])

    def _scaled(self, args: Args, places: list[Place]) -> Args:
        """Ties and boundaries survive a common factor, so a nudge then misses them by a hair."""
        numbers, random = [each for each in self._some_numbers(places) if each.value], self.random
        room = min((self.extents.range(each.kind)[each.value > 0] / each.value for each in numbers), default=0)
        if room < 2:
            return self._spread(args, places)
        factor = int(min(room, 1e12) ** random.choice((1, random.uniform(0.5, 1))))
        nudges = random.choice(((0,), (0, 0, 0, 0, 1, -1), (0, 1, -1)))
        return _with(args, [(each, each.value * factor + random.choice(nudges)) for each in numbers])

    def _spread(self, args: Args, places: list[Place]) -> Args:
        """Numbers from all of their range, from its ends, mostly zero, or close together somewhere in it."""
        numbers, random = self._some_numbers(places), self.random
        common = random.randrange(11) if random.getrandbits(1) else None

        def way_for(low: float, high: float) -> Callable[[float], float]:
            centre = random.uniform(low, high)
            ways: list[Callable[[float], float]] = [
                lambda value: random.uniform(low, high),
                lambda value: random.uniform(max(low, high / 2), high) if high > 0 else value,
                lambda value: low - 1 + (high - low + 1) ** random.random(),
                lambda value: high,
                lambda value: random.choice((value, max(low, 0))),
                lambda value: min(high, max(low, 0) + random.choice((0, 0, 0, 0, 1, 1, 2))),
                lambda value: min(high, max(low, 0) + random.randint(0, 3)),
                lambda value: min(high, max(low, 0) + random.randint(0, 9)),
                lambda value: random.choice((low, high, value)),
                lambda value: min(high, max(low, centre + value)),
                lambda value: min(high, max(low, centre + random.randint(-1, 1))),
            ]
            return random.choice(ways) if common is None else ways[common]

        ways = {kind: way_for(*self.extents.range(kind)) for kind in dict.fromkeys(each.kind for each in numbers)}
        new = ((each, ways[each.kind](each.value)) for each in numbers)
        return _with(args, [(each, round(to) if type(each.value) is int else round(to + 0.0, 6)) for each, to in new])

    def _with_few_values(self, args: Args, places: list[Place]) -> Args:
        """So that many parts are equal."""
        kept: dict[Shape, list[Any]] = defaultdict(list)
        most, changes = self.random.randint(1, 3), []
        for each in places:
            if each.is_number or each.is_text:
                if len(kept[each.shape]) < most:
                    kept[each.shape].append(each.value)
                else:
                    changes.append((each, self.random.choice(kept[each.shape])))
        return _with(args, changes)

    def _respelt(self, args: Args, places: list[Place]) -> Args:
        """One character becomes another, in every text."""
        texts, random = [each for each in places if each.is_text], self.random
        old = random.choice("".join(each.value for each in texts) or " ")
        new = random.choice((random.choice(_OTHER_CHARACTERS), _OTHER_CHARACTERS[-1], old.swapcase()))
        return _with(args, [(each, each.value.replace(old, new)) for each in texts])

    def _with_a_lookalike(self, args: Args, places: list[Place]) -> Args:
        """A name in another case or with a space, which a repair that tidies its input takes for the same."""
        names, random = [each for each in places if each.is_name], self.random
        if not names:
            return args
        old = (one := random.choice(names)).value
        new = random.choice((old.upper(), old.title(), old.swapcase(), old + " ", " " + old))
        changed = [each for each in names if each.value == old] if random.getrandbits(1) else [one]
        return _with(args, [(each, new) for each in changed])

    def _with_other_digits(self, args: Args, places: list[Place]) -> Args:
        """Rounding goes wrong for few amounts, and most of those end in 0, 5 or 9."""
        random = self.random
        digits, share = random.choice(("0123456789", "0123456789", "059", "0")), random.choice((0.3, 0.7, 1))

        def other(match: re.Match[str]) -> str:
            return random.choice(digits) if random.random() < share else match[0]

        return _with(args, [(each, re.sub("[0-9]", other, each.value)) for each in places if each.has_digits])

    def _from_few_items(self, args: Args, places: list[Place]) -> Args:
        """A list or a text made anew from a few items, mixed or in runs. The items left out can't undo their work."""
        if not (place := self._a_sequence(each for each in places if each.is_list or each.is_text)):
            return args
        random, few = self.random, self._items_for(place, self.random.randint(2, 6))
        if random.randrange(4):
            items = random.choices(few, k=random.randint(2, random.choice((6, 12, 20))))
        else:
            run = random.choice([*self._runs, random.randint(2, 12)])
            items = [item for item in few for _ in range(run)]
        start = place.value[: random.randint(0, len(place.value))] if not random.randrange(3) else []
        return self._with_items(args, place, [*start, *items])

    def _as_a_session(self, args: Args, places: list[Place]) -> Args:
        """Calls in bursts, with few and plain arguments, so that they act on the same things and seldom raise."""
        if not (place := self._a_sequence(each for each in places if each.is_list and each.shape in self._by_label)):
            return args
        random, groups = self.random, self._by_label[place.shape]
        few = []
        for group in random.sample(groups, random.randint(min(max(2, len(groups) - 1), 3), min(len(groups), 5))):
            plainness = random.choice((1, 3))
            few.append([group[int(len(group) * random.random() ** plainness)] for _ in range(random.randint(1, 3))])
        run = random.choice((1, 2, 3, 5, random.choice(self._runs or [8])))
        length, items = min(self.extents.longest(place.shape), max(24, 4 * run)), list[Any]()
        while len(items) < length:
            for calls in random.sample(few, len(few)):
                items += random.choices(calls, k=run if run > 5 else random.randint(0, 1 + run))
        return self._with_items(args, place, items)

    def _with_another_end(self, args: Args, places: list[Place]) -> Args:
        """The last items are often a case of their own, and a class shows its state only to the calls that follow."""
        if not (place := self._a_sequence(each for each in places if each.is_list or each.is_text)):
            return args
        dropped = self.random.randint(0, 3)
        kept = max(0, len(place.value) - dropped)
        items = self._items_for(place, self.random.choice((dropped or 1, self.random.randint(1, 4))))
        if self.random.randrange(5):
            return self._with_items(args, place, [*place.value[:kept], *items])
        return self._with_items(args, place, [*items, *place.value[len(place.value) - kept :]])

    def _with_a_progression(self, args: Args, places: list[Place]) -> Args:
        """Numbers or days that follow one another, from one that the input has."""
        place, random = self._a_sequence(each for each in places if each.is_list), self.random
        if not place or not (shape := place.shape.item):
            return args
        alike = [each.value for each in random.sample(places, min(len(places), 8)) if shape.admits(each.value)]
        first = [random.choice(alike or shape.seen)]
        knobs = knobs_of(first)
        if not (knobs := [each for each in knobs if each.run == DAYS] or knobs):
            return self._from_few_items(args, places)
        knob, step = random.choice(knobs), random.choice((1, 1, 1, -1, 2))
        items = [turned(first, knob, step * at)[0] for at in range(random.randint(3, 16))]
        return self._with_items(args, place, items if random.randrange(3) else [*place.value, *items])


def _labelled_items(shape: Shape) -> list[list[Any]]:
    """A list's drawn items that start with one of a few words, grouped by it, and from the plainest."""
    groups: dict[str, list[Any]] = defaultdict(list)
    for item in shape.item.seen if shape.item else ():
        columns = shape.item.columns(item) if shape.item and type(item) is list else None
        if columns and type(item[0]) is str and (columns[0].is_enum or len(columns[0].texts) == 1):
            groups[item[0]].append(item)
    return [sorted(group, key=_weight) for group in groups.values()]


def _weight(item: Any) -> float:
    return sum(min(abs(value), 1e9) if type(value) in (int, float) else not value for _, value in leaves(item))


def _with(args: Args, changes: Iterable[tuple[Place, Any]]) -> Args:
    for place, value in changes:
        args = replaced(args, place.path, value)
    return args
