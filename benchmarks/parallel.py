"""Measure several mechanisms at once. The work is in jobs and commands, so threads are enough."""

import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Result = TypeVar("Result")


def each(work: Callable[[str], Result], names: Sequence[str], jobs: int) -> list[Result]:
    results = []
    with ThreadPoolExecutor(jobs) as pool:
        for name, result in zip(names, pool.map(work, names)):
            results.append(result)
            print(f"{len(results)}/{len(names)} {name}", file=sys.stderr)
    return results
