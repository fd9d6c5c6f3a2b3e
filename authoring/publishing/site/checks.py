"""A check as a page shows it: what was called, what came back and what should have."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from markupsafe import Markup

from authoring.cases.literals import literal
from authoring.publishing.site.marking import marked, plain
from authoring.publishing.site.value_tree import Part, part_of
from authoring.runtime import equal, is_reserved
from authoring.spec.mechanism import Check


class Step(NamedTuple):
    inputs: list[Markup]
    actual: Markup
    expected: Markup
    width: int


class CheckView(NamedTuple):
    label: str
    steps: list[Step]
    passed: bool
    differs: bool


def check_view(check: Check, observation: dict[str, Any], names: Sequence[str]) -> CheckView:
    actual, expected, passed = observation["actual"], observation["expected"], observation["passed"]
    inputs = [part_of(literal(value)) for value in check.args]
    one, other = _result(actual), _result(expected)
    if isinstance(one, Part) and isinstance(other, Part) and not passed:
        shown = marked(one, other, equal)
    else:
        shown = _unmarked(one), _unmarked(other)
    width = max(part.width if isinstance(part, Part) else 0 for part in (one, other))
    lines = [
        Markup("<i>{} =</i> {}").format(names[at], plain(part)) if at < len(names) else plain(part)
        for at, part in enumerate(inputs)
    ]
    return CheckView(check.label, [Step(lines, *shown, width)], passed, not equal(actual, expected))


def _result(value: Any) -> Part | Markup:
    if is_reserved(value) and not value.startswith("returned the text "):
        return Markup('<span class="event">{}</span>').format(value)
    return part_of(literal(value.removeprefix("returned the text ") if is_reserved(value) else value))


def _unmarked(result: Part | Markup) -> Markup:
    return plain(result) if isinstance(result, Part) else result
