"""score."""

import json
import sys
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

import typer

from authoring.cli import options
from authoring.cli.output import counted, finish, show, show_json, show_table, tell
from authoring.errors import bad_input

if TYPE_CHECKING:
    from authoring.cases.case import Case
    from authoring.sandbox.tasks import Executors
    from authoring.scoring.batch import Adjust
    from authoring.scoring.harness import Harness
    from authoring.scoring.judging import FailedCheck, Score
    from authoring.values.convention import Convention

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
    visible: Annotated[
        bool, typer.Option("--visible", help="Run only the visible checks, and show each. A public record is enough.")
    ] = False,
    no_sandbox: options.NoSandbox = False,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
    root: options.Root = Path(),
) -> None:
    """Grade one repair, or a file of them, against hidden checks."""
    if samples and out and not (case or visible):
        adjust = _adjustment(root, fresh, seed, cpu_seconds, sandbox=not no_sandbox)
        _score_batch(root, samples, out, adjust, options.executors(jobs, scheduler), not no_sandbox, as_json)
    if not case or not candidate or samples or out:
        raise bad_input("give either CASE and CANDIDATE, or --samples and --out; --visible is for one candidate")
    if visible and (fresh or show_hidden):
        raise bad_input("--visible runs no hidden checks, so it cannot go with --fresh or --show-hidden")
    if visible:
        _score_visible(case, root, candidate, cpu_seconds, not no_sandbox, as_json)

    from authoring.scoring.cases import find_case
    from authoring.scoring.judging import judge

    found = find_case(case, root)
    harness = _adjustment(root, fresh, seed, cpu_seconds, sandbox=not no_sandbox)(found)
    result = judge(harness, _text_of(candidate), sandbox=not no_sandbox, reveal=show_hidden)
    # The verdict is JSON with or without --json, which only drops the explanation beside it.
    show_json({"verdict": result.verdict, "id": found.id} | asdict(result))
    if not as_json:
        _explain(result, harness.convention)
    raise typer.Exit(0 if result.repaired else 1)


def _text_of(candidate: Path) -> str:
    from authoring import limits
    from authoring.files import python_text, read_python

    if str(candidate) == "-":
        return python_text(sys.stdin.buffer.read(limits.SOURCE_BYTES + 1), "standard input")
    return read_python(candidate)


def _adjustment(root: Path, fresh: int, seed: int, cpu_seconds: int | None, *, sandbox: bool) -> "Adjust":
    from authoring.scoring.cases import harness_of

    fresh_checks = None
    if fresh:
        from authoring.scoring.fresh import FreshChecks
        from authoring.spec.workspace import Workspace

        fresh_checks = FreshChecks(Workspace.at(root), fresh, seed, sandbox=sandbox)

    def adjust(case: "Case") -> "Harness":
        harness = fresh_checks.added_to(case) if fresh_checks else harness_of(case)
        return replace(harness, cpu_seconds=cpu_seconds) if cpu_seconds else harness

    return adjust


def _explain(result: "Score", convention: "Convention") -> None:
    sys.stdout.flush()
    tell(str(result))
    if result.faults_fixed or result.faults_total > 1:
        faults = counted(result.faults_total, "fault")
        tell(f"  mended {result.faults_fixed} of {faults}, with an edit precision of {result.edit_precision:.2f}")
    for check in filter(None, (result.first_failure, result.hidden_failure)):
        tell(f"  check     {check.label}")
        _show_failure(check, convention)


def _show_failure(check: "FailedCheck", convention: "Convention") -> None:
    from authoring.scoring.feedback import failure_lines

    for line in failure_lines(convention, check.args, check.actual, check.expected):
        tell(f"      {line}")


def _score_visible(
    case: str, root: Path, candidate: Path, cpu_seconds: int | None, sandbox: bool, as_json: bool
) -> NoReturn:
    from authoring.scoring.cases import find_case, visible_harness
    from authoring.scoring.judging import Trial

    harness = visible_harness(found := find_case(case, root))
    harness = replace(harness, cpu_seconds=cpu_seconds or harness.cpu_seconds)
    trial = Trial(harness, _text_of(candidate), sandbox=sandbox)
    result, outcomes = trial.score(), trial.visible_outcomes()
    if as_json or not sys.stdout.isatty():
        # Only the hidden checks can tell a repair.
        verdict = "passed" if result.repaired else result.verdict
        fields = {key: getattr(result, key) for key in ("visible_passed", "visible_total", "reason", "first_failure")}
        show_json({"verdict": verdict, "id": found.id} | fields | {"failures": [*filter(None, outcomes)]})
        sys.stdout.flush()
    if not as_json:
        for label, failure in zip(harness.labels, outcomes):
            tell(f"{'FAIL' if failure else 'ok':5} {label}")
            if failure:
                _show_failure(failure, harness.convention)
        if result.reason:
            tell(str(result))
        if result.verdict == "timeout" and len(outcomes) < len(harness.labels):
            tell(f"It had reached: {harness.convention.show_call(json.loads(harness.args[len(outcomes)]))}")
        caution = " The hidden checks were not run, so this may not be a whole repair." * result.repaired
        tell(f"Passed {result.visible_passed} of {counted(result.visible_total, 'visible check')}.{caution}")
    raise typer.Exit(0 if result.repaired else 1)


def _score_batch(
    root: Path, samples: Path, out: Path, adjust: "Adjust", executors: "Executors", sandbox: bool, as_json: bool
) -> NoReturn:
    from authoring.scoring.batch import score_samples
    from authoring.spec.workspace import Workspace

    report = score_samples(Workspace.at(root), samples, out, adjust, executors, sandbox=sandbox)
    if report.resumed:
        tell(f"Kept {counted(report.resumed, 'verdict')} that {out} already had.")
    if as_json:
        show_json(report.summary | {"problems": report.problems})
    else:
        _show_summary(report.summary)
    finish(report.problems)


def _show_summary(summary: dict[str, Any]) -> None:
    counts = ", ".join(f"{count:,} {verdict}" for verdict, count in summary["verdicts"].items())
    show(f"{counted(summary['samples'], 'sample')}: {counts}")
    if summary["samples"]:
        mended = f"{summary['faults_fixed']:,} of {counted(summary['faults_total'], 'fault')} mended"
        of_repairs = summary["edit_precision_of_repairs"]
        among_repairs = "" if of_repairs is None else f", and {of_repairs:.3f} among the repairs"
        show(f"{mended}; mean edit precision {summary['edit_precision']:.3f}{among_repairs}")
        rows = [
            [level.replace("_", " "), len(summary["by"][level]), *(f"{value:.3f}" for value in figures.values())]
            for level, figures in summary["pass_at_k"].items()
        ]
        show_table([["mean by", "count", *summary["pass_at_k"]["case"]], *rows])
