"""Shapes of lists, tuples and sets: records, grids, or items that are all alike."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from authoring.generation.inference.facts import ASCENDING, GRID_FACTS, LIST_FACTS, RECORD_FACTS, holds, with_facts
from authoring.generation.inference.literals import distinct, literal
from authoring.generation.inference.ranges import length_range
from authoring.generation.inference.shape import (
    Place,
    Shape,
    between,
    choice,
    converted,
    either,
    for_all,
    several,
    span,
    type_test,
)

_GRID = r"matri|grid|board|\brows?\b|2-?d|two-dim|maze|image|\btable"
_NOT_GRID = r"adjacency list|ragged|jagged|nested|triangle"
_COUNTED_ITEMS = (
    r"(appear|occur)s? (exactly )?(twice|thrice|three times)|majority (element|item)|missing (number|integer)"
)
_WIDEST_RECORD, _WIDEST_DRAWN_GRID, _COMPARED_ITEMS = 6, 5, 100


def sequences(values: Sequence[Any], place: Place) -> Shape:
    """Instances that are in order in each example may not even compare with those of another."""
    shape = _drawn_freely(values, place)
    is_ordered = re.search(r"sorted\(|\[0\] <= ", shape.condition) and place.clues.is_library
    return choice(values, place) if is_ordered and "state_of(" in shape.condition else shape


def _drawn_freely(values: Sequence[Any], place: Place) -> Shape:
    kind = type(values[0])
    if _are_records(values, place):
        return converted(_records(values, place), kind, tuple)
    if not any(values):
        return choice(values, place)
    if place.clues.say(_COUNTED_ITEMS) and kind is list and not place.depth and _are_sortable(values):
        return _rearrangements(values, place)
    return converted(grids(values, place) if _are_grids(values, place) else _lists(values, place), kind, list)


def _are_sortable(values: Sequence[Any]) -> bool:
    """Whether any list of their items would be."""
    items = [item for value in values for item in value][:_COMPARED_ITEMS]
    return holds("[a < b for a in items for b in items]", {"items": items})


def _are_records(values: Sequence[Any], place: Place) -> bool:
    """Whether each position has a meaning of its own."""
    width = len(values[0])
    if not 0 < width <= _WIDEST_RECORD or any(len(value) != width for value in values):
        return hasattr(values[0], "_fields")
    is_mixed = len({type(item) for item in values[0]} - {type(None)} - {float}) > 1
    if isinstance(values[0], tuple):
        return width <= 3 or is_mixed or place.depth > 0 or len(distinct(values)) > 2
    if place.depth:
        return width > 1 and (is_mixed or len(distinct(values)) > 1)
    return width > 1 and len(distinct(values)) > 3


def _records(values: Sequence[Any], place: Place) -> Shape:
    inner = replace(place, depth=max(place.depth, 1))
    fields = [place.infer(column, inner.derived(f"{{}}[{index}]")) for index, column in enumerate(zip(*values))]
    shape = Shape(
        f"st.tuples({', '.join(field.strategy for field in fields)})",
        (f"len({place.expression}) == {len(fields)}", *(each for field in fields for each in field.conditions)),
        "a tuple that holds " + ", and then ".join(field.words for field in fields),
    )
    is_pair = len(fields) > 1 and all(type(value[0]) is type(value[1]) for value in values)
    facts = list(RECORD_FACTS) if is_pair else []
    if len(fields) > 2 and _are_sortable(values):  # its length may be chance
        facts.append(ASCENDING._replace(mend=""))
    return with_facts(shape, facts, values, place)


def _lists(values: Sequence[Any], place: Place) -> Shape:
    """Examples that each keep to one type of item, if not to the same one, don't vouch for a mixture."""
    by_kinds: dict[frozenset[type], list[Any]] = {}
    for value in filter(None, values):
        by_kinds.setdefault(frozenset(float if type(item) is int else type(item) for item in value), []).append(value)
    if len(by_kinds) < 2 or any(len(kinds) > 1 for kinds in by_kinds):
        return _alike_items(values, place)
    shapes = []
    for group in by_kinds.values():
        shape, item = _alike_items([*group, *(value for value in values if not value)], place), place.item()
        tests = " or ".join(dict.fromkeys(type_test(type(each), item) for value in group for each in value))
        shapes.append(
            replace(shape, conditions=(f"all({tests} for {item.expression} in {place.expression})", *shape.conditions))
        )
    return either(shapes)


