"""One `hypothesis.find` for each of a fault's 25 fixtures: `python -m benchmarks.baseline FOLDER SEED`.

Hypothesis draws constants from every local module that is imported. So this runs in a process of its own, where the
model and the stages are real modules, as they would be for a user, and little else is there to dilute them.
"""

import json
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from random import Random
from typing import Any

from hypothesis import HealthCheck, Phase, find, settings
from hypothesis.errors import NoSuchExample

from authoring import runtime
from benchmarks.shrinker_guard import guard_shrinker

Stage = Callable[..., Any]

_SETTINGS = settings(
    max_examples=2000,
    phases=[Phase.generate, Phase.shrink],
    database=None,
    deadline=None,
    derandomize=False,
    suppress_health_check=list(HealthCheck),
)


def main() -> None:
    _, folder, seed = sys.argv
    guard_shrinker()
    sys.path.insert(0, folder)
    model = import_module("model")
    stages = [import_module(name).solve for name in ("fixed", "broken", "attempt")]
    # Untimed, because the first draws also fill Hypothesis's tables of characters and constants.
    with suppress(NoSuchExample):
        find(model.inputs, lambda args: False, settings=settings(_SETTINGS, max_examples=50))
    began = time.process_time()
    found = _search(model, stages, Random(int(seed)))
    json.dump({"cpu_seconds": time.process_time() - began, "found": found}, sys.stdout)


def _search(model: Any, stages: Sequence[Stage], random: Random) -> list[int]:
    fixed, broken, attempt = stages
    taken: set[str] = set()

    def fails(stage: Stage, args: Any) -> bool:
        return not runtime.equal(runtime.outcome(stage, args), runtime.outcome(fixed, args))

    def count_found(quota: int, is_wanted: Callable[[Any], bool]) -> int:
        def is_new_fixture(args: Any) -> bool:
            return model.valid(*args) and json.dumps(args, sort_keys=True) not in taken and is_wanted(args)

        before = len(taken)
        for _ in range(quota):
            with suppress(NoSuchExample):
                args = find(model.inputs, is_new_fixture, settings=_SETTINGS, random=Random(random.random()))
                taken.add(json.dumps(args, sort_keys=True))
        return len(taken) - before

    return [
        count_found(10, lambda args: fails(broken, args)),
        count_found(10, lambda args: fails(attempt, args)),
        count_found(5, lambda args: not fails(broken, args) and not fails(attempt, args)),
    ]


if __name__ == "__main__":
    main()
