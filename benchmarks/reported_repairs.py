"""Wrong repairs of the catalogue's cases that were once accepted, read from a samples file."""

import json
import shutil
from pathlib import Path

from authoring.spec.workspace import FIXTURES_FILE
from benchmarks import suite
from benchmarks.emitted import Emitted
from benchmarks.released import CHECKOUT
from benchmarks.tables import Target, show_table
from benchmarks.trials import Oracle, try_programs

REPORTED = CHECKOUT.parent / "shared/faults/checks/wrong-repairs.jsonl"


def judge_reported(root: Path, jobs: int) -> Target:
    """Their mechanisms are mined afresh. No check can catch a repair that is wrong only outside `valid`."""
    rows, catalogue = [*map(json.loads, REPORTED.read_bytes().splitlines())], CHECKOUT / "mechanisms"
    families = json.loads((catalogue / "ids.json").read_bytes())["families"]
    mechanisms = {case: family.partition("/")[0] for family, cases in families.items() for case in cases}
    for name in {mechanisms[row["task_id"]] for row in rows}:
        shutil.copytree(catalogue / name, root / "mechanisms" / name, ignore=shutil.ignore_patterns(FIXTURES_FILE))
    shutil.copy(catalogue / "ids.json", root / "mechanisms")
    repaired = Emitted(root, jobs).are_repaired([(row["task_id"], row["solution"]) for row in rows])
    table, accepted = [], sum(repaired)
    for row, is_repaired in zip(rows, repaired):
        name, witness = mechanisms[row["task_id"]], Oracle([], [json.dumps(row["args"])])
        [wrong] = try_programs(suite.load(root, name), [row["solution"]], witness)
        table.append([f"{name}: {row['name']}", "yes" if wrong else "no", "accepted" if is_repaired else "rejected"])
    show_table(["reported repair", "its input is valid", "score"], table)
    return Target("reported wrong repairs accepted", "0", str(accepted), not accepted)
