"""report."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from authoring.cli import options
from authoring.cli.output import counted, finish, show, show_json

if TYPE_CHECKING:
    from authoring.publishing.report.figures import WorkspaceReport

app = typer.Typer()

_WEAKEST_SHOWN = 3


@app.command()
def report(
    names: options.Names = None,
    out: Annotated[
        Path | None,
        typer.Option("--out", metavar="FILE.html", help="The page. The default is report.html, or none with --json."),
    ] = None,
    jobs: options.Jobs = None,
    as_json: options.Json = False,
    root: options.Root = Path(),
) -> None:
    """Show what the workspace is worth: yield, kinds of fault, coverage, difficulty, and the weakest cases."""
    from authoring.publishing.report.building import build_report
    from authoring.publishing.report.page import check_destination, write_page
    from authoring.spec.workspace import Workspace

    workspace = Workspace.at(root)
    page = check_destination(out) if out or not as_json else None
    figures = build_report(workspace, names or (), options.executors(jobs))
    if page:
        write_page(figures, workspace.root.resolve().name, page)
    if as_json:
        show_json(figures)
    else:
        _show_summary(figures)
        show(f"Open {page}.")
    finish(figures.problems)


def _show_summary(figures: "WorkspaceReport") -> None:
    sizes = ", ".join(counted(figures.totals[f"{noun}s"], noun) for noun in ("mechanism", "fault", "case"))
    weak = [each for each in figures.mechanisms if each.needs_mending]
    show(f"{sizes}. " + (f"The weakest, of {len(weak):,} with something to mend:" if weak else "Nothing to mend."))
    for each in weak[:_WEAKEST_SHOWN]:
        show(f"  {each.name}: {each.weaknesses[0].finding}")
