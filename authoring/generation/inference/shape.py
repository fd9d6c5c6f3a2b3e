"""The values allowed at one place in the arguments, said three ways."""

import builtins
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from types import BuiltinFunctionType
from typing import Any

from authoring.generation.inference.clues import Caution, Clues
from authoring.generation.inference.literals import distinct, lacks_equality, literal, type_name
from authoring.values.instances import is_own_class

ITEM_NAMES = ("item", "part", "piece", "bit")
_CHOICES_IN_WORDS = 120


@dataclass(frozen=True)
class Shape:
    strategy: str
    """Draws them."""
    conditions: tuple[str, ...]
    """All hold for them, and for no others of their types."""
    words: str
    """Tells a solver."""

    @property
    def condition(self) -> str:
        return " and ".join(self.conditions) or "True"


@dataclass(frozen=True)
class Place:
    expression: str
    """The value, in `valid`."""
    parameter: str
    clues: Clues
    infer: Callable[[Sequence[Any], "Place"], Shape]
    """Gives the shape of a value's parts, whatever their types."""
    term: str = ""
    """The value, as a guard or the description would write it."""
    depth: int = 0
    is_alone: bool = False
    """The function has no other parameter, so all variety must come from here."""

    @property
    def is_wide(self) -> bool:
        return self.clues.caution is Caution.WIDE

    @property
    def is_strict(self) -> bool:
        return self.clues.caution is Caution.STRICT

    def is_said(self, pattern: str) -> bool:
        """Whether the text says this of the parameter."""
        return self.clues.say(pattern) if self.is_alone else self.clues.say_of(self.parameter, pattern)

    def derived(self, template: str) -> "Place":
        """Another expression of the value, such as `{}[0]` or `int({})`."""
        return replace(self, expression=template.format(self.expression), term="")

    def item(self) -> "Place":
        name = ITEM_NAMES[self.depth] if self.depth < len(ITEM_NAMES) else f"item{self.depth}"
        return replace(self, expression=name, term=self.term and f"{self.term}[i]", depth=self.depth + 1)


def for_all(item: Place, shape: Shape, items: str) -> tuple[str, ...]:
    return (f"all({shape.condition} for {item.expression} in {items})",) if shape.conditions else ()


def choice(values: Sequence[Any], place: Place) -> Shape:
    values = distinct(values)
    listed = literal(values)
    words = f"one of {listed[1:-1]}" if len(values) > 1 else listed[1:-1]
    has_instances = lacks_equality(listed)
    if len(listed) > _CHOICES_IN_WORDS or has_instances:
        words = f"one of a few {type(values[0]).__name__} values"
    if has_instances:
        return Shape(f"st.sampled_from({listed})", (f"state_of({place.expression}) in state_of({listed})",), words)
    if len(values) == 1:
        return Shape(f"st.just({listed[1:-1]})", (f"{place.expression} == {listed[1:-1]}",), words)
    return Shape(f"st.sampled_from({listed})", (f"{place.expression} in {listed}",), words)


def several(words: str) -> str:
    """`an integer from 1 to 9` becomes `integers from 1 to 9`."""
    found = re.fullmatch(r"an? (integer|float|string|list|tuple|set|dict|date)( (?!.*, or ).*)?", words)
    return f"{found[1]}s{found[2] or ''}" if found else f"items (each {words})"


def either(shapes: Sequence[Shape]) -> Shape:
    """Each shape's conditions must be safe to ask of the others' values."""
    strategies, conditions = (
        " | ".join(each.strategy for each in shapes),
        " or ".join(each.condition for each in shapes),
    )
    return Shape(f"({strategies})", (f"({conditions})",), ", or ".join(each.words for each in shapes))


def type_test(kind: type, place: Place) -> str:
    if kind is type(None):
        return f"{place.expression} is None"
    if kind is BuiltinFunctionType:
        return f"callable({place.expression})"
    name = type_name(kind)
    if "." in name or hasattr(builtins, name) or is_own_class(kind):
        return f"type({place.expression}) is {name}"
    return f"type({place.expression}).__name__ == {name!r}"


def converted(shape: Shape, kind: type, drawn: type) -> Shape:
    """A shape that draws one type of container, made to draw another."""
    if kind is drawn:
        return shape
    maker = type_name(kind) + ("._make" if hasattr(kind, "_fields") else "")
    words = shape.words.replace(f"a {drawn.__name__}", f"a {kind.__name__}", 1)
    return Shape(f"{shape.strategy}.map({maker})", shape.conditions, words)


def between(low: object, expression: str, high: object) -> str:
    return f"{expression} == {low}" if low == high else f"{low} <= {expression} <= {high}"


def span(low: object, high: object) -> str:
    return f"{low}" if low == high else f"{low} to {high}"
