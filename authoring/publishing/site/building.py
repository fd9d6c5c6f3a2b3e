"""`site`: generated/ as web pages."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from zipfile import ZipFile

from authoring.cases.case import Case
from authoring.cases.sharing import SHARED_FOLDER, shared_names
from authoring.errors import Problem, Report
from authoring.licensing.texts import LICENSE_FILE, RULE
from authoring.publishing.destination import check_destination
from authoring.publishing.notices import case_notice, edition_notice
from authoring.publishing.owned_folder import OwnedFolder, rebuilt
from authoring.publishing.selection import Choice, Reason, Selection, select_cases
from authoring.publishing.site.bundles import add_bundle, add_file
from authoring.publishing.site.families import Family, families
from authoring.publishing.site.fault_files import Order, fault_files, file_names
from authoring.publishing.site.search_index import INDEX_FILES, index_files
from authoring.publishing.site.settings import PYODIDE_FOLDER, SiteSettings, case_file
from authoring.publishing.site.solving import judge_archive, pyodide_files
from authoring.publishing.solve_rates import pooled_rates, read_tallies
from authoring.publishing.templating import render
from authoring.resources import TEMPLATES
from authoring.sandbox.tasks import Executors, Progress
from authoring.spec.workspace import Workspace

_FRONT_PAGE = "index.html"
Rates = Mapping[str, float]


@dataclass
class SiteReport(Report):
    cases: int = 0
    omitted: dict[Reason, list[str]] = field(default_factory=dict)
    """By reason, the faults that were not published."""


def build_site(
    workspace: Workspace,
    out: Path,
    site: SiteSettings,
    progress: Progress,
    *,
    all_faults: bool = False,
    one_per_mechanism: bool = False,
    verdicts: Sequence[Path] = (),
) -> SiteReport:
    with workspace.locked(progress.say):
        problems = check_destination(workspace, out, "site", site.edition)
        selection = select_cases(workspace, Choice(site.edition, all_faults, one_per_mechanism), progress)
        tallies, unrated = read_tallies(workspace, verdicts, selection.entries)
        _write_site(out, selection, site, pooled_rates(tallies), progress)
    problems += [*selection.problems, *unrated]
    if site.edition == "public" and site.member_url is None and not all(each.is_open for each in selection.entries):
        problems.append(Problem("held repairs have no sign-in link; --member-url URL adds one", kind="notice"))
    omitted = {reason: sorted({entry.family for entry in each}) for reason, each in selection.omitted.items()}
    return SiteReport(problems, len(selection.entries), omitted)


def _write_site(out: Path, selection: Selection, site: SiteSettings, rates: Rates, progress: Progress) -> None:
    listed, notice = families(selection.entries), edition_notice(selection.entries)
    common = _common_files(listed, site, notice, selection.omissions)
    shared = _shared_files(listed) if site.edition == "member" else {}
    names = [name for family in listed for name in file_names(family, site)]
    names += [*common, *shared, *INDEX_FILES, site.download, _FRONT_PAGE]
    with rebuilt(out, "site", site.edition, names) as folder:
        progress.start("Writing", len(selection.entries))
        with folder.open(site.download) as file, ZipFile(file, "w") as archive:
            contents = render("site/edition.html", site=site, families=listed, omissions=selection.omissions)
            add_file(archive, f"{site.edition_folder}/index.html", contents)
            add_file(archive, f"{site.edition_folder}/{LICENSE_FILE}", notice)
            index = _write_faults(folder, archive, _orders(listed, rates), site, progress)
        for name, content in {**common, **shared, **index}.items():
            folder.write(name, content.read_bytes() if isinstance(content, Path) else content)
        # Last, so a site that has a front page is whole.
        folder.write(_FRONT_PAGE, _front_page(listed, site, (out / site.download).stat().st_size, selection.omissions))


def _orders(listed: list[Family], rates: Rates) -> list[Order]:
    firsts = {family.first.mechanism: family.first for family in listed}
    notices = {mechanism: case_notice(entry) for mechanism, entry in firsts.items()}
    known = ([rates[entry.id] for entry in family.variants if entry.id in rates] for family in listed)
    return [Order(each, notices[each.first.mechanism], fmean(own) if own else None) for each, own in zip(listed, known)]


def _write_faults(
    folder: OwnedFolder, archive: ZipFile, orders: list[Order], site: SiteSettings, progress: Progress
) -> dict[str, str]:
    """Returns the files of the search index."""
    faults, mechanisms = [], {}
    for (files, rows), order in zip(fault_files(orders, site, Executors()), orders):
        for name, content in files.items():
            folder.write(name, content)
        for entry in order.family.variants:
            add_bundle(archive, site.edition_folder, files[case_file(entry.id, "zip")])
            progress.advance()
        faults.append(rows.fault)
        mechanisms[rows.mechanism["name"]] = rows.mechanism
    return index_files(faults, list(mechanisms.values()))


def _shared_files(listed: list[Family]) -> dict[str, Path]:
    """A member record is slim. With these beside it, it verifies and scores where it lies."""
    return {
        f"cases/{SHARED_FOLDER}/{name}": folder / name
        for case in (Case.read(family.first.path) for family in listed)
        for name in sorted(shared_names(case.record))
        for folder in case.shared_folders
        if (folder / name).is_file()
    }


def _common_files(
    listed: list[Family], site: SiteSettings, notice: str, omissions: list[str]
) -> dict[str, str | bytes | Path]:
    pyodide = pyodide_files(site.pyodide_folder) if site.pyodide_folder else []
    return {
        **{f"assets/{path.name}": path for path in sorted((TEMPLATES / "site/assets").iterdir())},
        **{PYODIDE_FOLDER + path.name: path for path in pyodide},
        "assets/judge.zip": judge_archive(),
        "all.html": render("site/all.html", site=site, top="", families=listed, omissions=omissions),
        "licenses.html": render("site/licenses.html", site=site, top="", parts=notice.split(RULE)),
        "about.html": render("site/about.html", site=site, top=""),
    }


def _front_page(listed: list[Family], site: SiteSettings, download_bytes: int, omissions: list[str]) -> str:
    return render(
        "site/index.html",
        site=site,
        top="",
        cases=sum(len(family.variants) for family in listed),
        faults=len(listed),
        mechanisms=len({family.first.mechanism for family in listed}),
        download_bytes=download_bytes,
        omissions=omissions,
    )
