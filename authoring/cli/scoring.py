"""score."""

import sys
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from authoring.cli import options
from authoring.cli.output import counted, finish, show, show_json, show_table, tell
from authoring.errors import bad_input

if TYPE_CHECKING:
    from authoring.scoring.batch import Adjust
    from authoring.scoring.judging import Score

app = typer.Typer()


@app.command()
def score(
    case: Annotated[str | None, typer.Argument(metavar="CASE", help="An id, or a case.json.")] = None,
    candidate: Annotated[
        Path | None, typer.Argument(metavar="CANDIDATE", help="Code or a reply; - reads stdin.")
    ] = None,
    samples: Annotated[Path | None, typer.Option(metavar="IN.jsonl", help="Rows of task_id and solution.")] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="OUT.jsonl", help="The rows with verdicts. A rerun resumes.")
    ] = None,
    fresh: Annotated[int, typer.Option(metavar="N", min=0, help="Add N new hidden checks from the mechanism.")] = 0,
    seed: Annotated[int, typer.Option(metavar="N", help="Chooses the fresh checks.")] = 1,
    cpu_seconds: Annotated[int | None, typer.Option(metavar="N", min=1, help="CPU time for each candidate.")] = None,
    show_hidden: Annotated[bool, typer.Option("--show-hidden", help="Show the first failing hidden check.")] = False,
    no_sandbox: options.NoSandbox = False,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
    root: options.Root = Path(),
) -> None:
    """Grade one repair, or a file of them, against hidden checks."""
    from authoring import limits
    from authoring.cases.store import find_record
    from authoring.files import read_python
    from authoring.scoring.batch import score_samples
    from authoring.scoring.judging import judge, read_case
    from authoring.spec.workspace import Workspace

    adjust = _adjustment(root, fresh, seed, cpu_seconds)
    if samples and out and not case:
        executors = options.executors(jobs, scheduler)
        report = score_samples(Workspace.at(root), samples, out, adjust, executors, sandbox=not no_sandbox)
        if report.resumed:
            tell(f"Kept {counted(report.resumed, 'verdict')} that {out} already had.")
        if as_json:
            show_json(report.summary | {"problems": report.problems})
        else:
            _show_summary(report.summary)
        finish(report.problems)
    if not case or not candidate or samples or out:
        raise bad_input("give either CASE and CANDIDATE, or --samples and --out")
    record, harness = read_case(find_record(case, root))
    text = sys.stdin.read(limits.SOURCE_BYTES + 1) if str(candidate) == "-" else read_python(candidate)
    result = judge(adjust(harness, record), text, sandbox=not no_sandbox, reveal=show_hidden)
    # The verdict is JSON with or without --json, which only drops the explanation beside it.
    show_json({"verdict": result.verdict, "id": record["id"]} | asdict(result))
    if not as_json:
        _explain(result)
    raise typer.Exit(0 if result.repaired else 1)


def _adjustment(root: Path, fresh: int, seed: int, cpu_seconds: int | None) -> "Adjust":
    fresh_checks = None
    if fresh:
        from authoring.scoring.fresh import FreshChecks
        from authoring.spec.workspace import Workspace

        fresh_checks = FreshChecks(Workspace.at(root), fresh, seed)

    def adjust(harness: Any, record: Any) -> Any:
        harness = fresh_checks.added_to(harness, record) if fresh_checks else harness
        return replace(harness, cpu_seconds=cpu_seconds) if cpu_seconds else harness

    return adjust


def _explain(result: "Score") -> None:
    from authoring.values import brief

    sys.stdout.flush()
    tell(str(result))
    for check in filter(None, (result.first_failure, result.hidden_failure)):
        tell(f"  check     {check.label}")
        for title, value in (("arguments", check.args), ("actual", check.actual), ("expected", check.expected)):
            tell(f"  {title:9} {brief(value, 2000)}")


def _show_summary(summary: dict[str, Any]) -> None:
    counts = ", ".join(f"{count:,} {verdict}" for verdict, count in summary["verdicts"].items())
    show(f"{counted(summary['samples'], 'sample')}: {counts}")
    if summary["samples"]:
        rows = [
            [level.replace("_", " "), len(summary["by"][level]), *(f"{value:.3f}" for value in figures.values())]
            for level, figures in summary["pass_at_k"].items()
        ]
        show_table([["mean by", "count", *summary["pass_at_k"]["case"]], *rows])
