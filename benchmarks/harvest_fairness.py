"""Whether harvested checks accept independent solutions, and keep to the tasks' real preconditions.

benchmarks/fairness/ has a `solve` and a `precondition` for some HumanEval tasks, model-written from the text alone.
"""

import json
import runpy
import sys
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import Any, NamedTuple

import authoring
from authoring.sandbox.programs import run_script
from authoring.values.convention import Convention
from benchmarks import harvest_sources as sources
from benchmarks import suite
from benchmarks.measuring import fm_author
from benchmarks.tables import Target, conclude, percent, show_table

_FOLDER = Path(__file__).with_name("fairness")


class Result(NamedTuple):
    task: str
    is_correct: bool
    """By the task's own tests."""
    is_repaired: bool
    """In every case."""
    checks: int
    outside: list[Any]


def main() -> int:
    parser = suite.options(__doc__)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="work here; tasks that it holds are not done again")
    options = parser.parse_args()
    tasks = {task["task_id"]: task for task in sources.human_eval_tasks() if _path(task).exists()}
    with nullcontext(options.keep) if options.keep else suite.scratch() as root:
        root.mkdir(parents=True, exist_ok=True)
        file = sources.write_tasks(root.absolute() / "HumanEval.jsonl", tasks.values())
        harvested = json.loads(fm_author(root, "harvest", file, "--jobs", options.jobs, "--json").stdout)["harvested"]
        fm_author(root, "emit", *(each["name"] for each in harvested), "--seed", 1, "--jobs", options.jobs)
        results = [_result(tasks[each["origin"]], root / "generated" / each["name"]) for each in harvested]
    rows = [
        [each.task, _verdict(each), each.checks, len(each.outside), json.dumps(each.outside[:1])[:60]]
        for each in results
        if each.outside or not each.is_repaired
    ]
    show_table(["task", "solution", "checks", "outside", "such as"], rows)
    correct, checks = [each for each in results if each.is_correct], sum(each.checks for each in results)
    repaired = sum(each.is_repaired for each in correct) / len(correct)
    inside = 1 - sum(len(each.outside) for each in results) / checks
    return conclude(
        [
            Target(f"of {len(correct)} correct solutions, repaired", "95%", percent(repaired), repaired >= 0.95),
            Target(f"of {checks:,} checks of {len(results)} tasks, inside", "97%", percent(inside), inside >= 0.97),
        ]
    )


def _path(task: dict[str, str]) -> Path:
    return _FOLDER / f"{task['task_id'].replace('/', '_')}.py"


def _verdict(result: Result) -> str:
    return "repaired" if result.is_repaired else "rejected" if result.is_correct else "fails the task's tests"


def _result(task: dict[str, str], cases: Path) -> Result:
    solution, precondition = _path(task).read_text("utf-8"), runpy.run_path(str(_path(task)))["precondition"]
    records = [json.loads(path.read_bytes()) for path in sorted(cases.glob("*/case-*/case.json"))]
    texts = {check["args"] for each in records for kind in ("visible", "hidden") for check in each["harness"][kind]}
    inputs = [
        Convention.of(records[0]).decode(json.loads(text), {}) for text in sorted(texts, key=lambda t: (len(t), t))
    ]
    tests = f"{task['prompt']}\n{solution}\n{task['entry_point']} = solve\n{task['test']}\ncheck(solve)\n"
    return Result(
        task["task_id"],
        run_script(tests, cpu_seconds=20).exit_code == 0,
        all(authoring.score(record, solution).verdict == "repaired" for record in records),
        len(inputs),
        [repr(args) for args in inputs if not _holds(precondition, args)],
    )


def _holds(precondition: Callable[..., object], args: list[Any]) -> bool:
    try:
        return bool(precondition(*args))
    except (TypeError, ValueError, LookupError, AttributeError):
        return False


if __name__ == "__main__":
    sys.exit(main())
