"""How a mechanism's stages are called, and their results carried and compared."""

import builtins
import json
import keyword
import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any, Literal

from authoring.values import calls, leaves, shortened, to_json
from authoring.values.calls import OTHER_KEYWORDS, OnRaise
from authoring.values.equality import json_equal, wire_equal
from authoring.values.showing import as_python, literal, operation
from authoring.values.wire import MALFORMED, Uncarriable, from_plain_json, from_wire, to_plain_json, to_wire

__all__ = ["OBSERVABLE", "Convention", "Uncarriable"]

OBSERVABLE = ("arguments", "messages", "order")
Namespace = Mapping[str, Any]


@dataclass(frozen=True)
class Convention:
    """Arguments and results are wire forms. A `namespace` is a stage's globals, where its classes are."""

    values: Literal["json", "python"] = "json"
    observe: tuple[str, ...] = ()
    tolerance: float | None = None
    keywords: tuple[str, ...] = ()
    """The arguments after the first `positional` are passed by these names. For a class, the constructor's are."""
    class_name: str | None = None
    """The reference is this class, and a check's arguments are `[constructor's arguments, calls]`."""
    positional: int = 0
    method_keywords: tuple[tuple[str, int, tuple[str, ...]], ...] = ()
    """The name, `positional` and `keywords` of each method that takes arguments by name."""
    rounding: bool = False
    """An expected float may be missed by rounding. It is the default where an author sets no `tolerance`."""

    @property
    def is_plain(self) -> bool:
        return self == Convention()

    @property
    def has_short_script(self) -> bool:
        """Whether runtime.py alone can call and compare."""
        return replace(self, rounding=False).is_plain

    @cached_property
    def comparison(self) -> dict[str, Any]:
        """The options of `json_equal` and `wire_equal`."""
        return {"tolerance": "rounding" if self.rounding else self.tolerance, "ordered": "order" in self.observe}

    def needed_for(self, results: Iterable[Any]) -> "Convention":
        """The simplest convention that judges alike where these are the expected results."""
        if self.rounding and any(type(value) is float for _, value in leaves(list(results))):
            return self
        return replace(self, rounding=False)

    @property
    def entry(self) -> str:
        """The name that a stage or a candidate must define."""
        return self.class_name or "solve"

    def encode(self, value: Any) -> Any:
        """Raises `Uncarriable`, whose text names the value."""
        return to_wire(value) if self.values == "python" else to_plain_json(value)

    def decode(self, wire: Any, namespace: Namespace) -> Any:
        """Raises `ValueError` for what is no wire form."""
        return from_wire(wire, namespace) if self.values == "python" else from_plain_json(wire, namespace)

    def outcome(self, function: Callable[..., Any], args: Any, namespace: Namespace, on_raise: OnRaise = None) -> Any:
        """One call, or a class's sequence of them. `on_raise` sees each exception that becomes a result."""

        def run(values: list[Any]) -> Any:
            if self.class_name:
                return calls.call_methods(function, values[0], values[1], self, on_raise)
            return calls.as_returned(calls.called(function, values, self), self)

        return calls.outcome_of(run, args, namespace, self, on_raise)

    def equal(self, actual: Any, expected: Any) -> bool:
        return (wire_equal if self.values == "python" else json_equal)(actual, expected, **self.comparison)

    def accepted(self, accept: Callable[..., Any], args: Any, actual: Any, expected: Any, namespace: Namespace) -> bool:
        """Lets `accept`'s exception through, unless a result of the wrong type or shape is all that caused it."""
        return calls.is_accepted(accept, args, actual, expected, namespace, self)

    def split(self, outcome: Any) -> tuple[Any, Any]:
        """What was returned or raised, and the arguments if they were changed, else None."""
        return calls.split_result(outcome, self)

    def is_reserved(self, outcome: Any) -> bool:
        """Whether the call as a whole gave no value: it raised, did not return, or its value cannot be carried."""
        return calls.is_no_value(self.split(outcome)[0], self)

    def unobserved(self, outcome: Any) -> Any:
        """An outcome as it would be without `observe`."""

        def without_message(result: Any) -> Any:
            has_message = calls.is_no_value(result, self) and result.startswith("raised ")
            return result.partition(": ")[0] if has_message else result

        result = self.split(outcome)[0]
        is_sequence = self.class_name and isinstance(result, list)
        return list(map(without_message, result)) if is_sequence else without_message(result)

    def meets(self, outcome: Any, stated: Any) -> bool:
        """Whether an outcome is what an example states, which may leave out messages and changed arguments."""
        return any(self.equal(each, stated) for each in (outcome, self.split(outcome)[0], self.unobserved(outcome)))

    def show(self, wire: Any) -> str:
        """A value or an outcome, as Python, or as JSON if that is all that the values are."""
        result, after = self.split(wire)
        text = self._python(result) if self.values == "python" else to_json(result)
        if after is None:
            return text
        return f"{text}, leaving the arguments as {self.show(after)}"

    def brief(self, wire: Any, width: int = 200) -> str:
        return shortened(self.show(wire), width)

    def brief_input(self, args: Sequence[Any], width: int = 200) -> str:
        """One line: the list of arguments or, for a class, the calls."""
        return shortened(self.show_call(args).replace("\n", "; ") if self.class_name else self.show(args), width)

    def show_call(self, args: Sequence[Any]) -> str:
        """`solve(1, key=2)`. For a class, a line that makes any instance, and then a line for each call."""
        if not self.class_name:
            return f"solve({self._arguments(args)})"
        variable = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", self.class_name).lower()
        if variable == self.class_name or not _is_free_name(variable):
            variable = f"my_{variable}"
        lines, target = [], self.class_name
        if args[0] is not None:
            lines, target = [f"{variable} = {target}({self._arguments(args[0])})"], variable
        for method, *values in args[1]:
            name = method.removeprefix("=")
            text = operation(target, name, [*map(self._python, values)])
            text = text or f"{target}.{name}({self._arguments(values, name)})"
            if name != method:
                text, target = f"{variable} = {text}", variable
            lines.append(text)
        return "\n".join(lines)

    def _arguments(self, args: Sequence[Any], method: str = "") -> str:
        def spelled(*positional: str, **named: str) -> str:
            by_name = (name + text if name == "**" else f"{name}={text}" for name, text in named.items())
            return ", ".join([*positional, *by_name])

        texts: list[Any] = list(map(self._python, args))
        if not method and OTHER_KEYWORDS in self.keywords and len(args) == self.positional + len(self.keywords):
            are_names = type(args[-1]) is dict and all(each.isidentifier() for each in args[-1])
            texts[-1] = {key: self._python(each) for key, each in args[-1].items()} if are_names else {"**": texts[-1]}
        return str(calls.called(spelled, texts, self, method))

    def _python(self, wire: Any) -> str:
        if self.values == "json":
            return literal(wire)
        try:
            return as_python(wire)
        except MALFORMED:
            return json.dumps(wire)

    def to_json(self) -> dict[str, Any]:
        return {key: value for key, value in to_plain_json(asdict(self)).items() if key != "rounding" or value}

    @classmethod
    def from_json(cls, stored: Any) -> "Convention":
        """Raises `ValueError` for anything that `to_json` would not write."""
        match to_plain_json(asdict(cls())) | stored if isinstance(stored, dict) else None:
            case {
                "values": "json" | "python" as values,
                "observe": [*observe],
                "tolerance": None | int() | float() as tolerance,
                "keywords": [*keywords],
                "class_name": None | str() as class_name,
                "positional": int() as positional,
                "method_keywords": [*methods],
                "rounding": bool() as rounding,
                **unknown,
            } if (
                not unknown
                and all(each in OBSERVABLE for each in observe)
                and all(map(_names_parameters, [["", positional, keywords], *methods]))
                and 0 <= (tolerance or 0) < math.inf
                and (class_name is None or class_name.isidentifier())
            ):
                by_method = tuple((name, count, tuple(names)) for name, count, names in methods)
                return cls(
                    values, tuple(observe), tolerance, tuple(keywords), class_name, positional, by_method, rounding
                )
        raise ValueError("is not a convention that this fm-author knows")

    @classmethod
    def of(cls, record: Mapping[str, Any]) -> "Convention":
        """That of a record in either edition, or of a harness."""
        return cls.from_json(record["convention"]) if "convention" in record else cls()


def _names_parameters(stored: Any) -> bool:
    match stored:
        case [str(), int(), [*keywords]]:
            return all(isinstance(each, str) and (each.isidentifier() or each == OTHER_KEYWORDS) for each in keywords)
    return False


def _is_free_name(name: str) -> bool:
    return not keyword.iskeyword(name) and not hasattr(builtins, name)
