"""suggest."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from authoring.cli import models, options
from authoring.cli.output import counted, finish, show, show_diff, show_json, tell
from authoring.errors import bad_input

if TYPE_CHECKING:
    from authoring.commands.learning import Learned
    from authoring.commands.suggesting import Suggestions
    from authoring.values.convention import Convention

app = typer.Typer()

_USUAL_COUNT = 6


@app.command()
def suggest(
    name: Annotated[str, typer.Argument(metavar="NAME", help="A mechanism. It need have no faults yet.")],
    count: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="How many to propose at most: 6, or all with --from.")
    ] = None,
    combine: Annotated[
        int | None, typer.Option(metavar="K", min=2, max=4, help="Propose faults that each combine K existing ones.")
    ] = None,
    verdicts: Annotated[
        Path | None, typer.Option("--from", metavar="VERDICTS", help="Make them of the wrong replies in this file.")
    ] = None,
    model: models.Model = None,
    batch: models.Batch = None,
    max_requests: models.MaxRequests = None,
    write: Annotated[bool, typer.Option("--write", help="Add them to mechanism.yaml.")] = False,
    as_json: options.Json = False,
    root: options.Root = Path(),
) -> None:
    """Propose faults, each with a failed fix, or complete those that have none."""
    from authoring.commands import suggesting
    from authoring.spec.workspace import Workspace

    if len([each for each in (combine, verdicts, model) if each]) > 1:
        raise bad_input("give only one of --combine, --from and --model")
    workspace = Workspace.at(root)
    if model:
        with models.asking(root, batch, max_requests) as asker:
            result = suggesting.suggest_with_model(workspace, name, count or _USUAL_COUNT, model, asker, write=write)
        _show(result, name, write, as_json)
        models.finish_asking(asker, result.problems)
    models.refuse_without_model(batch, max_requests)
    if verdicts:
        from authoring.commands.learning import learn_from

        learned = learn_from(workspace, name, verdicts, options.executors(None), most=count, write=write)
        _show_learned(learned, name, write, as_json)
        finish(learned.problems)
    result = suggesting.suggest(workspace, name, count or _USUAL_COUNT, combine=combine or 0, write=write)
    _show(result, name, write, as_json)
    finish(result.problems)


def _show(result: "Suggestions", name: str, is_written: bool, as_json: bool) -> None:
    found = result.found
    if as_json:
        show_json({"suggestions": found})
    else:
        _show_each(found, result.convention)
    if found and found[0]["completes"]:
        tell(f"{'Added' if is_written else '--write adds'} {counted(len(found), 'attempt')} to mechanism.yaml.")
        tell(f"Once every fault has one, `fm-author suggest {name}` proposes new faults.")
    elif found and is_written:
        tell(f"Added {counted(len(found), 'draft')}. Try them with `fm-author emit {name} --drafts`;")
        tell("to keep one, read its prose and remove `draft: true`.")
    elif found:
        tell("--write adds these to mechanism.yaml as drafts.")


def _show_learned(learned: "Learned", name: str, is_written: bool, as_json: bool) -> None:
    found = learned.suggestions
    if as_json:
        show_json({"suggestions": found, "wrong": learned.wrong, "unused": learned.unused})
    else:
        _show_each(found, learned.convention)
        for path in learned.wrong:
            show(f"A failed fix for {path}")
    replaced = sum(each["completes"] for each in found)
    new, fixes = counted(len(found) - replaced, "new draft"), f"{replaced:,} in place of a machine-made one"
    tell(f"Different wrong replies: {learned.replies:,}. They give {new}.")
    tell(f"Real failed fixes: {fixes}, and {len(learned.wrong):,} for wrong/.")
    for reason, count in learned.unused.most_common():
        tell(f"  {count:,} {reason}")
    if found or learned.wrong:
        tell(f"Written. Try them with `fm-author emit {name} --drafts`." if is_written else "--write saves them.")


def _show_each(found: list[dict[str, Any]], convention: "Convention") -> None:
    for rank, each in enumerate(found, 1):
        show(f"{rank}. {each['name']}: {each['title']} (line {each['line']})")
        for stage, key in (("broken", "witness"), ("attempt", "attempt_witness")):
            fixes = ", which fixes that input" if stage == "attempt" and each["attempt_mends_witness"] else ""
            show(f"   {stage}{fixes}:")
            show_diff(each[f"{stage}_diff"], "     ")
            args, actual, expected = each[key].values()
            results = f"{convention.brief(actual)}, not {convention.brief(expected)}"
            show(f"     {convention.brief_input(args)} gives {results}")
        show()
