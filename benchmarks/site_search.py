"""The site's search in Chromium, from disk, at 10,000 and 100,000 cases.

The index is made up. Its texts are as long as the catalogue's, and draw on its words and on 30,000 rare ones.
"""

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from random import Random
from statistics import median
from string import ascii_lowercase

from playwright.sync_api import Page, sync_playwright

from authoring.publishing.site.search_index import index_files
from benchmarks.measuring import fm_author
from benchmarks.released import CHECKOUT
from benchmarks.tables import Target, conclude, show_table

_SIZES = (10_000, 100_000)
_FAULTS_EACH = 4
_WORDS = {"title": 8, "abstract": 18, "cause": 20}
_CONTRACT_WORDS = 130
_QUERIES = ("rounding", "leap years", '"leap year"', "the first item of a list", "ca", "#4321", "zzzzz")
_TYPE = """query => {
    const field = document.getElementById("q");
    field.value = query;
    field.dispatchEvent(new Event("input", { bubbles: true }));
    return document.body.offsetHeight;
}"""


def _write_index(site: Path, cases: int) -> float:
    """Returns its size in megabytes."""
    random = Random(1)
    prose = " ".join(path.read_text("utf-8") for path in sorted(CHECKOUT.glob("mechanisms/*/mechanism.yaml")))
    words = re.findall("[A-Za-z]+", prose)
    words += ["".join(random.choices(ascii_lowercase, k=7)) for _ in range(30_000)]

    def text(length: int) -> str:
        return " ".join(random.choices(words, k=length))

    mechanisms = [
        {"name": f"m{at}", "title": text(4), "contract": text(_CONTRACT_WORDS)}
        for at in range(cases // 5 // _FAULTS_EACH)
    ]
    faults = [
        {field: text(length) for field, length in _WORDS.items()}
        | {"category": f"Category {at // _FAULTS_EACH % 50}", "mechanism": f"m{at // _FAULTS_EACH}", "fault": f"f{at}"}
        | {"access": "members", "cases": [[variant, f"FM-{5 * at + variant:05}"] for variant in range(1, 6)]}
        for at in range(cases // 5)
    ]
    return sum((site / name).write_text(text) for name, text in index_files(faults, mechanisms).items()) / 1e6


def _milliseconds(page: Page, site: Path) -> dict[str, float]:
    """The CPU time of the page's thread. The first search comes as soon as the page has loaded."""
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable")

    def spent() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return 1000 * next(each["value"] for each in metrics if each["name"] == "ThreadTime")

    def timed(action: Callable[..., object], *arguments: str) -> float:
        before = spent()
        action(*arguments)
        return spent() - before

    page.goto((site / "assets/icon.svg").as_uri())  # so that the next page keeps the process
    times = {"page load": timed(page.goto, (site / "index.html").as_uri())}
    times["first search"] = timed(page.evaluate, _TYPE, "date")
    if not page.locator("#results mark").count():
        raise SystemExit("the search found nothing")
    return times | {query: median(timed(page.evaluate, _TYPE, query) for _ in range(3)) for query in _QUERIES}


def main() -> int:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        root, site = Path(folder), Path(folder, "site")
        shutil.copytree(CHECKOUT / "mechanisms/stableford-points", root / "mechanisms/stableford-points")
        fm_author(root, "emit")
        fm_author(root, "site", "--out", site)
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--disable-background-networking"],
            chromium_sandbox=os.geteuid() != 0,
        )
        sizes, runs = [], []
        for cases in _SIZES:
            sizes.append(_write_index(site, cases))
            with browser.new_page() as page:
                runs.append(_milliseconds(page, site))
    rows = [(f"{step}, ms", *(round(run[step]) for run in runs)) for step in runs[0]]
    show_table(("", *(f"{cases:,} cases" for cases in _SIZES)), [("index, MB", *map(round, sizes)), *rows])
    small, large = (sum(run.values()) for run in runs)
    return conclude(
        [Target("time at ten times the cases", "at most 12x", f"{large / small:.1f}x", large <= 12 * small)]
    )


if __name__ == "__main__":
    sys.exit(main())
