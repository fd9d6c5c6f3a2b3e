"""The files of each fault's cases. They are nearly all of a build's work, so workers share it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from jinja2 import UndefinedError

from authoring.errors import AuthoringError
from authoring.publishing.site.bundles import bundle
from authoring.publishing.site.case_page import case_page
from authoring.publishing.site.families import Family
from authoring.publishing.site.search_index import IndexRows, index_rows
from authoring.publishing.site.settings import SiteSettings, case_file, exercise_file
from authoring.publishing.site.solving import exercise_archive
from authoring.publishing.templating import render
from authoring.sandbox.jobs import run_job
from authoring.sandbox.tasks import Executors, batched
from authoring.spec.mechanism import STAGES

_FAULTS_IN_A_JOB = 6
# Below this, starting the workers costs more than they save.
_FEWEST_JOBS = 3


class Order(NamedTuple):
    family: Family
    notice: str
    """Its licence's."""
    solve_rate: float | None


class FaultFiles(NamedTuple):
    files: dict[str, bytes]
    rows: IndexRows


def file_names(family: Family, site: SiteSettings) -> Iterator[str]:
    yield exercise_file(family.first.id)
    stages = [stage for stage in STAGES if site.has_scripts and (stage != "fixed" or family.first.is_open)]
    for suffix in ("json", "zip", "html", *(f"{stage}.py" for stage in stages)):
        yield from (case_file(entry.id, suffix) for entry in family.variants)


def fault_files(orders: Sequence[Order], site: SiteSettings, executors: Executors) -> Iterator[FaultFiles]:
    """In the order given, so that a build's bytes don't depend on which worker was first."""
    batches = list(batched(orders, _FAULTS_IN_A_JOB))
    if len(batches) < _FEWEST_JOBS or executors.local_width == 1:
        yield from (_made(order, site) for order in orders)
        return
    early: dict[int, list[FaultFiles]] = {}
    due = 0
    for at, made in executors.map(lambda at: run_job(f"{__name__}:make", batches[at], site), range(len(batches))):
        if isinstance(made, AuthoringError):
            raise made
        early[at] = made
        while due in early:
            yield from early.pop(due)
            due += 1


def before_forks() -> None:
    """Compile the templates once for all jobs."""
    for name in ("case.html", "bundle.txt.jinja"):
        with suppress(UndefinedError):
            render(f"site/{name}")


def make(orders: Sequence[Order], site: SiteSettings) -> list[FaultFiles]:
    return [_made(order, site) for order in orders]


def _made(order: Order, site: SiteSettings) -> FaultFiles:
    family, notice, rate = order
    cases = [entry.case(site.edition) for entry in family.variants]
    files = {exercise_file(family.first.id): exercise_archive(cases)}
    for case in cases:
        whole = case.whole()
        texts = {"json": case.text, "html": case_page(whole, cases[0].table[case.variant - 1], family, site, rate)}
        if site.has_scripts:
            texts |= {f"{name}.py": stage.script for name, stage in case.stages.items()}
        files |= {case_file(case.id, suffix): text.encode() for suffix, text in texts.items()}
        files[case_file(case.id, "zip")] = bundle(whole, notice)
    return FaultFiles(files, index_rows(family, cases[0], rate))
