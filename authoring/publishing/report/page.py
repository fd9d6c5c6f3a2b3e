"""The report as one page that needs no other file and no script."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import NamedTuple

from authoring.errors import bad_input
from authoring.files import shown, write_file
from authoring.publishing.report import weaknesses
from authoring.publishing.report.figures import WorkspaceReport
from authoring.publishing.site.prose import as_line
from authoring.publishing.templating import render

DEFAULT_FILE = Path("report.html")
_MARK = '<meta name="generator" content="fm-author report">'
_SHARE_EDGES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1)


class Histogram(NamedTuple):
    labels: Sequence[str]
    counts: list[int]
    median: float | None
    weak: int = 0
    """How many of the first bins hold only what the report calls weak."""


def of_shares(values: Iterable[float | None], good: float = 0) -> Histogram:
    """A bin for each tenth, and one for exactly all."""
    known = [each for each in values if each is not None]
    counts = Counter(bisect_right(_SHARE_EDGES, each + 1e-9) for each in known)
    labels = [f"{round(100 * edge)}" for edge in (0, *_SHARE_EDGES)]
    bins = [counts[at] for at in range(len(labels))]
    return Histogram(labels, bins, median(known) if known else None, bisect_right(_SHARE_EDGES, good))


def of_sizes(values: Sequence[int], tops: Sequence[int]) -> Histogram:
    """`tops` has the largest value of each bin but the last."""
    counts = Counter(bisect_left(tops, each) for each in values)
    labels = [str(top) if top == below + 1 else f"{below + 1}–{top}" for below, top in pairwise((0, *tops))]
    bins = [counts[at] for at in range(len(tops) + 1)]
    return Histogram([*labels, f"{tops[-1] + 1}+"], bins, median(values) if values else None)


def check_destination(out: Path | None) -> Path:
    """A file that the user names is replaced. The default one is only if it is a report."""
    if out is None and DEFAULT_FILE.exists():
        with DEFAULT_FILE.open("rb") as file:
            if _MARK.encode() not in file.read(1024):
                raise bad_input("is in the way, and is no report; move it, or give --out", DEFAULT_FILE)
    if out and (out.suffix.lower() not in (".html", ".htm") or out.is_dir()):
        raise bad_input("--out must name a file that ends in .html", shown(out))
    return out or DEFAULT_FILE


def write_page(report: WorkspaceReport, title: str, out: Path) -> None:
    mechanisms = report.mechanisms
    faults = [fault for mechanism in mechanisms for fault in mechanism.faults]
    visible = (score for fault in faults for score in fault.mutation_scores)
    plots = {
        "program": of_sizes([fault.program_lines for fault in faults], (5, 10, 20, 40, 80, 160)),
        "repair": of_sizes([fault.repair_lines for fault in faults], (1, 2, 3, 5, 10, 20)),
        "branches": of_shares((each.branch_share for each in mechanisms), weaknesses.GOOD_BRANCH_SHARE),
        "mutation": of_shares((each.killed_share for each in mechanisms), weaknesses.GOOD_KILLED_SHARE),
        "visible": of_shares(visible, weaknesses.GOOD_MUTATION_SCORE),
    }
    rates = [(each, of_shares(each.faults.values())) for each in report.models]
    words = {"percent": weaknesses.percent, "as_line": as_line}
    text = render("report/page.html", mark=_MARK, title=title, report=report, plots=plots, rates=rates, **words)
    out.parent.mkdir(parents=True, exist_ok=True)
    write_file(out, text)
