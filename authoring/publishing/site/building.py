"""`site`: generated/ as web pages."""

from dataclasses import dataclass
from pathlib import Path

from authoring.cases.records import record_text
from authoring.errors import Problem, Report
from authoring.publishing.catalogue import read_catalogue
from authoring.publishing.cautions import cautions
from authoring.publishing.destination import check_destination
from authoring.publishing.owned_folder import OwnedFolder, rebuilt
from authoring.publishing.site.bundles import source_bundle
from authoring.publishing.site.case_page import case_page
from authoring.publishing.site.families import Family, families, search_index
from authoring.publishing.site.settings import Site, case_file
from authoring.publishing.templating import render
from authoring.resources import TEMPLATES
from authoring.running.tasks import Progress
from authoring.spec.workspace import Workspace

_ASSETS = ("assets/site.css", "assets/search.js", "assets/icon.svg")


@dataclass
class SiteReport(Report):
    cases: int = 0


def build_site(workspace: Workspace, out: Path, site: Site, progress: Progress) -> SiteReport:
    with workspace.locked(progress.say):
        problems = check_destination(workspace, out, "site", site.edition)
        entries = read_catalogue(workspace, progress)
        problems += cautions(workspace, entries, site.edition, has_splits=False)
        listed = sorted(families(entries), key=lambda family: _id_order(family.variants[0].id))
        shared = _shared_files(listed, site)
        names = [case_file(entry.id, suffix) for entry in entries for suffix in ("json", "zip", "html")]
        with rebuilt(out, "site", site.edition, [*names, *shared]) as folder:
            progress.start("Writing", len(entries))
            for family in listed:
                _write_cases(folder, family, site, progress)
            for name, text in shared.items():
                folder.write(name, text)
    if site.edition == "public" and site.member_url is None and not all(entry.is_open for entry in entries):
        problems.append(Problem("held repairs have no sign-in link; --member-url URL adds one", kind="notice"))
    return SiteReport(problems, len(entries))


def _write_cases(folder: OwnedFolder, family: Family, site: Site, progress: Progress) -> None:
    for entry in family.variants:
        with entry.opened(site.edition) as record:
            folder.write(case_file(entry.id, "json"), record_text(record))
            folder.write(case_file(entry.id, "zip"), source_bundle(record))
            folder.write(case_file(entry.id), case_page(record, family, site))
        progress.advance()


def _shared_files(listed: list[Family], site: Site) -> dict[str, str]:
    """The front page comes last, so a site that has one is whole."""
    firsts = [family.variants[0] for family in listed]
    return {
        **{name: (TEMPLATES / "site" / name).read_text(encoding="utf-8") for name in _ASSETS},
        "assets/faults.js": search_index(listed),
        "all.html": render("site/all.html", site=site, top="", families=listed),
        "index.html": render(
            "site/index.html",
            site=site,
            top="",
            cases=sum(len(family.variants) for family in listed),
            faults=len(listed),
            categories=sorted({entry.category for entry in firsts}),
            mechanisms=sorted({entry.mechanism for entry in firsts}),
        ),
    }


def _id_order(case_id: str) -> tuple[str, int]:
    prefix, _, number = case_id.partition("-")
    return prefix, int(number)
