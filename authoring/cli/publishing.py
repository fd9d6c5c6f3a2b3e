"""export and site."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from authoring.cli import options
from authoring.cli.output import counted, finish, show, show_json

app = typer.Typer()

Out = Annotated[Path, typer.Option("--out", metavar="DIR", help="The folder to write. Your own files in it are kept.")]
Edition = Annotated[
    Literal["public", "member"],
    typer.Option("--edition", help="public has no hidden checks and only open repairs; member has everything."),
]


@app.command()
def export(
    out: Out,
    format_name: Annotated[
        str, typer.Option("--format", metavar="NAME", help="jsonl, parquet or humaneval.")
    ] = "jsonl",
    edition: Edition = "public",
    ratios: Annotated[
        str, typer.Option(metavar="A,B,C", help="The shares of groups in train, validation and test.")
    ] = "80,10,10",
    seed: Annotated[int, typer.Option(metavar="N", help="With a group's name, it decides the split.")] = 1,
    as_json: options.Json = False,
    root: options.Root = Path(),
) -> None:
    """Write the cases as a dataset, split by evaluation group."""
    from authoring.cases.splits import Splits
    from authoring.cli.progress import TerminalProgress
    from authoring.publishing.export.exporting import export_dataset
    from authoring.spec.workspace import Workspace

    report = export_dataset(
        Workspace.at(root),
        out,
        format_name=format_name,
        edition=edition,
        splits=Splits.parse(ratios, seed),
        progress=TerminalProgress(),
    )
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
    as_json: options.Json = False,
    root: options.Root = Path(),
) -> None:
    """Write the cases as a static web site."""
    from authoring.cli.progress import TerminalProgress
    from authoring.publishing.site.building import build_site
    from authoring.publishing.site.settings import Site
    from authoring.spec.workspace import Workspace

    report = build_site(Workspace.at(root), out, Site(edition, title, member_url), TerminalProgress())
    if as_json:
        show_json(report)
    else:
        show(f"{counted(report.cases, 'case')} of the {edition} edition in {out}. Open {out / 'index.html'}.")
    finish(report.problems)
