"""evaluate and invent, and what every command that takes --model shares."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, NoReturn

import typer

from authoring.cli import options
from authoring.cli.output import complain, counted, show, show_json, tell
from authoring.errors import Problem, bad_input, exit_code

if TYPE_CHECKING:
    from authoring.commands.evaluating.run import Evaluation
    from authoring.models.asking import Asker

app = typer.Typer()

NEEDS_REPLIES = 3


def _model_name(name: str) -> str:
    if not name or name.split() != [name] or not name.isprintable():
        raise typer.BadParameter("give a name as Inspect AI takes it, such as openai/NAME or vllm/NAME")
    return name


_MODEL_HELP = "As Inspect AI names it, such as openai/NAME or vllm/NAME."
Model = Annotated[str | None, typer.Option("--model", metavar="MODEL", parser=_model_name, help=_MODEL_HELP)]
Batch = Annotated[
    Path | None,
    typer.Option("--batch", metavar="DIR", help="Call nothing: write DIR/requests.jsonl, and read DIR/results.jsonl."),
]
MaxRequests = Annotated[
    int | None, typer.Option("--max-requests", metavar="N", min=0, help="Send or write at most N new requests.")
]


def refuse_without_model(batch: Path | None, max_requests: int | None) -> None:
    if batch or max_requests is not None:
        raise bad_input("--batch and --max-requests need --model")


@contextmanager
def asking(root: Path, batch: Path | None, max_requests: int | None) -> Iterator["Asker"]:
    from authoring.cli.progress import TerminalProgress
    from authoring.models.asking import Asker
    from authoring.spec.workspace import Workspace

    with Asker(Workspace(root.absolute()).replies, TerminalProgress(), batch=batch, max_requests=max_requests) as asker:
        try:
            yield asker
        finally:
            if asker.new or asker.reused:
                tokens = sum(each.input_tokens for each in asker.new), sum(each.output_tokens for each in asker.new)
                spent = f"{len(asker.new):,} new, with {tokens[0]:,} tokens in and {tokens[1]:,} out"
                tell(f"Replies: {spent}; {asker.reused:,} kept from before.")


def finish_asking(asker: "Asker", problems: Sequence[Problem] = ()) -> NoReturn:
    complain(problems := [*problems, *asker.problems])
    raise typer.Exit(NEEDS_REPLIES if asker.written else exit_code(problems))


def _variants(text: str | None) -> list[int] | None:
    try:
        return None if text is None else [int(each) for each in text.split(",")]
    except ValueError:
        raise bad_input(f"--variants is `{text}`; give numbers with commas between them, such as 1,2") from None


@app.command()
def evaluate(
    models: Annotated[
        list[str], typer.Option("--model", metavar="MODEL", parser=_model_name, help=f"{_MODEL_HELP} May be repeated.")
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The verdicts, as JSON Lines. Runs add up in it.")],
    names: options.Names = None,
    epochs: Annotated[int, typer.Option(metavar="N", min=1, help="Replies to ask for, for each case.")] = 1,
    hints: Annotated[
        Literal["none", "failures", "attempt"], typer.Option(help="What a prompt shows beside the broken code.")
    ] = "failures",
    split: Annotated[str | None, typer.Option(metavar="S", help="Only train, validation or test.")] = None,
    variants: Annotated[str | None, typer.Option(metavar="1,2", help="Only these variants of each fault.")] = None,
    limit: Annotated[int | None, typer.Option(metavar="N", min=1, help="Only the first N cases.")] = None,
    temperature: Annotated[
        float | None, typer.Option(metavar="T", min=0, help="The default is the provider's.")
    ] = None,
    max_tokens: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Of a reply. The default is the provider's.")
    ] = None,
    search: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="Try up to N inputs against a repair; 0 for none.")
    ] = None,
    batch: Batch = None,
    max_requests: MaxRequests = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
    root: options.Root = Path(),
) -> None:
    """Ask a model to repair cases, score its replies, and say how hard the cases were."""
    from authoring.commands.evaluating import run
    from authoring.models.messages import Sampling
    from authoring.scoring.scorer import Scorer

    scorer = Scorer(root) if search is None else Scorer(root, search)
    sampling = Sampling(temperature, max_tokens)
    plan = run.Plan(models, names or (), epochs, hints, split, _variants(variants), limit, sampling)
    with asking(root, batch, max_requests) as asker:
        report = run.evaluate(scorer, plan, out, asker, options.executors(jobs, scheduler))
    if as_json:
        show_json({"models": report.models, "unrated": report.unrated, "agreements": report.agreements})
    else:
        _show_evaluation(report, out)
    finish_asking(asker, report.problems)


def _show_evaluation(report: "Evaluation", out: Path) -> None:
    for each in report.models:
        counts = each.verdicts | {ending.replace("_", " "): count for ending, count in each.endings.items() if count}
        scope = f"{counted(len(each.solve_rates), 'case')} in {counted(each.groups, 'group')}"
        show(f"{each.model}: {scope}; {', '.join(f'{count:,} {name}' for name, count in counts.items())}")
        for name, rate in each.pass_at_k.items():
            show(f"  {name:8} {rate.mean:.3f}  (95% interval over groups: {rate.low:.3f} to {rate.high:.3f})")
        never, always = (sum(rate == end for rate in each.solve_rates.values()) for end in (0, 1))
        sometimes = len(each.solve_rates) - never - always
        show(f"  cases solved never: {never:,}, sometimes: {sometimes:,}, always: {always:,}")
    for model, cases in report.unrated.items():
        if cases:
            show(f"{model}: no rate yet for {counted(len(cases), 'case')}, such as {cases[0]}")
    if report.agreements:
        show("\nThese may be unfair, as replies agree with each other against the reference. Read their contracts:")
    for found in report.agreements:
        show(f"  {', '.join(found.cases)} ({found.family}): in {found.agreeing} of {found.replies}, {found.text}")
    if report.models:
        show(f"\nThe verdicts are in {out}, for `export --verdicts` and `suggest --from`.")


@app.command()
def invent(
    topic: Annotated[str, typer.Argument(metavar="TOPIC", help="A domain, such as 'payroll' or 'rail timetables'.")],
    model: Annotated[str, typer.Option("--model", metavar="MODEL", parser=_model_name, help=_MODEL_HELP)],
    count: Annotated[
        int, typer.Option(metavar="N", min=1, help="How many the workspace is to have on this topic, by this model.")
    ] = 1,
    batch: Batch = None,
    max_requests: MaxRequests = None,
    jobs: options.Jobs = None,
    as_json: options.Json = False,
    root: options.Root = Path(),
) -> None:
    """Have a model write new mechanisms, and keep those that a second solution agrees with."""
    from authoring.commands.inventing import run
    from authoring.spec.workspace import Workspace

    with asking(root, batch, max_requests) as asker:
        report = run.invent(Workspace(root.absolute()), topic, model, count, asker, options.executors(jobs))
    if as_json:
        invented, dropped = [each._asdict() for each in report.invented], [each._asdict() for each in report.dropped]
        show_json({"invented": invented, "dropped": dropped})
        finish_asking(asker, report.problems)
    for name, reason, requests in report.dropped:
        show(f"Dropped {name} after {counted(requests, 'request')}: {reason}")
    for name, faults, requests in report.invented:
        if requests:
            show(f"Invented {name}, with {counted(len(faults), 'fault')}, in {counted(requests, 'request')}.")
    show(f"The workspace has {counted(len(report.invented), 'mechanism')} on this topic by {model}.")
    if len(report.invented) >= count:
        show("Next: fm-author emit --seed 1. A higher --count invents more.")
    finish_asking(asker, report.problems)
