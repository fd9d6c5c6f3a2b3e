"""An Inspect AI task: `inspect eval authoring/repair -T root=WORKSPACE`. It needs the `inspect` extra."""

from functools import partial
from pathlib import Path

from anyio import to_thread
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import CORRECT, INCORRECT, Score, Scorer, Target, accuracy, scorer, stderr
from inspect_ai.solver import TaskState, generate

from authoring.cases.store import find_record, record_paths
from authoring.errors import bad_input
from authoring.running.programs import chosen_sandbox
from authoring.scoring.judging import judge, read_case
from authoring.scoring.prompts import repair_prompt
from authoring.spec.workspace import Workspace


# Inspect puts the package's name in front by itself, but only for a package in site-packages.
@task(name="repair" if "-packages" in __file__ else "authoring/repair")
def repair(
    root: str = ".", cases: str | list[str] | None = None, show_attempt: bool = False, sandbox: bool = True
) -> Task:
    """Repair the cases of a workspace. `cases` are ids or records' paths; the default is all."""
    chosen_sandbox(sandbox)
    named = cases.split(",") if isinstance(cases, str) else cases
    paths = [find_record(case, root) for case in named] if named else record_paths(Workspace.at(root))
    if not paths:
        raise bad_input("has no cases; run `fm-author emit`", root)
    return Task(dataset=[_sample(path, show_attempt) for path in paths], solver=generate(), scorer=repaired(sandbox))


def _sample(path: Path, show_attempt: bool) -> Sample:
    record, _ = read_case(path)
    metadata = {key: record[key] for key in ("sha256", "family", "evaluation_group", "category")}
    prompt = repair_prompt(record, show_attempt=show_attempt)
    return Sample(input=prompt, id=record["id"], metadata=metadata | {"record": str(path)})


# A group's cases share code, so they are not independent samples.
@scorer(metrics=[accuracy(), stderr(cluster="evaluation_group")])
def repaired(sandbox: bool = True) -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        record, harness = read_case(Path(state.metadata["record"]))
        if record["sha256"] != state.metadata["sha256"]:
            raise bad_input(f"{record['id']} has changed since it was presented")
        result = await to_thread.run_sync(partial(judge, harness, state.output.completion, sandbox=sandbox))
        return Score(
            value=CORRECT if result.repaired else INCORRECT,
            explanation=str(result),
            metadata={"verdict": result.verdict},
        )

    return score
