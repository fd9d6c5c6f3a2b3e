"""Line recorded calls up with a signature, as one value for each parameter that the inputs will cover."""

import inspect
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from typing import Any, NamedTuple

from authoring.generation.harvesting.modelling.recording import PYTHON_VALUES, snapshot
from authoring.generation.harvesting.modelling.trials import Namespace
from authoring.generation.harvesting.targets import Call
from authoring.generation.inference.clues import Clues
from authoring.generation.inference.domain import NO_DEFAULT, Parameter
from authoring.generation.inference.samples import samples
from authoring.values import to_json
from authoring.values.convention import Uncarriable
from authoring.values.instances import find_class

_Kind = inspect.Parameter
_SAMPLED_CALLS = 2


class Row(NamedTuple):
    values: list[Any]
    """One for each covered parameter, defaults filled in."""
    args: list[Any]
    """As a check would pass them, without defaults at the end."""
    call: Call | None
    """None if no test made it."""


@dataclass(frozen=True)
class Binding:
    parameters: list[Parameter]
    rows: list[Row]

    @property
    def keywords(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.parameters if each.is_keyword)

    @property
    def positional(self) -> int:
        return len(self.parameters) - len(self.keywords)

    @property
    def fewest(self) -> int | None:
        """How many arguments the shortest call has, if it leaves some to their defaults."""
        count = min(len(row.args) for row in self.rows)
        has_defaults = all(each.default is not NO_DEFAULT for each in self.parameters[count:])
        return count if has_defaults and count < len(self.parameters) else None


class Binder:
    def __init__(self, function: Callable[..., Any], clues: Clues, namespace: Namespace, *, skip: int = 0) -> None:
        """`skip` is 1 for a method, whose `self` is not an argument."""
        listed = list(inspect.signature(function).parameters.values())[skip:]
        self.signature = inspect.Signature(listed)
        has_variadic = any(each.kind is _Kind.VAR_POSITIONAL for each in listed)
        left_out = (_Kind.VAR_KEYWORD, _Kind.KEYWORD_ONLY) if has_variadic else (_Kind.VAR_KEYWORD,)
        self.parameters = [_parameter(each) for each in listed if each.kind not in left_out]
        self.required = [each.name for each in listed if each.default is each.empty and "VAR" not in each.kind.name]
        self.clues, self.namespace = clues, namespace

    def bind(
        self, calls: Sequence[Call], annotations: Mapping[str, str], elsewhere: Mapping[str, list[Any]] | None = None
    ) -> Binding:
        given: list[tuple[dict[str, Any], Call | None]] = [
            (named, call) for call in calls if (named := self._named(call)) is not None
        ]
        given = given or [(named, None) for named in self._sampled(annotations, elsewhere or {})]
        if given:
            given += [(named, None) for named in self._variations([named for named, _ in given], annotations)]
        # A default that can't be carried, such as a sentinel, can't be passed in order to reach a later parameter.
        options = [self._covering(count, given) for count in range(self._reach([named for named, _ in given]) + 1)]
        return max(reversed(options), key=lambda binding: len(binding.rows))

    def _named(self, call: Call) -> dict[str, Any] | None:
        classes = re.findall(r'"\$(?:class|enum|namedtuple|subclass) (\w+)"', to_json([call.args, call.keywords]))
        if all(find_class(name, self.namespace) for name in classes):
            with suppress(TypeError, ValueError):
                keywords = {key: PYTHON_VALUES.decode(each, self.namespace) for key, each in call.keywords.items()}
                return dict(self.signature.bind(*PYTHON_VALUES.decode(call.args, self.namespace), **keywords).arguments)
        return None

    def _sampled(self, annotations: Mapping[str, str], elsewhere: Mapping[str, list[Any]]) -> list[dict[str, Any]]:
        columns: dict[str, list[Any]] = {}
        for index, parameter in enumerate(
            each for each in self.parameters if each.name in self.required or each.is_variadic
        ):
            name = parameter.name
            values = elsewhere.get(name) or samples(annotations.get(name, ""), self.clues, self.namespace)
            columns[name] = (
                [values] * bool(values) if parameter.is_variadic else values[min(index, len(values) - 1) :] + values
            )
        if not all(columns.values()):
            return []
        count = max(
            [_SAMPLED_CALLS, *(len(columns[name]) for name in columns if "Literal" in annotations.get(name, ""))]
        )
        return [{name: values[index % len(values)] for name, values in columns.items()} for index in range(count)]

    def _variations(self, calls: list[dict[str, Any]], annotations: Mapping[str, str]) -> Iterator[dict[str, Any]]:
        """Calls that the signature vouches for: with defaults, a described option, floats, or more than nothing."""
        named = calls[0]
        hollow = [name for name in self.required if all(call[name] in (None, "", [], {}, ()) for call in calls)]
        found = {name: samples(annotations.get(name, ""), self.clues, self.namespace) for name in hollow}
        yield named | {name: values[0] for name, values in found.items() if values}
        optional = [each for each in self.parameters if each.name not in self.required and not each.is_variadic]
        if all(each.default is not None for each in optional if each.name in named):
            yield {name: value for name, value in named.items() if name not in [each.name for each in optional]}
        for each in optional:
            is_described = self.clues.say_of(each.name, "") and not self.clues.say_of(each.name, "internal")
            is_setting = is_described and type(each.default) in (bool, int, float, str)
            if each.name not in named and (is_setting or isinstance(each.default, Enum)):
                yield named | {each.name: each.default}
        for name, value in named.items():
            if annotations.get(name) == "float" and type(value) is int:
                yield named | {name: value + 0.5}
            elif re.fullmatch(r"\w+\[float\]", annotations.get(name, "")) and _is_list_of_integers(value):
                yield named | {name: [item + 0.5 for item in value]}

    def _reach(self, calls: Sequence[Mapping[str, Any]]) -> int:
        passed = {name for named in calls for name in named}
        return max((count for count, each in enumerate(self.parameters, 1) if each.name in passed), default=0)

    def _covering(self, count: int, given: Sequence[tuple[dict[str, Any], Call | None]]) -> Binding:
        covered, rows = self.parameters[:count], []
        for named, call in given:
            values = [
                list(named.get(each.name, ())) if each.is_variadic else named.get(each.name, each.default)
                for each in covered
            ]
            if named.keys() <= {each.name for each in covered} and all(value is not NO_DEFAULT for value in values):
                is_spread = bool(covered) and covered[-1].is_variadic
                rows.append(
                    Row(values, [*values[:-1], *values[-1]] if is_spread else values[: self._reach([named])], call)
                )
        return Binding(covered, rows)


def _is_list_of_integers(value: Any) -> bool:
    return type(value) is list and all(type(item) is int for item in value)


def _parameter(listed: inspect.Parameter) -> Parameter:
    default = NO_DEFAULT
    with suppress(Uncarriable):
        if listed.default is not listed.empty and "$class" not in to_json(snapshot(listed.default)):
            default = listed.default
    return Parameter(listed.name, default, listed.kind is _Kind.VAR_POSITIONAL, listed.kind is _Kind.KEYWORD_ONLY)
