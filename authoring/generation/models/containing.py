"""A reply is kept for good, so one whose code ends its worker must not hold up the others in every run."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from authoring.sandbox.jobs import JobEnded

Item = TypeVar("Item")
Result = TypeVar("Result")


def without_the_fatal(job: Callable[[Sequence[Item]], Result], items: Sequence[Item]) -> tuple[Result, int]:
    """The job's result, and how many items had to be left out for it."""
    with suppress(JobEnded):
        return job(items), 0
    harmless = []
    for item in items:
        with suppress(JobEnded):
            job([item])
            harmless.append(item)
    return job(harmless), len(items) - len(harmless)
