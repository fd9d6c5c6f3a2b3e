"""Decide which programs are wrong, with far more inputs than any case holds."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from typing import Any

from hypothesis import HealthCheck, Phase, given, seed, settings

from authoring import runtime
from authoring.fixtures.format import Fixtures
from authoring.spec.mechanism import Mechanism
from benchmarks import suite
from benchmarks.judging import Program, Row

DRAWS = 3000
OTHER_SEEDS = 4


def oracle(mechanism: Mechanism, judged: Fixtures, folder: Path, draws: int, other_seeds: int) -> list[Row]:
    """The judged fixtures, those of other seeds, plain draws, and as many neighbours of the fixtures."""
    if mechanism.accept:
        raise SystemExit(f"{mechanism.name} has an `accept`, and the benchmarks compare results exactly")
    model: dict[str, Any] = {}
    exec(mechanism.model, model)
    root = suite.workspace(folder, [mechanism.name])
    others = [suite.mine(root, mechanism.name, judged.seed + 1 + index) for index in range(other_seeds)]
    mined = _distinct([args for fixtures in (judged, *others) for args in _inputs(fixtures)], model["valid"])
    near = _distinct([each for args in mined for each in _neighbours(args, is_record=True)], model["valid"])
    near = Random(0).sample(near, min(draws, len(near)))
    reference = Program(mechanism.reference)
    inputs = _distinct([*mined, *_plain_draws(model["inputs"], draws), *near], model["valid"])
    return [(args, reference.result(args)) for args in inputs]


def _inputs(fixtures: Fixtures) -> Iterator[list[Any]]:
    for section in fixtures.faults.values():
        yield from (fixture.args for fixture in (*section.given, *section.inputs))
    yield from (row["args"] for row in fixtures.hidden)


def _distinct(inputs: list[Any], valid: Callable[..., Any]) -> list[list[Any]]:
    unique = map(json.loads, dict.fromkeys(map(json.dumps, inputs)))
    return [args for args in unique if runtime.outcome(lambda *values: bool(valid(*values)), args) is True]


def _plain_draws(strategy: Any, count: int) -> list[Any]:
    drawn: list[Any] = []

    @seed(0)
    @settings(
        max_examples=count,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(strategy)
    def collect(args: Any) -> None:
        drawn.append(args)

    collect()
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
