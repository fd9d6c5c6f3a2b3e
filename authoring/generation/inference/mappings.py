"""Shapes of dicts: named fields, graphs, or any keys of one shape."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from authoring.generation.inference.facts import DICT_FACTS, holds, with_facts
from authoring.generation.inference.literals import distinct, literal
from authoring.generation.inference.ranges import length_range
from authoring.generation.inference.shape import Place, Shape, between, choice, for_all, several, span

_FEWEST_GRAPH_NODES = 5


def dicts(values: Sequence[Any], place: Place) -> Shape:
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
        key: place.infer(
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
        f"st.fixed_dictionaries({drawn[0]}{f', optional={drawn[1]}' if len(required) < len(keys) else ''})",
        tuple(conditions),
        "a dict in which " + " and ".join(f"{key!r} is {field.words}" for key, field in fields.items()),
    )


def _mappings(values: Sequence[dict[Any, Any]], place: Place) -> Shape:
    name, inner = place.expression, place.item()
    keys, items = [key for value in values for key in value], [item for value in values for item in value.values()]
    if are_graphs(values):
        return _graphs(values, place)
    key, item = place.infer(keys, inner), place.infer(items, inner)
    low, high = length_range([len(value) for value in values], place)
    return Shape(
        f"st.dictionaries({key.strategy}, {item.strategy}, min_size={low}, max_size={high})",
        (between(low, f"len({name})", high), *for_all(inner, key, name), *for_all(inner, item, f"{name}.values()")),
        f"a dict of {span(low, high)} entries, whose keys are {several(key.words)} "
        f"and whose values are {several(item.words)}",
    )


def are_graphs(values: Sequence[Any]) -> bool:
    if not all(isinstance(value, dict) for value in values):
        return False
    if {type(item) for value in values for item in value.values()} not in ({list}, {set}, {tuple}, {dict}):
        return False
    return any(holds("any(n in graph for ns in graph.values() for n in ns)", {"graph": value}) for value in values)


def _graphs(values: Sequence[dict[Any, Any]], place: Place) -> Shape:
    """Dicts from each node to its neighbours. All nodes are drawn as keys, or few draws would have an edge."""
    name, inner = place.expression, place.item()
    items = [item for value in values for item in value.values()]
    nodes = distinct(node for value in values for node in [*value, *(n for item in value.values() for n in item)])
    nodes += _more_nodes(nodes) if place.is_wide else []
    node = choice(nodes, inner.item())
    kind, size = type(items[0]), f"max_size={max(2, *map(len, items))}"
    neighbours = f"st.lists({node.strategy}, {size}, unique=True)" + ("" if kind is list else f".map({kind.__name__})")
    conditions = for_all(inner.item(), node, inner.expression)
    if all(len(distinct(item)) == len(item) for item in items):
        conditions += (f"len(set({inner.expression})) == len({inner.expression})",)
    if kind is dict:
        weight = place.infer([weight for item in items for weight in item.values()], inner.item())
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
        f"a dict from nodes to their neighbours, where a node is {node.words}",
    )


def _more_nodes(nodes: Sequence[Any]) -> list[Any]:
    """The next numbers or letters, since an example's graph is often too small to hold a fault."""
    steps = range(1, _FEWEST_GRAPH_NODES - len(nodes) + 1)
    if all(type(node) is int for node in nodes):
        return [max(nodes) + step for step in steps]
    are_letters = all(type(node) is str and len(node) == 1 and "a" <= node.lower() <= "u" for node in nodes)
    return [chr(ord(max(nodes)) + step) for step in steps] if are_letters else []
