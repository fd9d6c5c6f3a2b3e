"""export, site and audit."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from authoring.cli import options
from authoring.cli.output import counted, finish, show, show_json, show_table

if TYPE_CHECKING:
    from authoring.publishing.audit.auditing import AuditReport

app = typer.Typer()

Out = Annotated[Path, typer.Option("--out", metavar="DIR", help="The folder to write. Your own files in it are kept.")]
Edition = Annotated[
    Literal["public", "member"],
    typer.Option("--edition", help="public has no hidden checks and only open repairs; member has everything."),
]
OnePerMechanism = Annotated[bool, typer.Option("--one-per-mechanism", help="Only one fault of each mechanism.")]
AllFaults = Annotated[
    bool, typer.Option("--all-faults", help="Publish faults even where they give away a held repair.")
]
Verdicts = Annotated[
    list[Path] | None,
    typer.Option(metavar="FILE", help="Add solve rates, from what `score --samples` wrote. May be repeated."),
]


@app.command()
def export(
    out: Out,
    format_name: Annotated[
        str, typer.Option("--format", metavar="NAME", help="jsonl, parquet, humaneval, humanevalfix or harbor.")
    ] = "jsonl",
    edition: Edition = "public",
    ratios: Annotated[
        str, typer.Option(metavar="A,B,C", help="The shares of groups in train, validation and test.")
    ] = "80,10,10",
    seed: Annotated[int, typer.Option(metavar="N", help="With a group's name, it decides the split.")] = 1,
    split: Annotated[Literal["train", "validation", "test"] | None, typer.Option(help="Only this split.")] = None,
    hints: Annotated[
        Literal["none", "failures", "attempt"],
        typer.Option(help="What a prompt adds to the contract and the code: the failing checks, or the attempt too."),
    ] = "failures",
    split_by: Annotated[
        Literal["group", "source"], typer.Option(help="source keeps each harvested library or dataset in one split.")
    ] = "group",
    exclude: Annotated[
        list[Path] | None,
        typer.Option(metavar="TASKS", help="Leave out what overlaps these tasks' code or text. May be repeated."),
    ] = None,
    all_faults: AllFaults = False,
    one_per_mechanism: OnePerMechanism = False,
    verdicts: Verdicts = None,
    min_solve_rate: Annotated[
        float | None, typer.Option(metavar="RATE", help="Keep the cases solved at least this often, from 0 to 1.")
    ] = None,
    max_solve_rate: Annotated[
        float | None, typer.Option(metavar="RATE", help="Keep the cases solved at most this often.")
    ] = None,
    as_json: options.Json = False,
    root: options.Root = Path(),
) -> None:
    """Write the cases as a dataset, split by evaluation group."""
    from authoring.cases.splits import Splits
    from authoring.cli.progress import TerminalProgress
    from authoring.publishing.export.dataset import Options
    from authoring.publishing.export.exporting import export_dataset
    from authoring.publishing.selection import Choice
    from authoring.publishing.solve_rates import Band
    from authoring.spec.workspace import Workspace

    asked = Options(
        format_name=format_name,
        choice=Choice(edition, all_faults, one_per_mechanism),
        splits=Splits.parse(ratios, seed),
        split_by=split_by,
        only_split=split,
        hints=hints,
        verdicts=verdicts or (),
        band=Band.between(min_solve_rate, max_solve_rate),
        excluded=_tasks_in(exclude) if exclude else None,
    )
    report = export_dataset(Workspace.at(root), out, asked, TerminalProgress())
    if as_json:
        show_json(report)
    else:
        total = counted(sum(report.splits.values()), "case")
        sizes = ", ".join(f"{count:,} {split}" for split, count in report.splits.items())
        show(f"{total} of the {edition} edition in {out}" + (f": {sizes}." if sizes else "."))
    finish(report.problems)


def _tasks_in(paths: list[Path]) -> list[tuple[str, str]]:
    from authoring.generation.harvesting.datasets.layouts import task_texts

    return [task for path in paths for task in task_texts(path)]


@app.command()
def site(
    out: Out,
    edition: Edition = "public",
    title: Annotated[str, typer.Option(metavar="TEXT", help="The archive's name.")] = "Case archive",
    member_url: Annotated[
        str | None, typer.Option(metavar="URL", help="Where the member edition is served, for sign-in links.")
    ] = None,
    pyodide: Annotated[
        str | None,
        typer.Option(metavar="DIR_OR_URL", help="Where the page gets its Python. A folder is copied into the site."),
    ] = None,
    verdicts: Verdicts = None,
    all_faults: AllFaults = False,
    one_per_mechanism: OnePerMechanism = False,
    as_json: options.Json = False,
    root: options.Root = Path(),
) -> None:
    """Write the cases as a static web site."""
    from authoring.cli.progress import TerminalProgress
    from authoring.publishing.site.building import build_site
    from authoring.publishing.site.settings import SiteSettings
    from authoring.spec.workspace import Workspace

    settings = SiteSettings(edition, title, member_url, pyodide)
    report = build_site(
        Workspace.at(root),
        out,
        settings,
        TerminalProgress(),
        all_faults=all_faults,
        one_per_mechanism=one_per_mechanism,
        verdicts=verdicts or (),
    )
    if as_json:
        show_json(report)
    else:
        show(f"{counted(report.cases, 'case')} of the {edition} edition in {out}. Open {out / 'index.html'}.")
    finish(report.problems)


@app.command()
def audit(
    names: options.Names = None,
    all_faults: AllFaults = False,
    one_per_mechanism: OnePerMechanism = False,
    search: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="The effort of the search against each answer. 0 is none.")
    ] = None,
    jobs: options.Jobs = None,
    no_sandbox: options.NoSandbox = False,
    as_json: options.Json = False,
    root: options.Root = Path(),
) -> None:
    """List the faults that a script with no model can repair from a public build with the same options."""
    from authoring.publishing.audit.auditing import audit
    from authoring.publishing.selection import Choice
    from authoring.scoring.scorer import Scorer
    from authoring.scoring.searching import SCORE_EFFORT
    from authoring.spec.workspace import Workspace

    choice = Choice("public", all_faults, one_per_mechanism)
    scorer = Scorer(root, SCORE_EFFORT if search is None else search, sandbox=not no_sandbox)
    report = audit(Workspace.at(root), names or (), choice, options.executors(jobs), scorer)
    if as_json:
        show_json(report)
    else:
        _show_audit(report)
    finish(report.problems)


def _show_audit(report: "AuditReport") -> None:
    if report.fallen:
        rows = [
            (each.fault, f"{each.ids[0]} to {each.ids[-1]}", each.repair_access, ", ".join(each.baselines))
            for each in report.fallen
        ]
        show_table([("Fault", "Cases", "Repair", "Falls to"), *rows])
        show()
    totals = [(name, counts["repaired"], counts["faults"]) for name, counts in report.baselines.items()]
    show_table([("Baseline", "Repaired", "Faults"), *totals])
    if report.held["faults"]:
        found, held = report.held["repaired"], counted(report.held["faults"], "held repair")
        show(f"\nThe public edition gives away {found:,} of its {held}.")
