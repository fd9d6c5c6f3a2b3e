"""Measure several mechanisms at once, each in a process of its own."""

import multiprocessing
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import TypeVar

Result = TypeVar("Result")


def each(work: Callable[[str], Result], names: Sequence[str], jobs: int) -> list[Result]:
    context = multiprocessing.get_context("spawn")
    results = []
    with ProcessPoolExecutor(jobs, mp_context=context, max_tasks_per_child=1) as pool:
        for name, result in zip(names, pool.map(work, names)):
            results.append(result)
            print(f"{len(results)}/{len(names)} {name}", file=sys.stderr)
    return results
