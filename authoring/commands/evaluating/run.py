"""Ask for repairs, and have them scored as any file of samples is."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from authoring.cases.splits import Splits
from authoring.commands.evaluating.agreement import Agreement, agreements, save_agreements
from authoring.commands.evaluating.rates import Rates, rates
from authoring.commands.evaluating.rows import Row, add_rows, read_rows, slot
from authoring.errors import Problem, Report, bad_input
from authoring.files import shown
from authoring.models.asking import Asker
from authoring.models.messages import Request, Sampling
from authoring.sandbox.choosing import chosen_sandbox
from authoring.sandbox.tasks import Executors
from authoring.scoring.batch import score_samples
from authoring.scoring.prompts import Hints, repair_prompt, require_hints
from authoring.scoring.scorer import Scorer
from authoring.scoring.selecting import all_records, selected
from authoring.spec.workspace import Workspace, slug
from authoring.values import sha256


@dataclass(frozen=True)
class Plan:
    models: Sequence[str]
    names: Sequence[str] = ()
    epochs: int = 1
    hints: Hints = "failures"
    split: str | None = None
    variants: Sequence[int] | None = None
    limit: int | None = None
    sampling: Sampling = Sampling()


@dataclass
class Evaluation(Report):
    models: list[Rates] = field(default_factory=list)
    """Each that the output has verdicts of, on these cases and with these hints."""
    unrated: dict[str, list[str]] = field(default_factory=dict)
    """By model, the cases that lack a reply or a verdict."""
    agreements: list[Agreement] = field(default_factory=list)


class _Task(NamedTuple):
    id: str
    family: str
    group: str
    fingerprint: str
    prompt: str


def evaluate(scorer: Scorer, plan: Plan, out: Path, asker: Asker, executors: Executors) -> Evaluation:
    # What can be refused is refused before a model is paid.
    require_hints(plan.hints)
    chosen_sandbox(True)
    read_rows(out)
    workspace, report = Workspace.at(scorer.root), Evaluation()
    tasks = _tasks(workspace, scorer, plan)

    def requests(model: str, task: _Task) -> list[Request]:
        return [Request(model, task.prompt, sample, plan.sampling) for sample in range(1, plan.epochs + 1)]

    models, verdicts, asked_by = list(dict.fromkeys(plan.models)), [], {}
    replies = asker.replies(each for model in models for task in tasks for each in requests(model, task))
    for model in models:
        samples = []
        for task in tasks:
            if all(each.key in replies for each in requests(model, task)):
                for each in requests(model, task):
                    row = {"task_id": task.id, "model": model, "hints": plan.hints, "sample": each.sample}
                    samples.append(row | {"solution": replies[each.key].text, "ending": replies[each.key].ending})
                    asked_by[slot(row)] = each.key
        scored = _scored(scorer, samples, _store(workspace, model, plan.hints), executors, report.problems)
        rated = {row["task_id"] for row in scored}
        report.unrated[model] = [task.id for task in tasks if task.id not in rated]
        verdicts += scored

    groups = {task.id: task.group for task in tasks}
    fingerprints = {task.id: task.fingerprint for task in tasks}
    rows = [
        row
        for row in add_rows(out, verdicts)
        if row["task_id"] in groups and row.get("hints") == plan.hints and isinstance(row.get("model"), str)
        if row.get("case_fingerprint") == fingerprints[row["task_id"]]
        if row["model"] not in models or row["task_id"] not in report.unrated[row["model"]]
    ]
    report.models = [rates(name, rows, groups) for name in sorted({row["model"] for row in rows})]
    families = {task.id: task.family for task in tasks}
    report.agreements = agreements(scorer, verdicts, families, asked_by, executors)
    save_agreements(workspace, report.agreements, {families[row["task_id"]] for row in verdicts})
    return report


def _tasks(workspace: Workspace, scorer: Scorer, plan: Plan) -> list[_Task]:
    names, paths = workspace.select(plan.names), all_records(workspace)
    paths = [path for path in paths if not plan.names or path.relative_to(workspace.generated).parts[0] in names]
    tasks = []
    for _, case in islice(selected(paths, plan.split, plan.variants, Splits()), plan.limit):
        scorer.harness(case)
        prompt = repair_prompt(case, plan.hints)
        tasks.append(_Task(case.id, case.family, case.evaluation_group, case.fingerprint, prompt))
    if not tasks:
        message = "has no case of those mechanisms, in that split and among those variants"
        raise bad_input(message, shown(workspace.generated))
    return tasks


def _store(workspace: Workspace, model: str, hints: Hints) -> Path:
    """Where scoring resumes from, and where `report` looks."""
    return workspace.verdicts / f"{slug(model)}-{sha256(model)[:6]}.{hints}.jsonl"


def _scored(
    scorer: Scorer, samples: list[Row], store: Path, executors: Executors, problems: list[Problem]
) -> list[Row]:
    """The samples with their verdicts. A case has all of its own, or none."""
    if not samples:
        return []
    with TemporaryDirectory() as folder:
        path = Path(folder, "samples.jsonl")
        path.write_text("".join(json.dumps(row) + "\n" for row in samples))
        found = score_samples(scorer, path, store, executors, keep_others=True).problems
    unscored = set()
    for problem in found:
        if problem.path != shown(path):
            problems += [problem] if problem.kind != "notice" else []
        elif problem.line:
            unscored.add(case_id := samples[problem.line - 1]["task_id"])
            problems.append(replace(problem, path=case_id, line=None))
        else:
            problems.append(replace(problem, path=""))
    verdicts = {slot(row): row for row in read_rows(store)}
    return [verdicts[slot(row)] for row in samples if row["task_id"] not in unscored]
