"""The inputs that decide which programs are wrong: far more than any case holds."""

import json
import re
from collections.abc import Iterable, Iterator
from random import Random
from typing import Any

from hypothesis import HealthCheck, Phase, given, seed, settings

from authoring import runtime
from authoring.mining.fixtures.format import Fixtures
from authoring.spec.mechanism import Mechanism
from benchmarks.judging import Check, OutOfTime

Input = str
"""A list of arguments, as JSON."""


def mined_inputs(fixtures: Fixtures) -> list[Input]:
    own = [each for section in fixtures.faults.values() for each in (*section.given, *section.inputs)]
    return [
        *(json.dumps(each.args) for each in own if not each.doubtful),
        *(json.dumps(r["args"]) for r in fixtures.hidden),
    ]


def further_inputs(
    mechanism: Mechanism, known: list[Input], guesses: list[Input], draws: int, near: int
) -> list[Input]:
    """What `valid` accepts of the guesses, of plain draws and of neighbours of the known inputs."""
    if not (mechanism.convention.has_short_script and mechanism.has_valid):
        return []
    model: dict[str, Any] = {"__name__": "builtins"}
    exec(mechanism.model, model)
    random, found = Random(0), [*map(json.loads, guesses), *_plain_draws(model["inputs"], draws)]
    for text in random.choices(known, k=near // 4) if known else ():
        neighbours = list(_neighbours(json.loads(text), is_record=True)) if len(text) < 400 else []
        found += random.sample(neighbours, min(4, len(neighbours)))
    return [
        json.dumps(args) for args in found if runtime.outcome(lambda *each: bool(model["valid"](*each)), args) is True
    ]


def is_binding(mechanism: Mechanism, check: Check) -> bool:
    """Whether a right program must give this result: the reference returned, or raised what it means to."""
    declared = {*mechanism.raises, *re.findall(r"\braise (\w+)", mechanism.reference)} - {OutOfTime.__name__}
    text = json.dumps(check.expected)
    return '"returned non-JSON"' not in text and declared.issuperset(re.findall(r'"raised (\w+)', text))


def _plain_draws(strategy: Any, count: int) -> Iterable[Any]:
    drawn: list[Any] = []
    quiet = settings(phases=[Phase.generate], database=None, deadline=None, suppress_health_check=list(HealthCheck))
    if count:
        seed(0)(settings(quiet, max_examples=count)(given(strategy)(lambda args: drawn.append(args))))()
    return drawn


def _neighbours(value: Any, *, is_record: bool = False) -> Iterator[Any]:
    """Values one step away: a number moved by one or doubled, or an item or a character dropped or repeated."""
    if isinstance(value, bool):
        yield not value
    elif isinstance(value, int):
        yield from (value - 1, value + 1, value * 2)
    elif isinstance(value, dict):
        yield from ({**value, key: near} for key, item in value.items() for near in _neighbours(item))
    if isinstance(value, list):
        for at, item in enumerate(value):
            yield from ([*value[:at], near, *value[at + 1 :]] for near in _neighbours(item))
    if isinstance(value, list | str) and not is_record:
        for at in range(len(value)):
            yield from (value[:at] + value[at + 1 :], value[: at + 1] + value[at:])
