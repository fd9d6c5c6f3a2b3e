"""Call a function or drive a class, and say what came of it.

`rules` is a `Convention`, or a script's copy of the part of one that `Rules` names.
"""

import builtins
import operator
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

from authoring.runtime import OutOfSteps, is_reserved
from authoring.values.accepting import decision
from authoring.values.wire import Uncarriable

OnRaise = Callable[[BaseException], object] | None
OTHER_KEYWORDS = "**"  # in `keywords`, it stands for a dictionary of any further ones
BUILTIN_OPERATIONS = ("len", "iter", "reversed", "next", "str", "repr", "bool", "int", "float", "round", "divmod")


class Rules(Protocol):
    @property
    def observe(self) -> Sequence[str]: ...
    @property
    def positional(self) -> int: ...
    @property
    def keywords(self) -> Sequence[str]: ...
    @property
    def method_keywords(self) -> Sequence[tuple[str, int, Sequence[str]]]: ...
    def encode(self, value: Any) -> Any: ...
    def decode(self, wire: Any, namespace: Mapping[str, Any]) -> Any: ...
    def equal(self, actual: Any, expected: Any) -> bool: ...


def is_no_value(result: Any, rules: Rules) -> bool:
    """Whether a result is one of the reserved texts, such as `raised ValueError`."""
    has_message = "messages" in rules.observe and isinstance(result, str)
    return is_reserved(result.partition(": ")[0] if has_message else result)


def as_returned(value: Any, rules: Rules) -> Any:
    wire = rules.encode(value)
    return "returned the text " + wire if is_no_value(wire, rules) else wire


def as_raised(error: BaseException, rules: Rules, on_raise: OnRaise) -> str:
    if on_raise:
        on_raise(error)
    if isinstance(error, Uncarriable):
        return "returned non-JSON"
    try:
        message = str(error).encode(errors="backslashreplace").decode() if "messages" in rules.observe else ""
    except Exception:
        message = ""
    return "raised " + type(error).__name__ + (message and ": " + message)


def called(function: Callable[..., Any], values: Sequence[Any], rules: Rules, method: str = "") -> Any:
    for name, count, keywords in (("", rules.positional, rules.keywords), *rules.method_keywords):
        if name == method and keywords and len(values) <= count + len(keywords):
            named = dict(zip(keywords, values[count:]))
            others = named.pop(OTHER_KEYWORDS, {})
            return function(*values[:count], **named, **others)
    return function(*values)


def used(target: Any, name: str, values: Sequence[Any], rules: Rules) -> Any:
    """Read or set `.name`, or call a method. Where the class leaves an operator to Python, Python's answer counts."""
    if name.startswith("."):
        return setattr(target, name[1:], *values) if values else getattr(target, name[1:])
    if not name.startswith("__") or name == "__call__":
        return called(getattr(target, name), values, rules, name)
    value = getattr(target, name)(*values) if hasattr(target, name) else NotImplemented
    if value is not NotImplemented:
        return value
    if name[2:-2] in BUILTIN_OPERATIONS:
        return getattr(builtins, name[2:-2])(target, *values)
    if name in vars(operator):
        return vars(operator)[name](target, *values)
    return getattr(operator, name.replace("__r", "__", 1))(*values, target)


def call_methods(cls: Callable[..., Any], arguments: Any, calls: Any, rules: Rules, on_raise: OnRaise = None) -> Any:
    """Each result is written at once, as a later call may change it. That of `=name` takes the instance's place."""
    target = cls if arguments is None else called(cls, arguments, rules)
    results: list[Any] = []
    for method, *values in calls:
        try:
            value = used(target, method.removeprefix("="), values, rules)
            if method.startswith("="):
                target = value
                results.append(None)
            elif value is target and not hasattr(value, "__next__"):
                results.append("returned self")  # a right repair may keep other attributes
            else:
                results.append(as_returned(value, rules))
        except Exception as error:
            results.append(as_raised(error, rules, on_raise))
    return results


def split_result(outcome: Any, rules: Rules) -> tuple[Any, Any]:
    """What a call returned or raised, and its arguments if it changed them, else None."""
    if "arguments" in rules.observe and isinstance(outcome, dict) and list(outcome) == ["$changed"]:
        parts = outcome["$changed"]
        if isinstance(parts, dict) and sorted(parts) == ["arguments", "result"]:
            return parts["result"], parts["arguments"]
    return outcome, None


def with_arguments(result: Any, arguments: Any) -> Any:
    return result if arguments is None else {"$changed": {"result": result, "arguments": arguments}}


def outcome_of(
    run: Callable[[list[Any]], Any], args: Any, namespace: Mapping[str, Any], rules: Rules, on_raise: OnRaise = None
) -> Any:
    """`run` takes the arguments' values, and gives a result's wire form."""
    try:
        values = rules.decode(args, namespace)
        if "arguments" not in rules.observe:
            return run(values)
        before = rules.encode(values)
        try:
            result = run(values)
        except Exception as error:
            result = as_raised(error, rules, on_raise)
        after = rules.encode(values)
        looks_changed = split_result(result, rules)[1] is not None
        return with_arguments(result, after if looks_changed or not rules.equal(after, before) else None)
    except BaseException as error:
        return as_raised(error, rules, on_raise)


def within_steps(
    steps: int, namespace: Mapping[str, Any], call: Callable[[], Any], last_line: int = sys.maxsize
) -> Any:
    """Counts the lines of the code whose globals are `namespace`, and that is defined before `last_line`."""

    def count(frame: Any, event: str, arg: Any) -> Any:
        nonlocal steps
        steps -= 1
        if steps < 0:
            raise OutOfSteps
        return count

    def enter(frame: Any, event: str, arg: Any) -> Any:
        is_own = frame.f_globals.get("__program__", frame.f_globals) is namespace  # a package's modules have one
        return count if is_own and frame.f_code.co_firstlineno < last_line else None

    sys.settrace(enter)
    try:
        result = call()
    except OutOfSteps:
        result = None
    finally:
        sys.settrace(None)
    return "did not return" if steps < 0 else result


def is_accepted(
    accept: Callable[..., Any], args: Any, actual: Any, expected: Any, namespace: Mapping[str, Any], rules: Rules
) -> bool:
    """`accept` judges returned values. Exceptions and changed arguments must be equal."""
    (actual, after), (expected, expected_after) = split_result(actual, rules), split_result(expected, rules)
    if not rules.equal(after, expected_after):
        return False
    if is_no_value(actual, rules) or is_no_value(expected, rules):
        return rules.equal(actual, expected)
    return decision(accept, lambda wire: rules.decode(wire, namespace), args, actual, expected)
