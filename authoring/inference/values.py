"""The shape of any values, by their types, and those of containers and objects."""

import collections
import datetime
import enum
import math
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from typing import Any

from authoring.inference import scalars
from authoring.inference.facts import ASCENDING, DICT_FACTS, GRID_FACTS, LIST_FACTS, RECORD_FACTS, holds, with_facts
from authoring.inference.literals import attributes, distinct, is_instance, literal, type_name
from authoring.inference.ranges import length_range
from authoring.inference.shape import Place, Shape, between, choice, for_all, span
from authoring.inference.texts import texts

_GRID = r"matri|grid|board|\brows?\b|2-?d|two-dim|maze|image|\btable"
_NOT_GRID = r"adjacency list|ragged|jagged|nested|triangle"
_COUNTED_ITEMS = (
    r"(appear|occur)s? (exactly )?(twice|thrice|three times)|majority (element|item)|missing (number|integer)"
)
_WIDEST_RECORD, _WIDEST_DRAWN_GRID, _MOST_NODES, _FEWEST_GRAPH_NODES = 6, 5, 10, 5
_COMPARED_ITEMS = 100


def shape_of(values: Sequence[Any], place: Place) -> Shape:
    by_kind: dict[type, list[Any]] = {}
    for value in values:
        by_kind.setdefault(type(value), []).append(value)
    if int in by_kind and float in by_kind:  # they share one range
        by_kind[float] += [float(value) for value in by_kind[int] if abs(value) < 2**53]
    if len(by_kind) == 1:
        return _of_one_kind(values, place)
    shapes = {kind: _of_one_kind(group, place) for kind, group in by_kind.items()}
    tests = (" and ".join([_is_a(kind, place), *shape.conditions]) for kind, shape in shapes.items())
    strategies, words = ([getattr(shape, key) for shape in shapes.values()] for key in ("strategy", "words"))
    return Shape(f"({' | '.join(strategies)})", (f"({' or '.join(tests)})",), ", or ".join(words))


def _is_a(kind: type, place: Place) -> str:
    return f"{place.expression} is None" if kind is type(None) else f"type({place.expression}) is {type_name(kind)}"


def _of_one_kind(values: Sequence[Any], place: Place) -> Shape:
    match first := values[0]:
        case None:
            return Shape("st.none()", (), "None")
        case bool():
            return Shape("st.booleans()", (), "True or False")
        case enum.Enum():
            return Shape(f"st.sampled_from({type(first).__name__})", (), f"a {type(first).__name__}")
        case int():
            return scalars.integers(values, place)
        case float():
            return _floats(values, place)
        case str():
            return texts(values, place, shape_of)
        case bytes() | bytearray():
            return scalars.binaries(values, place)
        case Decimal() | Fraction():
            return scalars.exact_numbers(values, place)
        case datetime.date() | datetime.time() | datetime.timedelta():
            return scalars.moments(values, place)
        case list() | tuple() | collections.deque():
            return _sequences(values, place)
        case set() | frozenset():
            return _sets(values, place)
        case dict() if not isinstance(first, collections.defaultdict):
            return _converted(_dicts(values, place), type(first), dict)
    return _instances(values, place) if is_instance(first) else choice(values, place)


def _floats(values: Sequence[float], place: Place) -> Shape:
    finite = [value for value in values if math.isfinite(value)]
    if len(finite) == len(values):
        return scalars.floats(values, place)
    special = [value for value in values if not math.isfinite(value)]
    odd = replace(choice(special, place), conditions=(f"str({place.expression}) in {sorted(set(map(str, special)))}",))
    if not finite:
        return odd
    usual = scalars.floats(finite, place)
    condition = f"({odd.condition} or {usual.condition})"
    return Shape(f"({usual.strategy} | {odd.strategy})", (condition,), f"{usual.words}, or {odd.words}")


def _converted(shape: Shape, kind: type, drawn: type) -> Shape:
    if kind is drawn:
        return shape
    maker = type_name(kind) + "._make" * hasattr(kind, "_fields")
    words = shape.words.replace(f"a {drawn.__name__}", f"a {kind.__name__}", 1)
    return Shape(f"{shape.strategy}.map({maker})", shape.conditions, words)


