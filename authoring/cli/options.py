"""Arguments and options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from authoring.sandbox.tasks import Executors

Names = Annotated[list[str] | None, typer.Argument(metavar="NAME", help="Mechanisms. The default is all.")]
Root = Annotated[Path, typer.Option("--root", metavar="DIR", help="The workspace.", show_default=False)]
Seed = Annotated[int, typer.Option("--seed", metavar="N", help="The same seed gives the same bytes.")]
Jobs = Annotated[
    int | None,
    typer.Option("--jobs", "-j", metavar="N", min=1, help="Local workers. The default is one a core."),
]
Scheduler = Annotated[str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")]
Drafts = Annotated[bool, typer.Option("--drafts", help="Include faults marked `draft: true`.")]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
NoSandbox = Annotated[
    bool, typer.Option("--no-sandbox", help="Run the code with your own rights. Only for code you trust.")
]


def executors(jobs: int | None, scheduler: str | None = None) -> "Executors":
    from authoring.cli.progress import TerminalProgress
    from authoring.sandbox.tasks import Executors

    return Executors(jobs, scheduler, TerminalProgress())
