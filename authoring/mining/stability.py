"""Check that results are the same in other processes, orders and hash seeds."""

from collections.abc import Sequence
from typing import Any

from authoring import limits, runtime
from authoring.running.programs import call_each
from authoring.values import brief, to_json

_HASH_SEEDS = (1, 2)


def instability(code: str, steps: int, seen: Sequence[tuple[list[Any], Any]]) -> str | None:
    """Describes an input whose result, given in `seen`, does not repeat."""
    for hash_seed in _HASH_SEEDS:
        ordered = list(seen[:: 1 if hash_seed % 2 else -1])
        inputs = [to_json(args) for args, _ in ordered]
        results = call_each(code, inputs, hash_seed=hash_seed, cpu_seconds=4 * limits.cpu_seconds(steps))
        for (args, before), now in zip(ordered, results.values):
            # Key order counts here, since a script prints it.
            if to_json(before) != to_json(now):
                order = " in the order of its keys" if runtime.equal(before, now) else ""
                return (
                    f"changes{order} between runs or hash seeds: for {brief(args)} it gave {brief(before)}, then "
                    f"{brief(now)}. Look for iteration over a set, randomness, the clock or state kept between calls"
                )
        if results.problem:
            return f"cannot be repeated in a new process: {results.problem}"
    return None
