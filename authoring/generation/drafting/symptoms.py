"""Say what a user would see when a stage goes wrong."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from authoring.generation.drafting.proposals import Evidence
from authoring.source.diffs import extent
from authoring.values import shortened
from authoring.values.convention import Convention
from authoring.values.showing import as_python
from authoring.values.wire import split_tag

_VALUE_WIDTH, _CALL_WIDTH, _CONTEXT = 120, 240, 30
_WRONG = "gives a wrong result"


class _Call(NamedTuple):
    """The call that goes wrong, and for a class those that lead up to it."""

    earlier: list[str]
    text: str
    actual: Any
    expected: Any
    method: str = ""


def quoted(code: str, width: int = _VALUE_WIDTH) -> str:
    text = shortened(code, width)
    return f"`` {text} ``" if "`" in text else f"`{text}`"


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


class Symptoms:
    def __init__(self, convention: Convention, entry: str = "solve") -> None:
        self.convention, self._entry = convention, entry

    def abstract(self, failures: Sequence[Evidence]) -> str:
        """The first failure is the one to report."""
        return f"{self._summary(failures)} For example, {self.example(failures[0])}."

    def _summary(self, failures: Sequence[Evidence]) -> str:
        """The most exact words that are true of all the failures, or else the widest for the reported one."""
        calls = list(map(self._call, failures))
        kinds = [self._kinds(call.actual, call.expected) or [_WRONG] for call in calls]
        kind = next((each for each in kinds[0] if all(each in others for others in kinds)), kinds[0][-1])
        if not self.convention.class_name:
            return f"For some inputs, the function {kind}."
        methods = {call.method for call in calls}
        is_one = len(methods) == 1 and not calls[0].method.startswith("__") and calls[0].method
        subject = quoted(calls[0].method if is_one else self.convention.class_name)
        return f"In some cases, {subject} {kind}."

    def example(self, evidence: Evidence, adverb: str = "") -> str:
        """A clause such as "`solve(2)` still returns 3 instead of 4"."""
        earlier, text, actual, expected, _ = self._call(evidence)
        lead = f"after {quoted('; '.join(earlier), 2 * _CALL_WIDTH)}, " if earlier else ""
        return f"{lead}{quoted(text, _CALL_WIDTH)} {adverb and adverb + ' '}{self._contrast(actual, expected)}"

    def _call(self, evidence: Evidence) -> _Call:
        args, actual, expected = evidence
        lines = self.convention.show_call(args).split("\n")
        if not self.convention.class_name:
            return _Call([], self._entry + lines[0].removeprefix("solve"), actual, expected)
        results = [self.convention.split(each)[0] for each in (actual, expected)]
        if all(isinstance(each, list) for each in results):
            first = len(lines) - len(args[1])  # after the line that makes the instance, if there is one
            for index, ((method, *_), result, wanted) in enumerate(zip(args[1], *results), first):
                if not self.convention.equal(result, wanted):
                    return _Call(lines[:index], lines[index], result, wanted, method.removeprefix("="))
        elif args[0] is not None and any(map(self._exception, results)):  # the instance could not be made
            result, wanted = (None if isinstance(each, list) else each for each in results)
            return _Call([], lines[0].partition(" = ")[2], result, wanted)
        return _Call([], "; ".join(lines), actual, expected)

    def _contrast(self, actual: Any, expected: Any) -> str:
        (result, after), (wanted, wanted_after) = map(self.convention.split, (actual, expected))
        if self.convention.equal(result, wanted):
            if after is None:
                return f"leaves its arguments unchanged instead of as {self._shown(wanted_after)}"
            right = "unchanged" if wanted_after is None else self._shown(wanted_after)
            return f"leaves its arguments as {self._shown(after)} instead of {right}"
        if result == "did not return":
            return "never returns"
        raised, wanted_raised = self._exception(result), self._exception(wanted)
        if not (raised or wanted_raised):
            return "returns {} instead of {}".format(*self._shown_apart(result, wanted))
        if self.convention.class_name and None in (result, wanted):  # such as an assignment, which returns nothing
            return (
                f"raises {raised}, though it should succeed"
                if raised
                else f"succeeds, though it should raise {wanted_raised}"
            )
        does = f"raises {raised}" if raised else f"returns {self._shown(result)}"
        if raised and wanted_raised:
            return f"{does} instead of {wanted_raised}"
        return (
            f"{does} instead of {f'raising {wanted_raised}' if wanted_raised else f'returning {self._shown(wanted)}'}"
        )

    def _exception(self, result: Any) -> str:
        is_raised = self.convention.is_reserved(result) and result.startswith("raised ")
        return quoted(result.removeprefix("raised ")) if is_raised else ""

    def _shown(self, wire: Any) -> str:
        return "a value of the wrong type" if wire == "returned non-JSON" else quoted(self._code(wire))

    def _code(self, wire: Any) -> str:
        return as_python(wire) if self.convention.values == "python" else repr(wire)

    def _shown_apart(self, one: Any, other: Any) -> tuple[str, str]:
        """Long values lose their start, where that would hide the difference."""
        first, second = self._code(one), self._code(other)
        start = extent(first, second).start
        if start < _VALUE_WIDTH - _CONTEXT or max(len(first), len(second)) <= _VALUE_WIDTH:
            return self._shown(one), self._shown(other)
        return quoted(f"...{first[start - _CONTEXT :]}"), quoted(f"...{second[start - _CONTEXT :]}")

    def _kinds(self, actual: Any, expected: Any) -> list[str]:
        """What is wrong with one result, from the most exact words for it."""
        result, wanted = (self.convention.split(each)[0] for each in (actual, expected))
        if self.convention.equal(result, wanted):
            return ["leaves its arguments in the wrong state"]
        if result == "did not return":
            return ["never returns"]
        if result == "returned non-JSON":
            return ["returns a value of the wrong type"]
        if raised := self._exception(result):
            return [f"raises {raised}"]
        if self._exception(wanted):
            return ["does not raise the exception that it should"]
        return _value_kinds(*(_items(each) for each in (result, wanted)))


def _items(wire: Any) -> Any:
    """Nothing more is said of a value that is neither plain nor a plain collection."""
    tag, _, body = split_tag(wire)
    return body if tag in ("", "tuple", "set", "frozenset", "deque") else object()


def _value_kinds(actual: Any, expected: Any) -> list[str]:
    match actual, expected:
        case bool(), bool():
            return [f"answers `{actual}` when it should not", "gives the wrong answer"]
        case None, _:
            return ["returns `None` where there is an answer"]
        case int() | float(), int() | float():
            way = "high" if actual > expected else "low"
            exact = [f"returns a number that is one too {way}", "is off by one"] if abs(actual - expected) == 1 else []
            signs = ["returns a number with the wrong sign"] if actual == -expected else []
            return [*signs, *exact, f"returns a number that is too {way}", "returns the wrong number"]
        case str(), str():
            return ["returns the wrong text"]
        case list(), list():
            return _part_kinds(actual, expected, "items")
        case dict(), dict():
            return _part_kinds(list(actual.items()), list(expected.items()), "entries")
    return []


def _part_kinds(actual: list[Any], expected: list[Any], parts: str) -> list[str]:
    if actual == expected:
        return ["returns a value of the wrong type"]
    has, wanted = (Counter(map(json.dumps, each)) for each in (actual, expected))
    if has == wanted:
        return [f"returns the right {parts} in the wrong order"]
    if len(actual) == len(expected):
        return [_WRONG]
    return [f"returns too {'few' if len(actual) < len(expected) else 'many'} {parts}", _WRONG]
