"""A spec's examples, checked against the way in which the reference is called."""

import difflib
from collections.abc import Sequence
from typing import Any

from authoring.spec.mechanism import Example
from authoring.spec.schema import ExampleSpec
from authoring.spec.stages import Model
from authoring.spec.yaml_values import Document, Place
from authoring.values import brief, to_json
from authoring.values.wire import split_tag

_CLASS_ARGS = (
    '`args` for a class is the constructor\'s arguments and a list of calls, as in [[3], [["add", "a"], ["top"]]]'
)


class ExampleReader:
    def __init__(self, document: Document, model: Model) -> None:
        self.document, self.model = document, model
        self.longest = 0
        """The most arguments that an example has given the reference or its constructor."""

    def read(self, at: Place, specs: Sequence[ExampleSpec], shared: Sequence[Example] = ()) -> tuple[Example, ...]:
        """The shared examples, then those listed at a place."""
        examples = {to_json(each.args): each for each in shared}
        own = set()
        for index, spec in enumerate(specs):
            if self.model.class_name and self.document.has_python_values:
                spec.args = with_calls_as_lists(spec.args)
            place, key = (*at, "examples", index), to_json(spec.args)
            if key in own:
                self.document.report(f"this example repeats the arguments of line {examples[key].line}", place)
            own.add(key)
            has_expected = "expected" in spec.model_fields_set
            examples[key] = Example(spec.label, spec.args, spec.expected, has_expected, self.document.line_of(place))
            if mistake := self._class_mistake(spec) if self.model.class_name else self._count_mistake(spec.args, spec):
                self.document.report(mistake, (*place, "args"))
        return tuple(examples.values())

    def _count_mistake(self, args: list[Any], spec: ExampleSpec) -> str | None:
        if spec.expected == "raised TypeError":
            return None
        self.longest = max(self.longest, len(args))
        if self.model.parameters.take(len(args)):
            return None
        if self.model.class_name:
            return f"`args` gives the constructor {len(args)} arguments, but it takes ({self.model.parameters})"
        return f"`args` is a list of {len(args)}, but the reference takes ({self.model.parameters})"

    def _class_mistake(self, spec: ExampleSpec) -> str | None:
        if len(spec.args) != 2 or not (isinstance(spec.args[0], list | None) and isinstance(spec.args[1], list)):
            return _CLASS_ARGS
        given, calls = spec.args
        for call in calls:
            if not (isinstance(call, list) and call and isinstance(call[0], str)):
                return f"a call is a list of a method's name and its arguments, not {brief(call, 60)}; {_CLASS_ARGS}"
            name, known = call[0].lstrip("=."), self.model.method_names()
            if known is not None and name not in known and not name.startswith("__"):
                nearest = difflib.get_close_matches(name, known, 1)
                hint = f"; did you mean `{nearest[0]}`?" if nearest else ""
                return f"`{self.model.class_name}` has no method `{name}`{hint}"
        return None if given is None else self._count_mistake(given, spec)


def with_calls_as_lists(args: list[Any]) -> list[Any]:
    """In Python, one would as soon write `((3,), [("add", "a")])`."""

    def as_list(wire: Any) -> Any:
        tag, _, body = split_tag(wire)
        return body if tag == "tuple" else wire

    match [*map(as_list, args)]:
        case [given, [*calls]]:
            return [given, [*map(as_list, calls)]]
    return args
