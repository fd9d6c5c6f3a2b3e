"""Line recorded calls up with a signature, as one value for each parameter that the inputs will cover."""

import inspect
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum
from itertools import takewhile
from typing import Any, NamedTuple

from authoring.generation.harvesting.evidence import Call
from authoring.generation.harvesting.modelling.recording import PYTHON_VALUES, snapshot
from authoring.generation.harvesting.modelling.reference import Reference
from authoring.generation.inference.clues import Clues
from authoring.generation.inference.domain import NO_DEFAULT, Parameter
from authoring.generation.inference.samples import samples
from authoring.generation.inference.variations import syntax_samples
from authoring.values import to_json
from authoring.values.convention import Uncarriable

_Kind = inspect.Parameter
_SAMPLED_CALLS, _MOST_SAMPLED_CALLS = 2, 8
_CLASS_TAG = re.compile(r'"\$(?:class|enum|namedtuple|subclass) (\w+)"')
NO_PLACE = "arguments that a check has no place for"
_HOLLOW = ("null", '""', "[]", "{}", '{"$tuple":[]}')


def classes_in(wire: Any) -> list[str]:
    return _CLASS_TAG.findall(to_json(wire))


class Row(NamedTuple):
    values: list[Any]
    """One for each covered parameter, defaults filled in."""
    args: list[Any]
    """As a check would pass them, without defaults at the end."""
    call: Call | None = None
    """None if no test made it."""


@dataclass(frozen=True)
class Binding:
    parameters: list[Parameter]
    rows: list[Row]
    typed: Mapping[str, list[Any]]
    """For each parameter, values of the type that it is said to have."""
    obstacle: str = ""
    """What kept some calls from becoming rows."""
    outside: Sequence[Row] = ()
    """Tests' calls with other parameters than those covered. They can't be drawn, but a check can make them."""
    positional: int = 0
    keywords: tuple[str, ...] = ()
    sentinels: Sequence[Parameter] = ()
    """Those of them, and the next, whose defaults only say that no value was given."""
    annotations: Mapping[str, str] = field(default_factory=dict)

    @property
    def fewest(self) -> int | None:
        """How many arguments the shortest call has, if it leaves some to their defaults."""
        count = min(len(row.args) for row in self.rows)
        has_defaults = all(each.default is not NO_DEFAULT for each in self.parameters[count:])
        return count if has_defaults and count < len(self.parameters) else None

    def varied(self, row: Row, index: int, value: Any) -> Row:
        values = [*row.values[:index], value, *row.values[index + 1 :]]
        if self.parameters[-1].is_variadic:
            return Row(values, [*values[:-1], *values[-1]])
        return Row(values, values[: max(len(row.args), index + 1)])