def _sequences(values: Sequence[Any], place: Place) -> Shape:
    kind = type(values[0])
    if _are_records(values, place):
        return _converted(_records(values, place), kind, tuple)
    if not any(values):
        return choice(values, place)
    if place.clues.say(_COUNTED_ITEMS) and kind is list and not place.depth and _are_sortable(values):
        return _rearrangements(values, place)
    return _converted(_grids(values, place) if _are_grids(values, place) else _lists(values, place), kind, list)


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
    fields = [shape_of(column, inner.derived(f"{{}}[{index}]")) for index, column in enumerate(zip(*values))]
    shape = Shape(
        f"st.tuples({', '.join(field.strategy for field in fields)})",
        (f"len({place.expression}) == {len(fields)}", *(each for field in fields for each in field.conditions)),
        f"a tuple of ({'; '.join(field.words for field in fields)})",
    )
    is_pair = len(fields) > 1 and all(type(value[0]) is type(value[1]) for value in values)
    is_list = len(fields) > 2 and _are_sortable(values)  # its length may be chance
    facts = [*RECORD_FACTS * is_pair, *[ASCENDING._replace(mend="")] * is_list]
    return with_facts(shape, facts, values, place)


def _lists(values: Sequence[Any], place: Place) -> Shape:
    low, high = length_range([len(value) for value in values], place)
    item = shape_of([item for value in values for item in value], place.item())
    shape = Shape(
        f"st.lists({item.strategy}, min_size={low}, max_size={high})",
        (between(low, f"len({place.expression})", high), *for_all(place.item(), item, place.expression)),
        f"a list of {span(low, high)} items (each {item.words})",
    )
    is_of_words = ".split(" in place.expression
    has_mixed_parts = "len(" in item.condition and "type(" in item.condition
    return (
        shape
        if is_of_words or has_mixed_parts or not _are_sortable(values)
        else with_facts(shape, LIST_FACTS, values, place)
    )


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


def _grids(values: Sequence[Any], place: Place) -> Shape:
    rows, name, row = [row for value in values for row in value], place.expression, place.item()
    is_square = all(len(value) == len(value[0]) for value in values if value) and not place.clues.say(r"m ?[x*] ?n")
    low, high = _grid_side([len(value) for value in values], place)
    narrow, wide = (low, high) if is_square else _grid_side([len(each) for each in rows], place)
    cell = shape_of([cell for each in rows for cell in each], row.item())
    width = f"len({row.expression}) == len({name})"
    if not is_square:
        width = f"{narrow} <= len({row.expression}) == len({name}[0]) <= {wide}"
    line = Shape(
        f"st.lists({cell.strategy}, min_size=width, max_size=width)",
        (width, *for_all(row.item(), cell, row.expression)),
        "as long as there are rows" if is_square else "as long as the others",
    )
    is_sortable = _are_sortable(rows)
    line = with_facts(line, [ASCENDING._replace(evidence=12)] * is_sortable, rows, row)
    drawn = line.strategy + ".map(''.join)" * isinstance(rows[0], str)
    sizes = "min_size=width, max_size=width" if is_square else f"min_size={low}, max_size={high}"
    shape = Shape(
        f"st.integers({narrow}, {wide}).flatmap(lambda width: st.lists({drawn}, {sizes}))",
        (between(low, f"len({name})", high), *for_all(row, line, name)),
        f"a list of {span(low, high)} rows (each {line.words}; each cell {cell.words})",
    )
    return with_facts(shape, GRID_FACTS * is_sortable, values, place)


def _grid_side(sides: Sequence[int], place: Place) -> tuple[int, int]:
    if place.clues.say(r"\d ?[x\u00d7] ?\d") or min(sides) > _WIDEST_DRAWN_GRID:
        return min(sides), max(sides)
    return min(*sides, 1), max(*sides, _WIDEST_DRAWN_GRID if place.is_wide else 2)


