"""Spread tasks over local threads or a Dask cluster. A task starts workers; it runs no one's code itself."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar

from authoring.errors import AuthoringError, bad_input
from authoring.sandbox.workers import Crew

Item = TypeVar("Item")
Result = TypeVar("Result")


class Progress:
    """Hears how a long operation is going. This one says nothing."""

    def start(self, activity: str, total: int) -> None:
        pass

    def advance(self, count: int = 1) -> None:
        pass

    def say(self, message: str) -> None:
        pass


@dataclass(frozen=True)
class Executors:
    """Where tasks run, and who hears of it."""

    jobs: int | None = None
    scheduler: str | None = None
    progress: Progress = Progress()

    def __post_init__(self) -> None:
        if self.jobs is not None and self.jobs < 1:
            raise bad_input(f"jobs is {self.jobs}; it must be at least 1")

    @property
    def local_width(self) -> int:
        """How many tasks run on this machine at a time."""
        return 0 if self.scheduler else self.jobs or _usable_cores()

    def map(
        self, task: Callable[[Item], Result], items: Iterable[Item]
    ) -> Iterator[tuple[Item, Result | AuthoringError]]:
        """Each item with its result or error, as they finish. Few are in flight, so memory stays flat."""
        waiting = iter(items)
        running: dict[Future[Any], Item] = {}
        with self._executor() as (executor, width):
            while True:
                for item in islice(waiting, 2 * width - len(running)):
                    running[executor.submit(_caught, task, item)] = item
                if not running:
                    return
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    yield running.pop(future), future.result()

    @contextmanager
    def _executor(self) -> Iterator[tuple[Executor, int]]:
        if self.scheduler:
            from authoring.sandbox.cluster import cluster_executor

            with cluster_executor(self.scheduler) as pair:
                yield pair
            return
        crew = Crew()
        with ThreadPoolExecutor(self.local_width, initializer=crew.join) as executor:
            try:
                yield executor, self.local_width
            except BaseException:
                crew.call_off()
                executor.shutdown(cancel_futures=True)
                raise


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _caught(task: Callable[[Item], Result], item: Item) -> Result | AuthoringError:
    try:
        return task(item)
    except AuthoringError as error:
        return error


def batched(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch
