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
OnePerMechanism = Annotated[
    bool,
    typer.Option(
        "--one-per-mechanism", help="Only each mechanism's oldest fault, so that no case shows another's repair."
    ),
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
    one_per_mechanism: OnePerMechanism = False,
    verdicts: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Add solve_rate, from what `score --samples` wrote. May be repeated."),
    ] = None,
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
    from authoring.publishing.solve_rates import Band
    from authoring.spec.workspace import Workspace

    band = Band.between(min_solve_rate, max_solve_rate)
    asked = Options(
        format_name, edition, Splits.parse(ratios, seed), split, hints, one_per_mechanism, verdicts or (), band
    )
    report = export_dataset(Workspace.at(root), out, asked, TerminalProgress())
    if as_json:
        show_json(report)
    else:
        total = counted(sum(report.splits.values()), "case")
        sizes = ", ".join(f"{count:,} {split}" for split, count in report.splits.items())
        show(f"{total} of the {edition} edition in {out}{': ' * bool(sizes)}{sizes}.")
    finish(report.problems)


@app.command()
def site(
    out: Out,
    edition: Edition = "public",
    title: Annotated[str, typer.Option(metavar="TEXT", help="The archive's name.")] = "Case archive",
    member_url: Annotated[
        str | None, typer.Option(metavar="URL", help="Where the member edition is served, for sign-in links.")
    ] = None,
    one_per_mechanism: OnePerMechanism = False,
    as_json: options.Json = False,
    root: options.Root = Path(),
) -> None:
    """Write the cases as a static web site."""
    from authoring.cli.progress import TerminalProgress
    from authoring.publishing.site.building import build_site
    from authoring.publishing.site.settings import Site
    from authoring.spec.workspace import Workspace

    settings = Site(edition, title, member_url)
    report = build_site(Workspace.at(root), out, settings, TerminalProgress(), one_per_mechanism=one_per_mechanism)
    if as_json:
        show_json(report)
    else:
        show(f"{counted(report.cases, 'case')} of the {edition} edition in {out}. Open {out / 'index.html'}.")
    finish(report.problems)


@app.command()
def audit(
    names: options.Names = None,
    one_per_mechanism: OnePerMechanism = False,
    jobs: options.Jobs = None,
    no_sandbox: options.NoSandbox = False,
    as_json: options.Json = False,
    root: options.Root = Path(),
) -> None:
    """List the faults that a script with no model can repair from the public edition."""
    from authoring.publishing.audit.auditing import audit
    from authoring.spec.workspace import Workspace

    executors = options.executors(jobs)
    report = audit(
        Workspace.at(root), names or (), executors, one_per_mechanism=one_per_mechanism, sandbox=not no_sandbox
    )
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