def _sets(values: Sequence[Any], place: Place) -> Shape:
    if not any(values):
        return choice(values, place)
    low, high = length_range([len(value) for value in values], place)
    item = shape_of([item for value in values for item in sorted(value, key=literal)], place.item())
    kind = type(values[0]).__name__
    return Shape(
        f"st.lists({item.strategy}, min_size={low}, max_size={high}).map({kind})",
        (between(low, f"len({place.expression})", high), *for_all(place.item(), item, place.expression)),
        f"a {kind} of {span(low, high)} items (each {item.words})",
    )


def _dicts(values: Sequence[Any], place: Place) -> Shape:
    keys = [key for value in values for key in value]
    if not keys:
        return choice(values, place)
    is_mixed = len({type(item) for value in values for item in value.values()} - {float, type(None)}) > 1
    are_alike = len(distinct(values)) > 2 and len({frozenset(value) for value in values}) == 1
    are_named = any(
        len(str(key)) > 1 and (f'"{key}"' in place.clues.code or f"'{key}'" in place.clues.code) for key in keys
    )
    if all(isinstance(key, str) for key in keys) and (are_named or (are_alike and is_mixed)):
        return _named_fields(values, place)
    return with_facts(_mappings(values, place), DICT_FACTS if not is_mixed else (), values, place)


def _named_fields(values: Sequence[dict[str, Any]], place: Place) -> Shape:
    name, inner = place.expression, replace(place, depth=max(place.depth, 1))
    keys = list(dict.fromkeys(key for value in values for key in value))
    required = [key for key in keys if all(key in value for value in values)]
    fields = {
        key: shape_of(
            [value[key] for value in values if key in value], replace(inner, expression=f"{name}[{key!r}]", term="")
        )
        for key in keys
    }
    drawn = [
        "{" + ", ".join(f"{key!r}: {fields[key].strategy}" for key in keys if (key in required) == is_required) + "}"
        for is_required in (True, False)
    ]
    conditions = [f"set({name}) <= {literal(set(keys))}"]
    for key, field in fields.items():
        conditions += field.conditions if key in required else [f"({key!r} not in {name} or {field.condition})"]
    return Shape(
        f"st.fixed_dictionaries({drawn[0]}{f', optional={drawn[1]}' * (len(required) < len(keys))})",
        tuple(conditions),
        "a dict of (" + "; ".join(f"{key!r}: {field.words}" for key, field in fields.items()) + ")",
    )


def _mappings(values: Sequence[dict[Any, Any]], place: Place) -> Shape:
    name, inner = place.expression, place.item()
    keys, items = [key for value in values for key in value], [item for value in values for item in value.values()]
    if {type(item) for item in items} in ({list}, {set}, {tuple}, {dict}) and _link_keys(values):
        return _graphs(values, place)
    key, item = shape_of(keys, inner), shape_of(items, inner)
    low, high = length_range([len(value) for value in values], place)
    return Shape(
        f"st.dictionaries({key.strategy}, {item.strategy}, min_size={low}, max_size={high})",
        (between(low, f"len({name})", high), *for_all(inner, key, name), *for_all(inner, item, f"{name}.values()")),
        f"a dict of {span(low, high)} entries (each key {key.words}; each value {item.words})",
    )


def _link_keys(values: Sequence[dict[Any, Any]]) -> bool:
    return any(holds("any(n in graph for ns in graph.values() for n in ns)", {"graph": value}) for value in values)


