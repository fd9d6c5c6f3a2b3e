"""How much of HumanEval, `algorithms` and `boltons` becomes verified cases, and at what cost."""

import argparse
import ast
import json
import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from benchmarks import harvest_sources as sources
from benchmarks import suite
from benchmarks.measuring import Run, fm_author
from benchmarks.tables import Target, conclude, percent, show_table

_GOALS = {"human-eval": 0.95, "algorithms": 0.75}


@dataclass(frozen=True)
class Yield:
    eligible: set[str]
    """Tasks, or public functions with a doctest."""
    faults: dict[str, int]
    """For each origin that was harvested."""
    reasons: Counter[str]
    run: Run

    def share(self, origins: set[str]) -> float:
        return len(origins & self.faults.keys()) / max(1, len(origins))

    @property
    def seconds_each(self) -> float:
        """What was spent on skipped code counts too."""
        return self.run.cpu_seconds / max(1, len(self.faults))


def main() -> int:
    parser = suite.options(__doc__)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth task and module")
    parser.add_argument("--faults", type=int, default=4)
    parser.add_argument("--combine", type=int, metavar="K", help="also make faults of K parts")
    parser.add_argument("--only", nargs="+", choices=["human-eval", "algorithms", "boltons", "stdlib"])
    parser.add_argument("--keep", type=Path, metavar="DIR", help="work here, and leave the cases")
    options = parser.parse_args()
    with nullcontext(options.keep) if options.keep else suite.scratch() as root:
        root.mkdir(parents=True, exist_ok=True)
        yields = {
            name: _harvest(root.absolute(), name, options)
            for name in options.only or ("human-eval", "algorithms", "boltons")
        }
        _report(yields)
        emit = fm_author(root, "emit", "--seed", 1, "--frozen", "--jobs", options.jobs, "--json")
    cases = sum(len(json.loads(emit.stdout)[key]) for key in ("new", "changed", "unchanged"))
    runs = [*(each.run for each in yields.values()), emit]
    cpu, elapsed = sum(run.cpu_seconds for run in runs), sum(run.seconds for run in runs)
    print(f"{cases:,} verified cases in {cpu:,.0f} s of CPU (emit: {emit.cpu_seconds:,.0f}), {elapsed:,.0f} s in all\n")
    return conclude(_targets(yields, options.faults))


def _harvest(root: Path, name: str, options: argparse.Namespace) -> Yield:
    every = options.every
    if name == "human-eval":
        tasks = sources.human_eval_tasks()[::every]
        paths, eligible = [sources.write_tasks(root / "HumanEval.jsonl", tasks)], {task["task_id"] for task in tasks}
    else:
        standard = [sources.STANDARD_LIBRARY / f"{module}.py" for module in sources.STANDARD_MODULES]
        paths = (standard if name == "stdlib" else sources.modules(name))[::every]
        eligible = _functions_with_doctests(paths)
    wanted = ["--faults", options.faults, *(("--combine", options.combine) if options.combine else ())]
    run = fm_author(root, "harvest", *paths, *wanted, "--jobs", options.jobs, "--json", may_fail=True)
    (root / f"{name}.json").write_text(run.stdout, encoding="utf-8")
    report = json.loads(run.stdout)
    reasons = Counter(each["reason"].partition(":")[0] for each in report["skipped"] if each["origin"] in eligible)
    return Yield(eligible, {each["origin"]: len(each["faults"]) for each in report["harvested"]}, reasons, run)


def _functions_with_doctests(paths: Sequence[Path]) -> set[str]:
    return {
        f"{path}::{node.name}"
        for path in paths
        for node in ast.parse(path.read_bytes()).body
        if isinstance(node, ast.FunctionDef) and node.name[0] != "_" and ">>>" in (ast.get_docstring(node) or "")
    }


def _report(yields: dict[str, Yield]) -> None:
    heading = ["source", "tasks or functions\nwith a doctest", "of those,\nharvested", "all\nmechanisms", "faults"]
    rows = [
        [name, len(each.eligible), percent(each.share(each.eligible)), len(each.faults), sum(each.faults.values())]
        + [f"{each.seconds_each:.1f}", round(each.run.megabytes)]
        for name, each in yields.items()
    ]
    show_table([*heading, "CPU s\neach", "peak\nMB"], rows)
    reasons = sum((each.reasons for each in yields.values()), Counter())
    rows = [[reason, *(each.reasons[reason] for each in yields.values())] for reason, _ in reasons.most_common()]
    show_table(["skipped because it", *yields], rows)


def _targets(yields: dict[str, Yield], faults: int) -> list[Target]:
    targets = []
    for name, each in yields.items():
        if goal := _GOALS.get(name):
            aside = set(filter(sources.is_set_aside, each.eligible))
            for label, origins in ((name, each.eligible), (f"{name}, the {len(aside)} set aside", aside)):
                share = each.share(origins)
                targets += [Target(f"{label}: harvested", percent(goal), percent(share), share >= goal)] * bool(origins)
        if faults == 4 and name in _GOALS:
            targets.append(Target(f"{name}: CPU s each", "5", f"{each.seconds_each:.1f}", each.seconds_each <= 5))
    return targets


if __name__ == "__main__":
    sys.exit(main())
