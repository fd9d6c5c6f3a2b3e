"""score and checkout."""

import json
import shlex
import sys
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, NoReturn

import typer

from authoring.cli import options
from authoring.cli.output import counted, finish, show, show_json, show_table, tell
from authoring.errors import bad_input

if TYPE_CHECKING:
    from authoring.sandbox.tasks import Executors
    from authoring.scoring.judging import FailedCheck, Score
    from authoring.scoring.scorer import Candidate, Scorer
    from authoring.values.convention import Convention

app = typer.Typer()


@app.command()
def score(
    case: Annotated[str | None, typer.Argument(metavar="CASE", help="An id, or a case.json.")] = None,
    candidate: Annotated[
        Path | None, typer.Argument(metavar="CANDIDATE", help="Code, a reply or an edited folder; - reads stdin.")
    ] = None,
    samples: Annotated[Path | None, typer.Option(metavar="IN.jsonl", help="Rows of task_id and solution.")] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="OUT.jsonl", help="The rows with verdicts. A rerun resumes.")
    ] = None,
    search: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="Try up to N inputs against a candidate; 0 for none.")
    ] = None,
    keep: Annotated[bool, typer.Option("--keep", help="Save what only the search caught in wrong/.")] = False,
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
    """Grade one repair, or a file of them, against hidden checks and a search."""
    from authoring.scoring.scorer import Scorer
    from authoring.scoring.searching import SCORE_EFFORT

    scorer = Scorer(root, SCORE_EFFORT if search is None else search, fresh, seed, cpu_seconds, not no_sandbox)
    if keep and not scorer.search:
        raise bad_input("--keep saves what the search finds, so it cannot go with --search 0")
    if samples and out and not (case or visible):
        _score_batch(scorer, samples, out, options.executors(jobs, scheduler), keep, as_json)
    if not case or not candidate or samples or out:
        raise bad_input("give either CASE and CANDIDATE, or --samples and --out; --visible is for one candidate")
    if visible and (fresh or show_hidden or search or keep):
        raise bad_input(
            "--visible runs no hidden checks, so it cannot go with --fresh, --search, --keep or --show-hidden"
        )
    if visible:
        _score_visible(scorer, case, _read(candidate), as_json)
    _score_one(scorer, case, _read(candidate), show_hidden, keep, as_json)


@app.command()
def checkout(
    case: Annotated[str, typer.Argument(metavar="CASE", help="An id, or a case.json.")],
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    stage: Annotated[Literal["broken", "attempt", "fixed"], typer.Option(help="Whose edit to apply.")] = "broken",
    as_json: options.Json = False,
    root: options.Root = Path(),
) -> None:
    """Write a harvested case's source as a folder, to edit and then score."""
    from authoring.commands.checking_out import check_out

    report = check_out(case, folder, stage, root)
    if as_json:
        show_json(asdict(report))
    else:
        show(f"Wrote {counted(len(report.files), 'file')} to {folder}, with the {stage} stage of {report.id}.")
        if report.requirements:
            show(f"It needs {', '.join(report.requirements)}.")
        show(f"Edit it, then run: {shlex.join(['fm-author', 'score', case, str(folder)])}")
    finish(report.problems)


def _score_one(
    scorer: "Scorer", name: str, candidate: "Candidate", reveal: bool, keeps: bool, as_json: bool
) -> NoReturn:
    from authoring.scoring.cases import find_case
    from authoring.scoring.keeping import NOT_ONE_FILE, code_to_keep, keep, require_mechanism
    from authoring.spec.workspace import Workspace

    case = find_case(name, scorer.root)
    if keeps:
        require_mechanism(Workspace.at(scorer.root), case)
    trial = scorer.trial(case, candidate)
    result = scorer.completed(case, trial, reveal=True)
    found, result = result.hidden_failure, result if reveal else replace(result, hidden_failure=None)
    # The verdict is JSON with or without --json, which only drops the explanation beside it.
    show_json({"verdict": result.verdict, "id": case.id} | asdict(result))
    if not as_json:
        _explain(result, case.convention, trial.harness.broken.entry)
    if keeps and result.is_caught_by_search and found and trial.program:
        if code := code_to_keep(trial.harness, trial.program, sandbox=scorer.sandbox):
            _tell_kept([keep(Workspace.at(scorer.root), case, code, found)])
        else:
            tell(f"Not kept: {NOT_ONE_FILE}.")
    raise typer.Exit(0 if result.repaired else 1)


def _read(candidate: Path) -> "Candidate":
    from authoring import limits
    from authoring.files import python_text
    from authoring.scoring.scorer import as_candidate

    if str(candidate) == "-":
        return python_text(sys.stdin.buffer.read(limits.SOURCE_BYTES + 1), "standard input")
    return as_candidate(candidate)


def _tell_kept(paths: list[Path]) -> None:
    from authoring.files import shown

    for path in paths:
        tell(f"Kept {shown(path)}")
    if paths:
        tell("Run `fm-author emit` to add to the stored checks.")


def _explain(result: "Score", convention: "Convention", name: str) -> None:
    sys.stdout.flush()
    tell(str(result))
    if result.not_searched:
        tell(f"  not searched: {result.not_searched}")
    if result.faults_fixed or result.faults_total > 1:
        faults = counted(result.faults_total, "fault")
        tell(f"  mended {result.faults_fixed} of {faults}, with an edit precision of {result.edit_precision:.2f}")
    for check in filter(None, (result.first_failure, result.hidden_failure)):
        tell(f"  check     {check.label}")
        _show_failure(check, convention, name)


def _show_failure(check: "FailedCheck", convention: "Convention", name: str) -> None:
    from authoring.scoring.feedback import failure_lines

    for line in failure_lines(convention, check.args, check.actual, check.expected, name):
        tell(f"      {line}")


def _score_visible(scorer: "Scorer", case: str, candidate: "Candidate", as_json: bool) -> NoReturn:
    from authoring.scoring.cases import find_case
    from authoring.scoring.judging import Trial
    from authoring.scoring.scorer import as_judged

    harness = scorer.harness(found := find_case(case, scorer.root), visible=True)
    trial = Trial(harness, as_judged(found, candidate), sandbox=scorer.sandbox)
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
                _show_failure(failure, harness.convention, trial.harness.broken.entry)
        if result.reason:
            tell(str(result))
        if result.verdict == "timeout" and len(outcomes) < len(harness.labels):
            tell(f"It had reached: {harness.convention.show_call(json.loads(harness.args[len(outcomes)]))}")
        caution = " The hidden checks were not run, so this may not be a whole repair." if result.repaired else ""
        tell(f"Passed {result.visible_passed} of {counted(result.visible_total, 'visible check')}.{caution}")
    raise typer.Exit(0 if result.repaired else 1)


def _score_batch(
    scorer: "Scorer", samples: Path, out: Path, executors: "Executors", keeps: bool, as_json: bool
) -> NoReturn:
    from authoring.scoring.batch import score_samples

    report = score_samples(scorer, samples, out, executors, keep_finds=keeps)
    _tell_kept(sorted(report.kept))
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
