"""The arguments that one function may be given."""

import ast
import builtins
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from authoring.generation.inference.clues import Caution, Clues, Latitude
from authoring.generation.inference.literals import HELPERS, IMPORTS, distinct, literal
from authoring.generation.inference.preserved import of_their_types, preserved_shape
from authoring.generation.inference.relations import Relations
from authoring.generation.inference.shape import ITEM_NAMES, Place, Shape, choice
from authoring.generation.inference.values import shape_of
from authoring.source.text import parse

NO_DEFAULT: Any = object()
_TAKEN = {*dir(builtins), *IMPORTS, *HELPERS, *ITEM_NAMES, "draw", "value", "width", "node", "edge", "reference"}
_TAKEN |= {"recorded", "precondition", "result"}
_SAFE_BUILTINS = {"len", "min", "max", "sum", "abs", "all", "any", "set", "sorted", "range"}
_SAFE_BUILTINS |= {"isinstance", "type", "int", "float", "bool", "str", "list", "tuple", "dict"}


@dataclass(frozen=True)
class Parameter:
    name: str
    default: Any = NO_DEFAULT
    is_variadic: bool = False
    """`*args`. Its value in a call is the list of them."""
    is_keyword: bool = False
    is_mapping: bool = False
    """`**kwargs`. Its value in a call is the dictionary of them."""

    @property
    def variable(self) -> str:
        """Its name in inferred code, where a parameter called `list` would hide the builtin."""
        return f"{self.name}_" if self.name in _TAKEN and not self.is_keyword else self.name

    @property
    def passed_as(self) -> str:
        """What goes before its value in a call."""
        return "**" if self.is_mapping else f"{self.name}=" if self.is_keyword else self.star

    @property
    def star(self) -> str:
        return "*" if self.is_variadic else ""


@dataclass(frozen=True)
class Domain:
    parameters: Sequence[Parameter]
    strategies: Mapping[str, str]
    """For each variable that is drawn by itself."""
    steps: Sequence[str] = ()
    """Statements that then relate those, and draw the rest."""
    conditions: Sequence[str] = ()
    sentences: Sequence[str] = ()
    iterables: Sequence[str] = ()
    """The variables for which a tuple or an iterator may stand in for a list."""

    def with_optional(self, optional: Sequence[Parameter]) -> "Domain":
        """Any of these that it lacks take any value."""
        by_name = {each.name: each for each in (*self.parameters, *(replace(one, default=None) for one in optional))}
        return replace(self, parameters=list(by_name.values()))


def infer_domain(
    parameters: Sequence[Parameter],
    calls: Sequence[Sequence[Any]],
    clues: Clues,
    elsewhere: Mapping[str, Sequence[Any]] | None = None,
    latitudes: Mapping[str, Latitude] | None = None,
) -> Domain:
    """Each call has a value for each parameter. `elsewhere` has more values by name, from other methods.

    With `latitudes`, its conditions are those of `must_preserve`, and the rest of it has no use.
    """
    latitudes = latitudes or {}
    named = [{parameter.variable: value for parameter, value in zip(parameters, call)} for call in calls]
    # What holds of a setting's default in most calls says nothing of how it relates to other arguments.
    settings = {each.variable for each in parameters if clues.is_library and each.default is not NO_DEFAULT}
    settings -= {each.variable for each in parameters if each.name in clues.presumed}
    # An unread precondition may be anything that the examples share.
    wary = replace(clues, caution=Caution.STRICT, is_library=False, is_presumed=True) if clues.presumed else clues
    related = [{name: call[name] for name in call if name not in settings} for call in named]
    relations = Relations(related, replace(wary, latitude=min(latitudes.values(), default=Latitude.NONE)))
    dependents = relations.dependents()
    shapes: dict[str, Shape] = {}
    for parameter in parameters:
        values = [call[parameter.variable] for call in named]
        if latitudes and parameter.default is not NO_DEFAULT:
            values.append(parameter.default)
        if elsewhere is not None or clues.is_library:  # there, a value recurs because another argument is varied
            values = distinct([*values, *(elsewhere or {}).get(parameter.name, ())])
        is_alone, depth = len(parameters) == 1 and elsewhere is None, int(bool(elsewhere))
        expression = f"list({parameter.variable})" if parameter.is_variadic else parameter.variable
        own_clues = wary if parameter.name in clues.presumed else clues
        own_clues = replace(own_clues, latitude=latitudes[parameter.name]) if latitudes else own_clues
        place = Place(expression, parameter.name, own_clues, shape_of, parameter.name, depth, is_alone)
        dependent = dependents.get(parameter.variable)
        if latitudes:
            shape = of_their_types(dependent, values, place) if dependent else preserved_shape(values, place)
        else:
            shape = dependent or _parameter_shape(parameter, values, place)
        shapes[parameter.variable] = shape
    lengths = [link for link in relations.lengths() if not dependents.keys() & _names_in(link.condition)]
    links = [*lengths, *relations.orders(), *relations.shared_keys()]
    conditions = [each for shape in shapes.values() for each in shape.conditions]
    conditions += [link.condition for link in links]
    sentences = [f"`{each.star}{each.name}` is {shapes[each.variable].words}" for each in parameters]
    sentences += [link.words for link in links]
    for each in parameters:
        sentences = [re.sub(rf"\b{each.variable}\b", each.name, sentence) for sentence in sentences]
    return Domain(
        parameters,
        {name: shape.strategy for name, shape in shapes.items() if name not in dependents},
        [
            *(link.mend for link in links if link.mend),
            *(f"{name} = draw({each.strategy})" for name, each in dependents.items()),
        ],
        list(dict.fromkeys([*conditions, *usable_guards(parameters, clues)])),
        sentences,
    )


def _parameter_shape(parameter: Parameter, values: list[Any], place: Place) -> Shape:
    shape = shape_of(values, place)
    if shape.strategy.startswith(("st.sampled_from", "st.just", "st.none", "st.booleans")):
        return shape
    if isinstance(parameter.default, str) and (parameter.default or not place.clues.is_library):
        return choice(values, place)
    is_seen = parameter.default is not NO_DEFAULT and len(distinct([*values, parameter.default])) == len(values)
    if place.clues.is_library and is_seen:
        # Or else a function with many settings would hardly ever be called as it usually is.
        return replace(shape, strategy=f"(st.just({literal(parameter.default)}) | {shape.strategy})")
    return shape


def _names_in(expression: str) -> set[str]:
    return {node.id for node in ast.walk(parse(expression)) if isinstance(node, ast.Name)}


def usable_guards(parameters: Sequence[Parameter], clues: Clues) -> list[str]:
    """Those that `valid` can repeat, since they use only its parameters."""
    known = {parameter.name for parameter in parameters if parameter.variable == parameter.name} | _SAFE_BUILTINS
    guards = [guard for guard in clues.guards if _names_in(guard) <= known]
    return [f"({guard})" if " or " in guard or " if " in guard else guard for guard in guards]
