"""`site`: generated/ as web pages."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZipFile

from authoring.cases.case import Case
from authoring.errors import Problem, Report
from authoring.publishing.catalogue import Entry
from authoring.publishing.destination import check_destination
from authoring.publishing.owned_folder import OwnedFolder, rebuilt
from authoring.publishing.selection import published_cases
from authoring.publishing.site.bundles import bundle
from authoring.publishing.site.case_page import case_page
from authoring.publishing.site.families import Family, families
from authoring.publishing.site.search_index import INDEX_FILES, SearchIndex
from authoring.publishing.site.settings import Site, case_file
from authoring.publishing.templating import render
from authoring.resources import TEMPLATES
from authoring.sandbox.tasks import Progress
from authoring.spec.mechanism import STAGES
from authoring.spec.workspace import Workspace

_ASSETS = ("site.css", "icon.svg", "matching.js", "search.js", "copy.js")
_FRONT_PAGE = "index.html"


@dataclass
class SiteReport(Report):
    cases: int = 0


def build_site(
    workspace: Workspace, out: Path, site: Site, progress: Progress, *, one_per_mechanism: bool = False
) -> SiteReport:
    with workspace.locked(progress.say):
        problems = check_destination(workspace, out, "site", site.edition)
        entries, notes = published_cases(workspace, site.edition, progress, one_per_mechanism=one_per_mechanism)
        problems += notes
        listed = families(entries)
        shared, index = _shared_files(listed, site), SearchIndex()
        names = [name for entry in entries for name in _case_files(entry, site)]
        with rebuilt(out, "site", site.edition, [*names, *shared, *INDEX_FILES, site.download, _FRONT_PAGE]) as folder:
            progress.start("Writing", len(entries))
            with folder.open(site.download) as file, ZipFile(file, "w") as archive:
                for family in listed:
                    index.add(family, _write_cases(folder, archive, family, site, progress))
            for name, text in (shared | index.files()).items():
                folder.write(name, text)
            # Last, so a site that has a front page is whole.
            folder.write(_FRONT_PAGE, _front_page(listed, site, (out / site.download).stat().st_size))
    if site.edition == "public" and site.member_url is None and not all(entry.is_open for entry in entries):
        problems.append(Problem("held repairs have no sign-in link; --member-url URL adds one", kind="notice"))
    return SiteReport(problems, len(entries))


def _case_files(entry: Entry, site: Site) -> Iterator[str]:
    stages = [stage for stage in STAGES if stage != "fixed" or entry.is_open or site.edition == "member"]
    return (case_file(entry.id, suffix) for suffix in ("json", "zip", "html", *(f"{stage}.py" for stage in stages)))


def _write_cases(folder: OwnedFolder, archive: ZipFile, family: Family, site: Site, progress: Progress) -> Case:
    """Returns one of them."""
    for entry in family.variants:
        with entry.opened(site.edition) as record:
            case = Case(record)
        folder.write(case_file(case.id, "zip"), bundle(case.whole(), archive))
        folder.write(case_file(case.id, "json"), case.text)
        for name, stage in case.stages.items():
            folder.write(case_file(case.id, f"{name}.py"), stage.script)
        folder.write(case_file(case.id), case_page(case, family, site))
        progress.advance()
    return case


def _shared_files(listed: list[Family], site: Site) -> dict[str, str]:
    return {
        **{f"assets/{name}": (TEMPLATES / "site/assets" / name).read_text(encoding="utf-8") for name in _ASSETS},
        "all.html": render("site/all.html", site=site, top="", families=listed),
        "about.html": render("site/about.html", site=site, top=""),
    }


def _front_page(listed: list[Family], site: Site, download_bytes: int) -> str:
    return render(
        "site/index.html",
        site=site,
        top="",
        cases=sum(len(family.variants) for family in listed),
        faults=len(listed),
        mechanisms=len({family.first.mechanism for family in listed}),
        download_bytes=download_bytes,
    )