class Binder:
    def __init__(self, function: Callable[..., Any], clues: Clues, reference: Reference, *, skip: int = 0) -> None:
        """`skip` is 1 for a method, whose `self` is not an argument. Raises `ValueError` if there is no signature."""
        listed = list(inspect.signature(function).parameters.values())[skip:]
        self.signature = inspect.Signature(listed)
        has_variadic = any(each.kind is _Kind.VAR_POSITIONAL for each in listed)
        left_out = (_Kind.VAR_KEYWORD, _Kind.KEYWORD_ONLY) if has_variadic else (_Kind.VAR_KEYWORD,)
        self.clues, self.reference, self._obstacle = clues, reference, ""
        self.parameters = [self._parameter(each) for each in listed if each.kind not in left_out]
        has_place = not has_variadic and not reference.target.is_class
        self._mapping = next((each.name for each in listed if each.kind is _Kind.VAR_KEYWORD and has_place), "")
        self.required = [each.name for each in listed if each.default is each.empty and "VAR" not in each.kind.name]

    def _parameter(self, listed: inspect.Parameter) -> Parameter:
        """An instance as a default is mostly a sentinel, which no copy can stand for."""
        is_carried = listed.default is not listed.empty and self._can_carry(listed.default)
        default = listed.default if is_carried and "$class" not in to_json(snapshot(listed.default)) else NO_DEFAULT
        return Parameter(listed.name, default, listed.kind is _Kind.VAR_POSITIONAL, listed.kind is _Kind.KEYWORD_ONLY)

    def _can_carry(self, value: Any) -> bool:
        with suppress(Uncarriable):
            is_known = all(name in self.reference.namespace for name in classes_in(snapshot(value)))
            return is_known and not isinstance(value, Exception)
        return False

    def bind(
        self, calls: Sequence[Call], annotations: Mapping[str, str], elsewhere: Mapping[str, list[Any]] | None = None
    ) -> Binding:
        """`elsewhere` has values that parameters of the same names were given."""
        typed = {each.name: self._samples(annotations.get(each.name, "")) for each in self.parameters}
        given: list[tuple[dict[str, Any], Call | None]] = [
            (named, call) for call in calls if (named := self._named(call)) is not None
        ]
        if any(self._mapping in named for named, _ in given):
            self.parameters.append(Parameter(self._mapping, {}, is_mapping=True))
            typed[self._mapping] = []
        if not any(call and call.is_direct and not call.has_raised for _, call in given) and not self._obstacle:
            given += [(named, None) for named in self._sampled(typed, elsewhere or {})]
        if given:
            returning = [named for named, call in given if not (call and call.has_raised)] or [given[0][0]]
            given += [(named, None) for named in self._variations(returning, annotations, typed)]
        # A default that can't be carried, such as a sentinel, can't be passed in order to reach a later parameter.
        reach = len(self.parameters) if self.clues.is_library else self._reach([named for named, _ in given])
        options = [self._covering(count, given) for count in range(reach + 1)]
        parameters, rows = max(reversed(options), key=lambda option: len(option[1]))
        while len(parameters) > self._reach([named for named, _ in given]) and self._is_private(parameters[-1]):
            parameters, rows = options[len(parameters) - 1]
        covered = {id(row.call) for row in rows}
        left = [(named, call) for named, call in given if call and call.is_direct and id(call) not in covered]
        outside = [row for each in left for row in self._covering(self._reach([each[0]]), [each])[1]]
        longest = self.parameters if outside else parameters
        keywords = tuple(each.passed_as.rstrip("=") for each in longest if each.is_keyword or each.is_mapping)
        later = takewhile(self._has_a_sentinel, self.parameters[len(parameters) :])
        sentinels = [*filter(self._has_a_sentinel, parameters), *later]
        obstacle = self._obstacle or (NO_PLACE if len(outside) < len(left) else "")
        positional = len(longest) - len(keywords)
        return Binding(parameters, rows, typed, obstacle, outside, positional, keywords, sentinels, annotations)

    def _has_a_sentinel(self, parameter: Parameter) -> bool:
        default = self.signature.parameters[parameter.name].default
        return parameter.default is NO_DEFAULT and default is not _Kind.empty and not callable(default)

    def _is_private(self, parameter: Parameter) -> bool:
        return parameter.name.startswith("_") or self.clues.say_of(parameter.name, "internal|deprecated")

    def _samples(self, annotation: str) -> list[Any]:
        found = self.reference.patiently(lambda: samples(annotation, self.clues, self.reference.names))
        if not found and annotation == "str" and self.clues.is_library:
            return syntax_samples(self.clues)
        return list(filter(self._can_carry, found))

    def _named(self, call: Call) -> dict[str, Any] | None:
        namespace = self.reference.namespace
        if foreign := [name for name in classes_in([call.args, call.keywords]) if name not in namespace]:
            if call.is_direct:
                self._obstacle = f"an instance of `{foreign[0]}`, which its package does not define"
            return None
        with suppress(TypeError, ValueError):
            keywords = {key: PYTHON_VALUES.decode(each, namespace) for key, each in call.keywords.items()}
            return dict(self.signature.bind(*PYTHON_VALUES.decode(call.args, namespace), **keywords).arguments)
        return None

    def _sampled(self, typed: Mapping[str, list[Any]], elsewhere: Mapping[str, list[Any]]) -> list[dict[str, Any]]:
        columns: dict[str, list[Any]] = {}
        needed = (each for each in self.parameters if each.name in self.required or each.is_variadic)
        for index, parameter in enumerate(needed):
            values = elsewhere.get(parameter.name) or typed[parameter.name]
            if parameter.is_variadic and (values or not self.required):
                columns[parameter.name] = [values] if values else []
            elif not parameter.is_variadic:
                columns[parameter.name] = values[min(index, len(values) - 1) :] + values
        if not all(columns.values()):
            return []
        kinds = (len({type(each) for each in values}) for values in columns.values())
        options = (len(values) for name, values in typed.items() if name in columns and len(values) > 4)
        count = min(max(_SAMPLED_CALLS, *kinds, *options, 0), _MOST_SAMPLED_CALLS)
        return [{name: values[index % len(values)] for name, values in columns.items()} for index in range(count)]

    def _variations(
        self, calls: list[dict[str, Any]], annotations: Mapping[str, str], typed: Mapping[str, list[Any]]
    ) -> Iterator[dict[str, Any]]:
        """Calls that the signature vouches for: with defaults, a described option, floats, or more than nothing."""
        named = calls[0]
        hollow = [name for name in self.required if all(to_json(snapshot(call[name])) in _HOLLOW for call in calls)]
        yield named | {name: typed[name][0] for name in hollow if typed.get(name)}
        optional = [each for each in self.parameters if each.name not in self.required and not each.is_variadic]
        if all(each.default is not None for each in optional if each.name in named):
            yield {name: value for name, value in named.items() if name not in [each.name for each in optional]}
        for each in optional:
            is_described = self.clues.say_of(each.name, "") and not self._is_private(each)
            is_setting = is_described and type(each.default) in (bool, int, float, str)
            if each.name not in named and (is_setting or isinstance(each.default, Enum)):
                yield named | {each.name: each.default}
        for name, value in named.items():
            if annotations.get(name) == "float" and type(value) is int and abs(value) < 2**50:
                yield named | {name: value + 0.5}
            elif re.fullmatch(r"\w+\[float\]", annotations.get(name, "")) and _is_list_of_integers(value):
                yield named | {name: [item + 0.5 for item in value]}

    def _reach(self, calls: Sequence[Mapping[str, Any]]) -> int:
        passed = {name for named in calls for name in named}
        return max((count for count, each in enumerate(self.parameters, 1) if each.name in passed), default=0)

    def _covering(
        self, count: int, given: Sequence[tuple[dict[str, Any], Call | None]]
    ) -> tuple[list[Parameter], list[Row]]:
        covered, rows = self.parameters[:count], []
        for named, call in given:
            values = [
                list(named.get(each.name, ())) if each.is_variadic else named.get(each.name, each.default)
                for each in covered
            ]
            if named.keys() <= {each.name for each in covered} and all(value is not NO_DEFAULT for value in values):
                is_spread = bool(covered) and covered[-1].is_variadic and bool(values[-1])
                args = [*values[:-1], *values[-1]] if is_spread else values[: self._reach([named])]
                rows.append(Row(values, args, call))
        return covered, rows


def _is_list_of_integers(value: Any) -> bool:
    return type(value) is list and all(type(item) is int and abs(item) < 2**50 for item in value)