def _graphs(values: Sequence[dict[Any, Any]], place: Place) -> Shape:
    """Dicts from each node to its neighbours. All nodes are drawn as keys, or few draws would have an edge."""
    name, inner = place.expression, place.item()
    items = [item for value in values for item in value.values()]
    nodes = distinct(node for value in values for node in [*value, *(n for item in value.values() for n in item)])
    nodes += _more_nodes(nodes) if place.is_wide else []
    node = choice(nodes, inner.item())
    kind, size = type(items[0]), f"max_size={max(2, *map(len, items))}"
    neighbours = f"st.lists({node.strategy}, {size}, unique=True)" + f".map({kind.__name__})" * (kind is not list)
    conditions = for_all(inner.item(), node, inner.expression)
    if all(len(distinct(item)) == len(item) for item in items):
        conditions += (f"len(set({inner.expression})) == len({inner.expression})",)
    if kind is dict:
        weight = shape_of([weight for item in items for weight in item.values()], inner.item())
        neighbours = f"st.dictionaries({node.strategy}, {weight.strategy}, {size})"
        conditions += for_all(inner.item(), weight, f"{inner.expression}.values()")
    is_node = for_all(inner, choice(nodes, inner), name)
    return Shape(
        f"st.fixed_dictionaries(dict.fromkeys({literal(nodes)}, {neighbours}))",
        (
            f"len({name}) >= {min(1, *map(len, values))}",
            *is_node,
            *for_all(
                inner,
                Shape("", (*conditions, f"len({inner.expression}) <= {len(nodes) + max(map(len, items))}"), ""),
                f"{name}.values()",
            ),
        ),
        f"a dict from nodes to their neighbours (each node {node.words})",
    )


def _more_nodes(nodes: Sequence[Any]) -> list[Any]:
    """The next numbers or letters, since an example's graph is often too small to hold a fault."""
    steps = range(1, _FEWEST_GRAPH_NODES - len(nodes) + 1)
    if all(type(node) is int for node in nodes):
        return [max(nodes) + step for step in steps]
    are_letters = all(type(node) is str and len(node) == 1 and "a" <= node.lower() <= "u" for node in nodes)
    return [chr(ord(max(nodes)) + step) for step in steps] if are_letters else []


def _instances(values: Sequence[Any], place: Place) -> Shape:
    kind = type(values[0])
    nodes = list(values)
    for node in nodes:  # it grows, to take in those that they link to
        nodes += [each for each in attributes(node).values() if type(each) is kind]
    columns = {name: [getattr(node, name, None) for node in nodes] for name in attributes(values[0])}
    links = [name for name, column in columns.items() if all(each is None or type(each) is kind for each in column)]
    is_linked = len(nodes) > len(values) or bool({"left", "right", "next"}.intersection(links))
    links = links if is_linked else []
    inner = place.item() if links else replace(place, depth=max(place.depth, 1))
    fields = {
        name: _attribute(column, inner.derived(f"{{}}.{name}")) for name, column in columns.items() if name not in links
    }
    drawn = "".join(f", {name}={field.strategy}" for name, field in fields.items())
    build = f"st.builds(instance_with, st.just({kind.__name__}){drawn}"
    conditions = tuple(each for field in fields.values() for each in field.conditions)
    words = f"a {kind.__name__} (" + "; ".join(f"{name}: {field.words}" for name, field in fields.items()) + ")"
    if not links:
        pair = [f"{{0}}.{name}" for name in fields][:2] or ["{0}"]
        facts = [
            fact._replace(test=fact.test.replace("{0}[0]", pair[0]).replace("{0}[1]", pair[-1]))
            for fact in RECORD_FACTS
        ]
        return with_facts(Shape(build + ")", conditions, words), facts * (len(pair) == 2), values, place)
    leaf, branch = (
        build + "".join(f", {name}={link}" for name in links) + ")" for link in ("st.none()", "st.none() | node")
    )
    most = max(_MOST_NODES, len(nodes))
    all_nodes = f"nodes_from({place.expression}, {str(links)[1:-1]})"
    shape = Shape(
        f"st.recursive({leaf}, lambda node: {branch}, max_leaves=4)",
        (f"len({all_nodes}) <= {most}", *for_all(inner, Shape("", conditions, ""), all_nodes)),
        f"{words} linked to up to {most - 1} more",
    )
    in_order = f"values_in_order({{0}}, {str([*list(fields)[:1], *links])[1:-1]})"
    is_ordered = ASCENDING._replace(test=f"{in_order} == sorted(set({in_order}))", cue=f"{ASCENDING.cue}|bst", mend="")
    return with_facts(shape, [is_ordered], values, place)


def _attribute(column: Sequence[Any], place: Place) -> Shape:
    """An object's lists and dicts often must agree with one another, so they stay as they were seen."""
    is_state = all(isinstance(each, list | dict) and not any(map(is_instance, each)) for each in column)
    return choice(column, place) if is_state else shape_of(column, place)
