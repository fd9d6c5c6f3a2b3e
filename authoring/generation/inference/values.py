"""The shape of any values, by their types."""

import collections
import datetime
import enum
import math
import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from types import BuiltinFunctionType
from typing import Any

from authoring.generation.inference import scalars
from authoring.generation.inference.instances import instances
from authoring.generation.inference.literals import type_name
from authoring.generation.inference.mappings import dicts
from authoring.generation.inference.sequences import grids, sequences, sets
from authoring.generation.inference.shape import Place, Shape, choice, converted, either, type_test
from authoring.generation.inference.texts import texts
from authoring.values.instances import has_only_attributes
from authoring.values.wire import is_builtin, split_tag, to_wire


def shape_of(values: Sequence[Any], place: Place) -> Shape:
    by_kind: dict[type, list[Any]] = {}
    for value in values:
        by_kind.setdefault(BuiltinFunctionType if is_builtin(value) else type(value), []).append(value)
    if int in by_kind and float in by_kind:  # they share one range
        whole = [int(value) for value in by_kind[float] if abs(value) < 2**53]
        by_kind[float] += [float(value) for value in by_kind[int] if abs(value) < 2**53]
        by_kind[int] += whole
    if len(by_kind) == 1:
        return _of_one_kind(values, place)
    shapes = {kind: _of_one_kind(group, place) for kind, group in by_kind.items()}
    return either(
        [replace(each, conditions=(type_test(kind, place), *each.conditions)) for kind, each in shapes.items()]
    )


def _of_one_kind(values: Sequence[Any], place: Place) -> Shape:
    match first := values[0]:
        case _ if type(first).__module__ == "numpy":
            return _of_numpy(values, place)
        case _ if is_builtin(first) or _is_subclass(first):
            return choice(values, place)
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
            return texts(values, place)
        case bytes() | bytearray():
            return scalars.binaries(values, place)
        case Decimal() | Fraction():
            return scalars.exact_numbers(values, place)
        case datetime.date() | datetime.time() | datetime.timedelta():
            return scalars.moments(values, place)
        case list() | tuple() | collections.deque():
            return sequences(values, place)
        case set() | frozenset():
            return sets(values, place)
        case dict() if not isinstance(first, collections.defaultdict):
            return converted(dicts(values, place), type(first), dict)
    return instances(values, place) if has_only_attributes(type(first)) else choice(values, place)


def _of_numpy(values: Sequence[Any], place: Place) -> Shape:
    by_layout: dict[tuple[str, int], list[Any]] = {}
    for value in values:
        by_layout.setdefault((value.dtype.name, value.ndim), []).append(value)
    if len(by_layout) == 1:
        return _of_one_layout(values, place)
    shapes = {layout: _of_one_layout(group, place) for layout, group in by_layout.items()}
    test = f"({place.expression}.dtype.name, {place.expression}.ndim) == "
    return either([replace(each, conditions=(f"{test}{layout}", *each.conditions)) for layout, each in shapes.items()])


def _of_one_layout(values: Sequence[Any], place: Place) -> Shape:
    """Scalars, rows and matrices of the usual types are drawn as Python's own. Others are used as they were seen."""
    first, dtype = values[0], values[0].dtype.name
    if first.ndim > 2 or dtype not in ("int64", "float64", "bool") or not any(each.size for each in values):
        return choice(values, place)
    inner = (grids if first.ndim == 2 else shape_of)([each.tolist() for each in values], place.derived("{}.tolist()"))
    is_array = type(first).__name__ == "ndarray"
    maker = f"lambda items: np.array(items, dtype={dtype!r})" if is_array else type_name(type(first))
    words = re.sub("^a (list|grid)", "a numpy array", inner.words)
    return Shape(f"({inner.strategy}).map({maker})", inner.conditions, words)


def _is_subclass(value: Any) -> bool:
    """Of a built-in type, by the source. What else it holds can't be drawn."""
    return split_tag(to_wire(value))[0] == "subclass"


def _floats(values: Sequence[float], place: Place) -> Shape:
    finite = [value for value in values if math.isfinite(value)]
    if len(finite) == len(values):
        return scalars.floats(values, place)
    special = [value for value in values if not math.isfinite(value)]
    odd = replace(choice(special, place), conditions=(f"str({place.expression}) in {sorted(set(map(str, special)))}",))
    return either([odd, scalars.floats(finite, place)]) if finite else odd
