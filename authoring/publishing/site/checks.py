"""A check as a page shows it: what was called, what came back and what should have."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from authoring.publishing.site.marking import escape, marked, plain
from authoring.publishing.site.value_tree import Part, part_of
from authoring.values.convention import Convention
from authoring.values.showing import as_python, literal

# What a returned string starts with if it would read as an event, such as `raised ValueError`.
_TEXT = "returned the text "
_ASSIGNMENT = re.compile(r"^([\w.]+) = ")


Row = tuple[str, list[Any], Any]
"""A check's label, arguments and expected outcome."""


class Step(NamedTuple):
    """A line of a check. `width` is the number of characters that its results need."""

    inputs: list[str]
    actual: str
    expected: str
    width: int

    def html(self, is_same: bool) -> str:
        results = {"result": self.actual} if is_same else {"actual": self.actual, "expected": self.expected}
        cells = "".join(f"<div class={name}>{value}</div>" for name, value in results.items())
        return f"<div><div class=input>{'<br>'.join(self.inputs)}</div><div class=pair>{cells}</div></div>"


class _Input(NamedTuple):
    name: str
    value: Part

    @property
    def html(self) -> str:
        return f"<i>{escape(self.name)} =</i> {plain(self.value)}" if self.name else plain(self.value)


class _Result(NamedTuple):
    """A value, or an event. An exception's message is its value."""

    event: str = ""
    value: Part = Part("")


class CheckViews:
    """For the checks of one record. `names` are those of the positional parameters."""

    def __init__(self, convention: Convention, names: Sequence[str], *, has_accept: bool = False) -> None:
        self._convention = convention
        self._names = (*names[: convention.positional], *convention.keywords) if convention.keywords else names
        self._leniency = (
            "<code>accept</code> allows both"
            if has_accept
            else "only by rounding"
            if convention.rounding
            else "within the tolerance"
        )

    def steps(self, check: Row, actual: Any, passed: bool) -> list[Step]:
        _, args, expected = check
        return [self._step(*line, passed) for line in self._lines(args, actual, expected)]

    def row(self, anchor: str, check: Row, actual: Any, passed: bool) -> str:
        """A row of a table. Results that are the same are shown once."""
        label, _, expected = check
        steps, outcome = self.steps(check, actual, passed), "passed" if passed else "failed"
        is_same = passed and replace(self._convention, tolerance=None, rounding=False).equal(actual, expected)
        lines = [step.html(is_same) for step in steps]
        if passed and not is_same:
            lines.append(f'<p class="aside">The values differ, but {self._leniency}.</p>')
        return (
            f'<tr id="{anchor}" class="{outcome}" tabindex="-1"><th scope="row">{escape(label)}</th>'
            f'<td class="outcome {outcome}">{outcome.capitalize()}</td>'
            f'<td class="steps" style="--width: {max(step.width for step in steps)}ch">{"".join(lines)}</td></tr>'
        )

    def _lines(self, args: Sequence[Any], *outcomes: Any) -> Iterator[tuple[list[str], _Result, _Result]]:
        inputs = self._inputs(args)
        (actual, left), (expected, due) = map(self._convention.split, outcomes)
        if not self._convention.class_name:
            yield [each.html for each in inputs], self._result(actual), self._result(expected)
        else:
            for at, call in enumerate(inputs, len(args[1]) - len(inputs)):
                yield [call.html], self._of_call(actual, at), self._of_call(expected, at)
            if any(map(self._convention.is_reserved, outcomes)):
                one, other = (
                    _Result() if isinstance(each, list) else self._result(each) for each in (actual, expected)
                )
                yield ["<i>the calls as a whole</i>"], one, other
        if left or due:
            for before, *after in zip(inputs, self._inputs(left or args), self._inputs(due or args)):
                if any(each != before for each in after):
                    label = f"<i>{escape(before.name or 'the arguments')} afterwards</i>"
                    yield [label], _Result(value=after[0].value), _Result(value=after[1].value)

    def _inputs(self, args: Sequence[Any]) -> list[_Input]:
        if not self._convention.class_name:
            return [_Input("".join(self._names[at : at + 1]), self._part(each)) for at, each in enumerate(args)]
        lines = (_ASSIGNMENT.split(line) for line in self._convention.show_call(args).split("\n"))
        return [_Input("".join(target), part_of(value)) for *target, value in lines]

    def _of_call(self, results: Any, call: int) -> _Result:
        """A line before the first call makes the instance, and has no result."""
        if call < 0 or not isinstance(results, list):
            return _Result()
        return _Result("returned self") if results[call] == "returned self" else self._result(results[call])

    def _result(self, wire: Any) -> _Result:
        if not self._convention.is_reserved(wire):
            return _Result(value=self._part(wire))
        if wire.startswith(_TEXT):
            return _Result(value=self._part(wire.removeprefix(_TEXT)))
        event, _, message = wire.partition(": ")
        return _Result(event, self._part(message) if message else Part(""))

    def _part(self, wire: Any) -> Part:
        return part_of(as_python(wire) if self._convention.values == "python" else literal(wire))

    def _step(self, inputs: list[str], actual: _Result, expected: _Result, passed: bool) -> Step:
        is_marked = not passed and _Result() not in (actual, expected)
        if is_marked and actual.event == expected.event:
            values = marked(actual.value, expected.value, self._convention.equal)
        else:
            values = plain(actual.value), plain(expected.value)
        shown = [
            f'<span class="event">{escape(result.event)}</span> {value}' if result.event else value
            for result, value in zip((actual, expected), values)
        ]
        if is_marked and actual.event != expected.event:
            shown = [f"<mark>{html}</mark>" for html in shown]
        return Step(inputs, shown[0], shown[1], max(actual.value.width, expected.value.width))
