"""harvest."""

import shlex
from collections import Counter
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from authoring.cli import models, options
from authoring.cli.output import complain, counted, show, show_json, show_table
from authoring.errors import Problem, exit_code

if TYPE_CHECKING:
    from authoring.generation.harvesting.run import Harvest

app = typer.Typer()

_LISTED_SKIPS = 20


@app.command()
def harvest(
    sources: Annotated[
        list[str],
        typer.Argument(
            metavar="SOURCE...",
            help="Python files, folders, projects, pypi:NAME[==VERSION], or tasks in .jsonl, .json or .parquet.",
        ),
    ],
    tests: Annotated[
        Path | None, typer.Option(metavar="PATH", help="The pytest suite. The default is the project's own.")
    ] = None,
    extra: Annotated[
        list[str] | None,
        typer.Option("--with", metavar="REQUIREMENT", help="A package that the project's metadata doesn't name."),
    ] = None,
    refresh: Annotated[bool, typer.Option("--refresh", help="Harvest again what has changed in the source.")] = False,
    history: Annotated[bool, typer.Option("--history", help="Also take real bugs from the git history.")] = False,
    faults: Annotated[int, typer.Option(metavar="N", min=0, help="Faults to make for each function.")] = 4,
    combine: Annotated[
        int | None, typer.Option(metavar="K", min=2, max=4, help="Also make faults that have K of those at once.")
    ] = None,
    licence: Annotated[
        str | None,
        typer.Option("--license", metavar="ID", help="The sources' licence. The default is what they state."),
    ] = None,
    model: models.Model = None,
    batch: models.Batch = None,
    max_requests: models.MaxRequests = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
    root: options.Root = Path(),
) -> None:
    """Turn existing functions, classes and tasks into mechanisms with faults, ready for emit."""
    from authoring.generation.harvesting import run
    from authoring.generation.harvesting.converting import Wanted

    wanted, executors = Wanted(faults, combine or 0), options.executors(jobs, scheduler)
    asked = run.Asked(wanted, tests, tuple(extra or ()), (licence or "").strip() or None, refresh, model or "", history)
    if model:
        from authoring.generation.harvesting.helping import converted_with

        with models.asking(root, batch, max_requests) as asker:
            result = run.harvest(root, sources, asked, executors, partial(converted_with, model, asker))
        result.problems += asker.problems
    else:
        models.refuse_without_model(batch, max_requests)
        result = run.harvest(root, sources, asked, executors)
    complain(result.problems)
    if as_json:
        harvested = [
            {"origin": each.origin, "name": each.name, "faults": each.faults, "commits": each.commits}
            for each in result.harvested
        ]
        skipped = [
            {"origin": each.origin, "reason": each.skip.reason, "advice": each.skip.cause.advice}
            for each in result.skipped
        ]
        show_json({"harvested": harvested, "skipped": skipped, "stale": result.stale, "refreshed": result.refreshed})
    else:
        _show_summary(result, root)
    if model and asker.written:
        raise typer.Exit(models.NEEDS_REPLIES)
    if code := exit_code(result.problems):
        raise typer.Exit(code)
    if not result.harvested:
        cause = "" if result.skipped else ": the sources have no public function, class or task"
        complain([Problem(f"nothing was harvested{cause}")])
        raise typer.Exit(1)


def _show_summary(result: "Harvest", root: Path) -> None:
    new = [each for each in result.harvested if each.is_new]
    summary = (
        f"Harvested {counted(len(new), 'mechanism')} with {counted(sum(len(each.faults) for each in new), 'fault')}"
    )
    if real := sum(len(each.commits) for each in new):
        summary += f", {real:,} of them real"
    others = {
        "refreshed": len(result.refreshed),
        "already there": len(result.harvested) - len(new) - len(result.refreshed),
    }
    show("; ".join([summary, *(f"{count:,} {state}" for state, count in others.items() if count)]) + ".")
    if result.harvested:
        show("Next: fm-author emit --seed 1" + (f" --root {shlex.quote(str(root))}" if root != Path() else ""))
    if not result.skipped:
        return
    show()
    for each in result.skipped[:_LISTED_SKIPS]:
        show(f"Skipped {each.origin}, which {each.skip.reason}")
    if len(result.skipped) > _LISTED_SKIPS:
        show(f"... and {len(result.skipped) - _LISTED_SKIPS:,} more (--json lists all)")
    show()
    counts = Counter(each.skip.cause for each in result.skipped).most_common()
    show_table(
        [["skipped", "because it", "what to do"], *([count, cause.label, cause.advice] for cause, count in counts)]
    )
