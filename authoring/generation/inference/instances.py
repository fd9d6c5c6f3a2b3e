"""Shapes of an author's own objects, linked lists and trees among them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from authoring.generation.inference.facts import ASCENDING, RECORD_FACTS, with_facts
from authoring.generation.inference.shape import Place, Shape, choice, for_all
from authoring.values.instances import attributes_of, has_only_attributes

_MOST_NODES = 10


def _are_opaque(values: Sequence[Any]) -> bool:
    """Private attributes keep rules that only the class knows, so such instances are used as they were seen."""
    names = {frozenset(attributes_of(value)) for value in values}
    return len(names) > 1 or not any(names) or any(name.startswith("_") for each in names for name in each)


def instances(values: Sequence[Any], place: Place) -> Shape:
    kind = type(values[0])
    if _are_opaque(values):
        return choice(values, place)
    nodes = list(values)
    for node in nodes:  # it grows, to take in those that they link to
        nodes += [each for each in attributes_of(node).values() if type(each) is kind]
    columns = {name: [getattr(node, name, None) for node in nodes] for name in attributes_of(values[0])}
    links = [name for name, column in columns.items() if all(each is None or type(each) is kind for each in column)]
    is_linked = len(nodes) > len(values) or bool({"left", "right", "next"}.intersection(links))
    links = links if is_linked else []
    inner = place.item() if links else replace(place, depth=max(place.depth, 1))
    fields = {
        name: _attribute(column, inner.derived(f"{{}}.{name}")) for name, column in columns.items() if name not in links
    }
    drawn = "".join(f", {name}={field.strategy}" for name, field in fields.items())
    build = f"st.builds(instance, st.just({kind.__name__}){drawn}"
    conditions = tuple(each for field in fields.values() for each in field.conditions)
    words = f"a {kind.__name__} whose " + " and whose ".join(
        f"`{name}` is {each.words}" for name, each in fields.items()
    )
    if not links:
        pair = [f"{{0}}.{name}" for name in fields][:2] or ["{0}"]
        facts = [
            fact._replace(test=fact.test.replace("{0}[0]", pair[0]).replace("{0}[1]", pair[-1]))
            for fact in RECORD_FACTS
        ]
        return with_facts(Shape(build + ")", conditions, words), facts if len(pair) == 2 else [], values, place)
    leaf, branch = (
        build + "".join(f", {name}={link}" for name in links) + ")" for link in ("st.none()", "st.none() | node")
    )
    most = max(_MOST_NODES, len(nodes))
    all_nodes = f"nodes_from({place.expression}, {str(links)[1:-1]})"
    shape = Shape(
        f"st.recursive({leaf}, lambda node: {branch}, max_leaves=4)",
        (f"len({all_nodes}) <= {most}", *for_all(inner, Shape("", conditions, ""), all_nodes)),
        f"{words}, linked to up to {most - 1} more",
    )
    in_order = f"values_in_order({{0}}, {str([*list(fields)[:1], *links])[1:-1]})"
    is_ordered = ASCENDING._replace(test=f"{in_order} == sorted(set({in_order}))", cue=f"{ASCENDING.cue}|bst", mend="")
    return with_facts(shape, [is_ordered], values, place)


def _attribute(column: Sequence[Any], place: Place) -> Shape:
    """An object's lists and dicts often must agree with one another, so they stay as they were seen."""
    is_state = all(
        isinstance(each, list | dict) and not any(has_only_attributes(type(item)) for item in each) for each in column
    )
    return choice(column, place) if is_state else place.infer(column, place)