def _alike_items(values: Sequence[Any], place: Place) -> Shape:
    low, high = length_range([len(value) for value in values], place)
    item = place.infer([item for value in values for item in value], place.item())
    shape = Shape(
        f"st.lists({item.strategy}, min_size={low}, max_size={high})",
        (between(low, f"len({place.expression})", high), *for_all(place.item(), item, place.expression)),
        f"a list of {span(low, high)} {several(item.words)}",
    )
    is_of_words = ".split(" in place.expression
    has_mixed_parts = "len(" in item.condition and "type(" in item.condition
    has_facts = _are_sortable(values) and not (is_of_words or has_mixed_parts)
    return with_facts(shape, LIST_FACTS, values, place) if has_facts else shape


def _rearrangements(values: Sequence[Any], place: Place) -> Shape:
    """Where the text says how often items occur, only the examples are known to comply."""
    bags = literal(distinct(map(sorted, values)))
    strategy = f"st.sampled_from({bags}).flatmap(st.permutations)"
    return Shape(strategy, (f"sorted({place.expression}) in {bags}",), "one of a few lists, in any order")


def _are_grids(values: Sequence[Any], place: Place) -> bool:
    rows = [row for value in values for row in value]
    is_named = place.clues.say(_GRID) and not place.clues.say(_NOT_GRID)
    if {type(row) for row in rows} not in ({list}, {str}) or not any(rows):
        return False
    if any(len(set(map(len, value))) > 1 for value in values):
        return False
    if isinstance(rows[0], str):
        return is_named and max(map(len, rows)) > 1
    has_one_width = len(set(map(len, rows))) == 1
    are_square = all(len(value) == len(value[0]) for value in values if value)
    if has_one_width and not are_square and place.clues.say_of(place.parameter, r"pair|edge|interval|point|\[\w+, \w+"):
        return False
    return is_named or (not has_one_width and any(len(value) > 1 for value in values))


def grids(values: Sequence[Any], place: Place) -> Shape:
    rows, name, row = [row for value in values for row in value], place.expression, place.item()
    is_square = all(len(value) == len(value[0]) for value in values if value) and not place.clues.say(r"m ?[x*] ?n")
    low, high = _grid_side([len(value) for value in values], place)
    narrow, wide = (low, high) if is_square else _grid_side([len(each) for each in rows], place)
    cell = place.infer([cell for each in rows for cell in each], row.item())
    width = f"len({row.expression}) == len({name})"
    if not is_square:
        width = f"{narrow} <= len({row.expression}) == len({name}[0]) <= {wide}"
    line = Shape(
        f"st.lists({cell.strategy}, min_size=width, max_size=width)",
        (width, *for_all(row.item(), cell, row.expression)),
        "as many columns" if is_square else f"{span(narrow, wide)} columns",
    )
    is_sortable = _are_sortable(rows)
    if is_sortable:
        line = with_facts(line, [ASCENDING._replace(evidence=12, words="ascending along each row")], rows, row)
    drawn = line.strategy + (".map(''.join)" if isinstance(rows[0], str) else "")
    sizes = "min_size=width, max_size=width" if is_square else f"min_size={low}, max_size={high}"
    shape = Shape(
        f"st.integers({narrow}, {wide}).flatmap(lambda width: st.lists({drawn}, {sizes}))",
        (between(low, f"len({name})", high), *for_all(row, line, name)),
        f"a grid of {several(cell.words)}, with {span(low, high)} rows and {line.words}",
    )
    return with_facts(shape, GRID_FACTS, values, place) if is_sortable else shape


def _grid_side(sides: Sequence[int], place: Place) -> tuple[int, int]:
    if place.clues.say(r"\d ?[x\u00d7] ?\d") or min(sides) > _WIDEST_DRAWN_GRID:
        return min(sides), max(sides)
    return min(*sides, 1 if place.clues.is_library else 2), max(*sides, _WIDEST_DRAWN_GRID if place.is_wide else 2)


def sets(values: Sequence[Any], place: Place) -> Shape:
    if not any(values):
        return choice(values, place)
    low, high = length_range([len(value) for value in values], place)
    item = place.infer([item for value in values for item in sorted(value, key=literal)], place.item())
    kind = type(values[0]).__name__
    return Shape(
        f"st.lists({item.strategy}, min_size={low}, max_size={high}).map({kind})",
        (between(low, f"len({place.expression})", high), *for_all(place.item(), item, place.expression)),
        f"a {kind} of {span(low, high)} {several(item.words)}",
    )
