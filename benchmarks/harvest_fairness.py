"""Whether harvested checks accept independent solutions, and keep to the tasks' real preconditions.

benchmarks/fairness/ has a `solve` and a `precondition` for some HumanEval tasks, and a `solve` for some of sanitized
MBPP, all model-written from the text alone.
"""

import json
import runpy
import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any, NamedTuple

import authoring
from authoring.generation.harvesting.datasets.layouts import Task, tasks
from authoring.sandbox.programs import run_script
from authoring.scoring.cases import find_case
from authoring.values.convention import Convention
from benchmarks import harvest_sources as sources
from benchmarks import suite
from benchmarks.measuring import fm_author
from benchmarks.tables import Target, conclude, percent, show_table

_FOLDER = Path(__file__).with_name("fairness")
Precondition = Callable[..., object]


class Solution(NamedTuple):
    code: str
    precondition: Precondition | None = None


class Result(NamedTuple):
    task: str
    is_correct: bool
    """By the task's own tests."""
    rejection: str
    """The first verdict other than `repaired`, in any case."""
    checks: int
    outside: list[Any]


def main() -> int:
    parser = suite.options(__doc__)
    parser.add_argument("--mbpp", type=Path, metavar="FILE", help="sanitized-mbpp.json, in place of HumanEval")
    parser.add_argument("--faults", type=int, default=4)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="work here; tasks that it holds are not done again")
    options = parser.parse_args()
    solutions = dict(_mbpp_solutions() if options.mbpp else _human_eval_solutions())
    rows = json.loads(options.mbpp.read_bytes()) if options.mbpp else sources.human_eval_tasks()
    with nullcontext(options.keep) if options.keep else suite.scratch() as root:
        root.mkdir(parents=True, exist_ok=True)
        file = root.absolute() / ("MBPP.jsonl" if options.mbpp else "HumanEval.jsonl")
        sources.write_tasks(file, (row for row in rows if str(row["task_id"]) in solutions))
        by_id = {task.id: task for _, task in tasks(file) if isinstance(task, Task)}
        run = fm_author(root, "harvest", file, "--faults", options.faults, "--jobs", options.jobs, "--json")
        names = {each["origin"]: each["name"] for each in json.loads(run.stdout)["harvested"]}
        fm_author(root, "emit", *names.values(), "--seed", 1, "--jobs", options.jobs)
        results = [_result(by_id[task], solutions[task], root, name) for task, name in names.items()]
    print(f"{len(results)} of {len(solutions)} tasks were harvested\n")
    return _report(results)


def _human_eval_solutions() -> Iterator[tuple[str, Solution]]:
    for path in _FOLDER.glob("HumanEval_*.py"):
        yield path.stem.replace("_", "/"), Solution(path.read_text("utf-8"), runpy.run_path(str(path))["precondition"])


def _mbpp_solutions() -> Iterator[tuple[str, Solution]]:
    for row in map(json.loads, (_FOLDER / "mbpp.jsonl").read_text("utf-8").splitlines()):
        yield str(row["task_id"]), Solution(row["solution"])


def _report(results: list[Result]) -> int:
    rows = [
        [each.task, each.rejection or "repaired", each.checks, len(each.outside), json.dumps(each.outside[:1])[:60]]
        for each in results
        if each.outside or (each.rejection and each.is_correct)
    ]
    show_table(["task", "solution", "checks", "outside", "such as"], rows)
    correct, wrong = ([each for each in results if each.is_correct is kind] for kind in (True, False))
    repaired, accepted = (sum(not each.rejection for each in group) for group in (correct, wrong))
    share = repaired / len(correct)
    targets = [
        Target(f"of {len(correct)} that pass the task's tests, repaired", "98%", percent(share), share >= 0.98),
        Target(f"of {len(wrong)} that fail them, repaired", "0", str(accepted), not accepted),
    ]
    if checks := sum(each.checks for each in results):
        inside = 1 - sum(len(each.outside) for each in results) / checks
        targets.append(Target(f"of {checks:,} checks, inside the precondition", "97%", percent(inside), inside >= 0.97))
    return conclude(targets)


def _result(task: Task, solution: Solution, root: Path, name: str) -> Result:
    """The search is the same for every case of a mechanism, so only the first has one."""
    paths = sorted((root / "generated" / name).glob("*/case-*/case.json"))
    scores = [authoring.score(paths[0], solution.code, root=root)]
    scores += [authoring.score(path, solution.code, root=root, search=0) for path in paths[1:]]
    rejection = next((each.verdict for each in scores if each.verdict != "repaired"), "")
    tests = "\n".join([task.code, f"exec({solution.code!r}, own := {{}})\n{task.entry} = own['solve']", *task.tests])
    inputs = _inputs(paths, root) if solution.precondition else []
    outside = [repr(args) for args in inputs if not _holds(solution.precondition, args)]
    return Result(task.id, run_script(tests, cpu_seconds=20).exit_code == 0, rejection, len(inputs), outside)


def _inputs(paths: list[Path], root: Path) -> list[Any]:
    harnesses = [find_case(path, root).harness for path in paths]
    texts = {check["args"] for each in harnesses for kind in ("visible", "hidden") for check in each[kind]}
    convention = Convention.of(harnesses[0])
    return [convention.decode(json.loads(text), {}) for text in sorted(texts, key=lambda text: (len(text), text))]


def _holds(precondition: Any, args: list[Any]) -> bool:
    try:
        return bool(precondition(*args))
    except (TypeError, ValueError, LookupError, AttributeError):
        return False


if __name__ == "__main__":
    sys.exit(main())
