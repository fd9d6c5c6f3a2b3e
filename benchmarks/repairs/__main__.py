"""How many realistic wrong repairs each effort of the search accepts, how many right ones it rejects, and its cost."""

import json
import os
import shutil
import statistics
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import authoring
from authoring.sandbox.workers import close_workers
from authoring.scoring.searching import REWARD_EFFORT, SCORE_EFFORT
from benchmarks import suite
from benchmarks.emitted import Emitted
from benchmarks.measuring import fm_author
from benchmarks.tables import Target, conclude, show_table

HERE = Path(__file__).parent


class Repair(NamedTuple):
    case: str
    name: str
    is_right: bool
    solution: str


class Result(NamedTuple):
    accepted: list[str]
    rejected: list[str]
    cpu_seconds: float
    """For one right repair, with warm workers."""


def main() -> int:
    parser = suite.options(__doc__)
    parser.add_argument("--set-aside", action="store_true", help="measure the half that nothing was tuned on")
    parser.add_argument("--efforts", type=int, nargs="*", default=[0], metavar="N", help="besides the two defaults")
    options = parser.parse_args()
    half = HERE / ("set_aside" if options.set_aside else "tuning")
    with suite.scratch() as root:
        shutil.copytree(half / "mechanisms", root / "mechanisms")
        repairs, reward = _repairs(half, Emitted(root, options.jobs)), authoring.Reward(root, jobs=1)

        def score_with(effort: int) -> Callable[[Repair], bool]:
            return lambda each: authoring.score(each.case, each.solution, root=root, search=effort).repaired

        judges = {f"--search {effort:,}": score_with(effort) for effort in options.efforts}
        judges[f"Reward ({REWARD_EFFORT:,})"] = lambda each: reward([each.solution], [each.case]) == [1]
        judges[f"score ({SCORE_EFFORT:,})"] = score_with(SCORE_EFFORT)
        results = {title: _measured(judge, repairs) for title, judge in judges.items()}
        cold = _command_seconds(root, repairs)
    right = sum(each.is_right for each in repairs)
    wrong = len(repairs) - right
    show_table(
        ["effort", f"of {wrong} wrong, accepted", f"of {right} right, rejected", "CPU s on a right one"],
        [[title, len(each.accepted), len(each.rejected), f"{each.cpu_seconds:.2f}"] for title, each in results.items()],
    )
    *_, of_reward, of_score = results.values()
    for title, each in (("Reward", of_reward), ("score", of_score)):
        print(f"{title} accepts: {', '.join(each.accepted) or 'none'}; rejects: {', '.join(each.rejected) or 'none'}\n")
    return conclude(
        [*_targets("score", of_score, wrong, 0.03, cold, 2), *_targets("Reward", of_reward, wrong, 0.1, None, 0.25)]
    )


def _repairs(half: Path, emitted: Emitted) -> list[Repair]:
    cases = {record["provenance"]["mechanism"]: record["id"] for record in reversed(emitted.records())}
    rows = map(json.loads, (half / "repairs.jsonl").read_bytes().splitlines())
    return [
        Repair(cases[row["mechanism"]], f"{row['mechanism']}/{row['name']}", row["label"] == "right", row["solution"])
        for row in rows
    ]


def _cpu_seconds() -> float:
    """A worker's time is counted once it has ended."""
    close_workers()
    return sum(os.times()[:4])


def _measured(is_repaired: Callable[[Repair], bool], repairs: Sequence[Repair]) -> Result:
    accepted = [each.name for each in repairs if not each.is_right and is_repaired(each)]
    first, *others = (each for each in repairs if each.is_right)
    began = _cpu_seconds()
    rejected = [] if is_repaired(first) else [first.name]
    with_first = _cpu_seconds()
    rejected += [each.name for each in others if not is_repaired(each)]
    # Each of the two runs has started its own workers.
    return Result(accepted, rejected, (_cpu_seconds() - 2 * with_first + began) / (len(others) - 1))


def _command_seconds(root: Path, repairs: Sequence[Repair]) -> float:
    """The median CPU time of a whole `fm-author score`, over one right repair of each case."""
    seconds = []
    for each in {each.case: each for each in repairs if each.is_right}.values():
        (root / "repair.py").write_text(each.solution, encoding="utf-8")
        began = _cpu_seconds()
        fm_author(root, "score", each.case, "repair.py", may_fail=True)
        seconds.append(_cpu_seconds() - began)
    return statistics.median(seconds)


def _targets(title: str, result: Result, wrong: int, share: float, cold: float | None, seconds: float) -> list[Target]:
    accepted, cpu = len(result.accepted) / wrong, cold or result.cpu_seconds
    return [
        Target(f"{title}: wrong repairs accepted", f"<= {share:.0%}", f"{accepted:.1%}", accepted <= share),
        Target(f"{title}: right repairs rejected", "0", str(len(result.rejected)), not result.rejected),
        Target(f"{title}: CPU seconds on a right repair", f"about {seconds}", f"{cpu:.2f}", cpu <= 1.25 * seconds),
    ]


if __name__ == "__main__":
    sys.exit(main())
