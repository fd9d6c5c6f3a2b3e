"""new, mine-fixtures, emit and verify."""

import logging
import shlex
from pathlib import Path
from typing import Annotated, Any

import typer

from authoring.cli import options
from authoring.cli.output import counted, finish, show, show_diff, show_json, show_table, tell

app = typer.Typer()

_LISTED_IDS = 200
_LISTED_SURVIVORS = 3


@app.command()
def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The mechanism's folder name.")],
    blank: Annotated[bool, typer.Option("--blank", help="Write the starter, even for a bundled name.")] = False,
    copy_of: Annotated[str | None, typer.Option("--from", metavar="OTHER", help="Copy this mechanism.")] = None,
    function: Annotated[
        str | None, typer.Option(metavar="FILE.py::NAME", help="Start from this function or class, inferring inputs.")
    ] = None,
    root: options.Root = Path(),
) -> None:
    """Start a mechanism: from a function, a bundled one by its name, or else a commented starter."""
    from authoring.errors import bad_input
    from authoring.files import shown
    from authoring.spec.scaffold import scaffold
    from authoring.spec.workspace import MODEL_FILE, SPEC_FILE

    if function is None:
        made, step = scaffold(root, name, blank=blank, copy_of=copy_of), f"mine-fixtures {name}"
    elif blank or copy_of:
        raise bad_input("--function cannot be used with --blank or --from")
    else:
        from authoring.generation.harvesting.starting import start_from_function

        made, step = start_from_function(root, name, function), f"suggest {name} --write"
    show(f"{'Created' if made.is_new else 'Already there:'} {shown(made.folder)}, {made.origin}.")
    show(f"Edit {shown(made.folder / SPEC_FILE)} and {shown(made.folder / MODEL_FILE)}.")
    show(f"Next: fm-author {step}" + (f" --root {shlex.quote(str(root))}" if root != Path() else ""))


@app.command("mine-fixtures")
def mine_fixtures(
    names: options.Names = None,
    seed: options.Seed = 1,
    budget: Annotated[int | None, typer.Option(metavar="N", min=1, help="Search N times as long. It is saved.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Mine even what is up to date.")] = False,
    afresh: Annotated[bool, typer.Option("--afresh", help="Discard imported checks and mine new ones.")] = False,
    survivors: Annotated[bool, typer.Option("--survivors", help="Show every surviving mutant as a diff.")] = False,
    debug: Annotated[bool, typer.Option("--debug", help="Log what each phase tried, found and cost.")] = False,
    drafts: options.Drafts = False,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
    root: options.Root = Path(),
) -> None:
    """Find inputs that tell each fault's stages apart, and save fixtures.json."""
    from authoring.cases.strength import mining_summary
    from authoring.errors import Problem
    from authoring.mining.fixtures.notes import fault_problems
    from authoring.mining.fixtures.updating import Request, mine_workspace
    from authoring.spec.workspace import Workspace

    if debug:
        logging.basicConfig(format="debug: %(message)s")
        logging.getLogger("authoring").setLevel(logging.DEBUG)
    request = Request(seed, budget, drafts, force, afresh)
    summaries, problems = [], []
    for result in mine_workspace(Workspace.at(root), names or (), request, options.executors(jobs, scheduler)):
        if isinstance(result, Problem):
            problems.append(result)
        else:
            summaries.append(mining_summary(result, seed, drafts))
            problems += fault_problems(result.mechanism, result.fixtures, drafts)
    summaries.sort(key=lambda summary: summary["name"])
    if as_json:
        show_json({"mechanisms": summaries, "problems": problems})
    for summary in () if as_json else summaries:
        _show_mining(summary, survivors, is_alone=len(summaries) == 1)
    finish(problems)


def _show_mining(summary: dict[str, Any], everything: bool, *, is_alone: bool) -> None:
    name, survivors, undistinguished = summary["name"], summary["survivors"], summary["undistinguished"]
    state = "up to date" if summary["was_current"] else "mined"
    mutants = counted(summary["mutants"], "distinguishable mutant")
    show(f"{name}: {state}; {mutants}, {len(undistinguished)} that no input told apart")
    heading = ["  fault", "both fail", "only broken", "only attempt", "control", "mutation score by variant"]
    rows = [
        [
            f"  {fault['name']}",
            *fault["classes"].values(),
            " ".join(f"{score:g}%" for score in fault["scores"]) or "none, as there are no mutants",
        ]
        for fault in summary["faults"]
    ]
    if rows:
        show_table([heading, *rows])
    listed = survivors if everything else survivors[:_LISTED_SURVIVORS] if is_alone else []
    for survivor in listed:
        show(f"  model.py:{survivor['line']}: survives in {survivor['where']} ({survivor['operator']}):")
        show_diff(survivor["diff"], "    ")
    if len(listed) < len(survivors):
        show(f"  {counted(len(survivors), 'mutant')} in all survive some variant; --survivors shows each.")
    for mutant in undistinguished if everything else ():
        show(f"  model.py:{mutant['line']}: no input told this from the reference ({mutant['operator']}):")
        show_diff(mutant["diff"], "    ")
    if not summary["has_valid"]:
        tell(
            f"note: {name} has no `valid`, so only what `inputs` draws was tried. With it, the search also varies "
            "values directly, which is several times faster and finds exact boundaries and ties."
        )


@app.command()
def emit(
    names: options.Names = None,
    seed: options.Seed = 1,
    frozen: Annotated[
        bool, typer.Option("--frozen", help="Refuse missing or stale fixtures instead of mining.")
    ] = False,
    drafts: options.Drafts = False,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
    root: options.Root = Path(),
) -> None:
    """Write five verified cases for each fault to generated/."""
    from authoring.cases.emitting import Request, emit_workspace
    from authoring.files import shown
    from authoring.spec.workspace import Workspace

    workspace = Workspace.at(root)
    report = emit_workspace(workspace, names or (), Request(seed, drafts, frozen), options.executors(jobs, scheduler))
    if as_json:
        show_json(report)
        finish(report.problems)
    for title, ids in (("New content under existing ids", report.changed), ("Removed", report.removed)):
        if ids:
            more = f" and {len(ids) - _LISTED_IDS:,} more (--json lists all)" if len(ids) > _LISTED_IDS else ""
            show(f"{title}: {', '.join(ids[:_LISTED_IDS])}{more}")
    total = len(report.new) + len(report.changed) + len(report.unchanged)
    span = f" ({report.new[0]} to {report.new[-1]})" if report.new else ""
    show(
        f"{counted(total, 'case')} in {shown(workspace.generated)}: {len(report.new):,} new{span}, "
        f"{len(report.changed):,} changed, {len(report.unchanged):,} unchanged."
    )
    finish(report.problems)


@app.command()
def verify(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="PATH", help="Records or folders. The default is generated/."),
    ] = None,
    no_sandbox: options.NoSandbox = False,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
    root: options.Root = Path(),
) -> None:
    """Check records' hashes, run their scripts again and compare."""
    from authoring.cases.verifying import verify_paths

    report = verify_paths(paths or (), root, options.executors(jobs, scheduler), sandbox=not no_sandbox)
    if as_json:
        show_json(report)
    else:
        show(f"{counted(len(report.passed), 'record')} verified, {len(report.failed):,} failed.")
    finish(report.problems)
