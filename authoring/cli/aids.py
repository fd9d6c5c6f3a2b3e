"""check, try, list, show and import."""

import sys
import textwrap
from pathlib import Path
from typing import Annotated, Any

import typer

from authoring.cli import options
from authoring.cli.output import complain, counted, finish, show, show_diff, show_json, show_table, tell

app = typer.Typer()


@app.command()
def check(
    names: options.Names = None,
    strict: Annotated[bool, typer.Option("--strict", help="Exit 1 on warnings too.")] = False,
    jobs: options.Jobs = None,
    as_json: options.Json = False,
    root: options.Root = Path(),
) -> None:
    """Review mechanisms, and report each problem with its place."""
    from authoring.commands.check.findings import check_workspace
    from authoring.spec.workspace import Workspace

    problems = check_workspace(Workspace.at(root), names or (), options.executors(jobs))
    errors, warnings = sum(each.is_error for each in problems), sum(each.kind == "warning" for each in problems)
    if as_json:
        show_json({"errors": errors, "warnings": warnings, "problems": problems})
    else:
        complain(problems, sys.stdout)
        show(f"{counted(errors, 'error')}, {counted(warnings, 'warning')}.")
    raise typer.Exit(1 if errors or (strict and warnings) else 0)


@app.command("try")
def try_(
    target: Annotated[str, typer.Argument(metavar="NAME[/FAULT]", help="A mechanism, or one of its faults.")],
    args: Annotated[
        str,
        typer.Argument(metavar="'ARGS'", help="A list, such as '[14, 25]': JSON, or Python under `values: python`."),
    ],
    keep: Annotated[str | None, typer.Option(metavar="LABEL", help="Add the input as an example.")] = None,
    as_json: options.Json = False,
    root: options.Root = Path(),
) -> None:
    """Show each stage's result for one input."""
    from authoring.commands.trying import try_input
    from authoring.spec.workspace import Workspace
    from authoring.values.convention import Convention

    tried = try_input(Workspace.at(root), target, args, keep)
    brief = Convention.of(tried).brief
    if as_json:
        show_json(tried)
    else:
        rows = [
            [fault, stage, _mark(result), brief(result["actual"], 2000)]
            for fault, stages in tried["faults"].items()
            for stage, result in stages.items()
        ]
        show_table([["fault", "stage", "check", "result"], ["", "fixed", "", brief(tried["fixed"], 2000)], *rows])
    if tried["valid"] is False:
        tell("warning: `valid` rejects this input.")
    if "doubt" in tried:
        tell(f"warning: no check may demand {tried['doubt']}.")
    if keep is not None:
        tell(f"Added the example `{keep}`.")


def _mark(result: dict[str, Any]) -> str:
    return "pass" if result["passed"] else "FAIL"


@app.command("list")
def list_(names: options.Names = None, as_json: options.Json = False, root: options.Root = Path()) -> None:
    """List mechanisms and faults with their ids."""
    from authoring.commands.listing import list_mechanisms
    from authoring.spec.workspace import Workspace

    mechanisms, problems = list_mechanisms(Workspace.at(root), names or [])
    rows = [["name", "ids", "state", "title"]]
    for mechanism in mechanisms:
        rows.append([mechanism["name"], "", f"fixtures {mechanism['fixtures']}", mechanism["title"]])
        for fault in mechanism["faults"]:
            state = ("draft, " if fault["draft"] else "") + counted(fault["cases"], "case")
            rows.append([f"  {fault['name']}", " to ".join(fault["ids"][::4]), state, fault["title"]])
    if as_json:
        show_json({"mechanisms": mechanisms, "problems": problems})
    else:
        show_table(rows)
    finish(problems)


@app.command("show")
def show_case(
    case: Annotated[str, typer.Argument(metavar="CASE", help="An id, or a record's path.")],
    as_json: options.Json = False,
    root: options.Root = Path(),
) -> None:
    """Show a case: its prose, diffs, and checks by stage."""
    from authoring.cases.store import find_record
    from authoring.commands.listing import describe_case
    from authoring.values.convention import Convention

    found = describe_case(find_record(case, root))
    convention = Convention.of(found)
    if as_json:
        show_json(found)
        return
    show(f"{found['id']}  {found['title']}\n{found['path']}\n")
    for key in ("contract", "abstract", "root_cause", "failed_approach", "repair"):
        if key in found:
            show(textwrap.fill(f"{key.replace('_', ' ').capitalize()}: {found[key]}", 100, subsequent_indent="  "))
    for stage, lines in found["diffs"].items():
        show(f"\nFrom broken to {stage}:")
        show_diff(lines)
    rows = [
        [
            each["label"],
            *map(_mark, each["stages"].values()),
            convention.brief_input(each["args"], 60),
            convention.brief(each["expected"], 40),
        ]
        for each in found["checks"]
    ]
    show()
    show_table([["check", "broken", *found["diffs"], "arguments", "expected"], *rows])


@app.command("import")
def import_(
    records: Annotated[list[Path], typer.Argument(metavar="RECORD", help="Records, or folders of them.")],
    reference: Annotated[Path | None, typer.Option(metavar="FILE.py", help="Defines `solve` or `reference`.")] = None,
    no_sandbox: options.NoSandbox = False,
    as_json: options.Json = False,
    root: options.Root = Path(),
) -> None:
    """Turn Failure Map records into a mechanism."""
    from authoring.commands.importing import import_records

    imported = import_records(root, records, reference, sandbox=not no_sandbox)
    if as_json:
        show_json({"mechanisms": imported})
    for mechanism in () if as_json else imported:
        faults = ", ".join(f"{name} ({ids[0]} to {ids[-1]})" for name, ids in mechanism.ids.items())
        show(f"Imported {mechanism.folder}: {faults}.")
    sys.stdout.flush()
    tell(
        "The imported code is now this workspace's own, and will run without a sandbox: read model.py and "
        "mechanism.yaml first, and review the inferred `inputs`.\n"
        "Next: fm-author emit. The published checks stay until `fm-author mine-fixtures NAME --afresh`."
    )
