"""An Inspect AI task: `inspect eval authoring/repair -T root=WORKSPACE`. It needs the `inspect` extra."""

from functools import partial
from pathlib import Path
from statistics import fmean

from anyio import to_thread
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import (
    CORRECT,
    INCORRECT,
    Metric,
    SampleScore,
    Score,
    Scorer,
    Target,
    accuracy,
    metric,
    scorer,
    stderr,
)
from inspect_ai.solver import TaskState, generate

from authoring.cases.case import Case
from authoring.cases.splits import Splits
from authoring.errors import bad_input
from authoring.sandbox.choosing import chosen_sandbox
from authoring.scoring.cases import case_at, find_case, record_path
from authoring.scoring.prompts import Hints, repair_prompt
from authoring.scoring.scorer import Scorer as RepairScorer
from authoring.scoring.searching import SCORE_EFFORT
from authoring.scoring.selecting import all_records, selected
from authoring.scoring.tally import Marks
from authoring.spec.workspace import Workspace

# Inspect puts the package's name in front by itself, but only for a package in site-packages.
_PREFIX = "" if "-packages" in __file__ else "authoring/"


@task(name=f"{_PREFIX}repair")
def repair(
    root: str = ".",
    cases: str | list[str] | None = None,
    sandbox: bool = True,
    split: str | None = None,
    variants: int | str | list[int | str] | None = None,
    hints: Hints | None = "failures",
    search: int = SCORE_EFFORT,
) -> Task:
    """Repair the cases of a workspace. `cases` are ids or records' paths; the default is all."""
    chosen_sandbox(sandbox)
    judge = RepairScorer(Path(root).absolute(), search, sandbox=sandbox)
    paths = [record_path(case, root) for case in _listed(cases)] or all_records(Workspace.at(root))
    numbers = [int(each) if each.isdecimal() else 0 for each in _listed(variants)] or None
    hints = hints or "none"  # the command line may read `none` as None
    samples = [_sample(path, case, hints, judge) for path, case in selected(paths, split, numbers, Splits())]
    if not samples:
        raise bad_input("has no case in that split and among those variants", root)
    return Task(dataset=samples, solver=generate(), scorer=repaired(sandbox, search=search))


def _listed(option: object) -> list[str]:
    items = option if isinstance(option, list | tuple) else [] if option is None else str(option).split(",")
    return [text for item in items if (text := str(item).strip())]


def _sample(path: Path, case: Case, hints: Hints, judge: RepairScorer) -> Sample:
    judge.harness(case)  # a record that cannot be scored is refused before any model is paid
    metadata = {key: getattr(case, key) for key in ("sha256", "family", "evaluation_group")}
    metadata |= {"category": case.prose.category, "record": str(path), "root": str(judge.root)}
    return Sample(input=repair_prompt(case, hints), id=case.id, metadata=metadata)


def _values(scores: list[SampleScore], key: str) -> list[float]:
    return [(each.score.metadata or {}).get(key, 0) for each in scores]


@metric(name=f"{_PREFIX}faults_fixed", scores="unreduced")
def faults_fixed() -> Metric:
    """The share of all faults that were mended."""

    def share(scores: list[SampleScore]) -> float:
        return sum(_values(scores, "faults_fixed")) / max(1, sum(_values(scores, "faults_total")))

    return share


@metric(name=f"{_PREFIX}edit_precision", scores="unreduced")
def edit_precision() -> Metric:
    def mean(scores: list[SampleScore]) -> float:
        return fmean(_values(scores, "edit_precision") or [0])

    return mean


# A group's cases share code, so they are not independent samples.
_METRICS = [accuracy(), stderr(cluster="evaluation_group"), faults_fixed(), edit_precision()]


@scorer(name=f"{_PREFIX}repaired", metrics=_METRICS)
def repaired(sandbox: bool = True, root: str | None = None, search: int = SCORE_EFFORT) -> Scorer:
    """`root` is where the workspace is now, for a log that is scored again after it has moved."""

    async def score(state: TaskState, target: Target) -> Score:
        case = find_case(str(state.sample_id), root) if root else case_at(Path(state.metadata["record"]))
        if case.sha256 != state.metadata["sha256"]:
            raise bad_input(f"{case.id} has changed since it was presented")
        judge = RepairScorer(root or state.metadata.get("root", "."), search, sandbox=sandbox)
        result = await to_thread.run_sync(judge.score, case, state.output.completion)
        return Score(
            value=CORRECT if result.repaired else INCORRECT,
            explanation=str(result),
            metadata={key: getattr(result, key) for key in (*Marks._fields, "searched", "not_searched")},
        )

    return score


# A log names its scorer without the package, and `inspect score` looks for that name. A partial is in no package.
scorer(name="repaired", metrics=_METRICS)(partial(repaired))
