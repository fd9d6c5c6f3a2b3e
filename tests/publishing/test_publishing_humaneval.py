import json
import subprocess
import sys

from publishing_support import rows_in

HEAD = """
from hypothesis import strategies as st
inputs = st.tuples(st.lists(st.integers(0, 9), max_size=5))
def valid(xs):
    return len(xs) <= 5 and all(0 <= x <= 9 for x in xs)
"""
# Each has a reference, the text that the fault replaces, and its broken and attempted replacements.
KINDS = {
    "helpers": (
        """
import json, math
from dataclasses import dataclass
SCALE = 7
@dataclass
class Box:
    size: int
def equal(box):
    return math.ceil(box.size * SCALE / 2)
def reference(xs):
    yield from ((equal(Box(x)), json.dumps(x), "é☃") for x in xs)
""",
        *("SCALE = 7", "SCALE = 6", "SCALE = 8"),
    ),
    "recursive": (
        """
def traced(function):
    return lambda xs: function(xs)
@traced
def reference(xs):
    return xs.pop() * 3 + reference(xs) if xs else 0
""",
        *("* 3", "* 2", "* 4"),
    ),
    "judged": (
        """
from math import isclose
def accept(args, actual, expected):
    return isclose(actual, expected, abs_tol=0.01)
def reference(xs, extra=0):
    return sum(xs) / len(xs) + extra
""",
        *("extra=0", "extra=1", "extra=2"),
    ),
    "hanging": (
        """
def reference(xs):
    left, turns = sum(xs), 0
    while left > 0:
        left, turns = left - 2, turns + 1
    return turns
""",
        *("left > 0", "left != 0", "left > 1"),
    ),
}
RUN = """
import json, sys
from human_eval.data import read_problems
from human_eval.execution import check_correctness
results = {}
for problem in read_problems(sys.argv[1]).values():
    if problem["family"] not in results:
        solutions = [problem[f"{kind}_solution"] for kind in ("canonical", "buggy")]
        results[problem["family"]] = [check_correctness(problem, each, 30)["result"] for each in solutions]
print(json.dumps(results))
"""


def test_the_real_runner_passes_the_repair_and_fails_the_fault_for_every_kind_of_case(project):
    for name, (code, old, broken, attempt) in KINDS.items():
        project.add(name, HEAD + code, {"fault": ((old, broken), (old, attempt))}, "repair_access: open")
    spec = "mechanisms/helpers/mechanism.yaml"
    project.write(spec, project.read(spec).replace("Apply the rule.", 'Use """, \\N and é, as "typed"'))
    project.run("emit")
    for edition in ("public", "member"):
        project.run("export", "--format", "humaneval", "--edition", edition, "--ratios", "0,0,1", "--out", edition)
        file = project.root / edition / "data/test.jsonl"
        assert file.read_bytes().isascii()
        ran = subprocess.run([sys.executable, "-c", RUN, file], capture_output=True, text=True, check=True)
        results = json.loads(ran.stdout)
        assert [canonical for canonical, _ in results.values()] == ["passed"] * len(KINDS)
        assert all(", expected " in buggy for _, buggy in results.values()), results
        assert "did not return" in results["hanging-fault"][1]
        for row in rows_in(project.root / edition):
            repair = KINDS[row["evaluation_group"]][1]
            assert repair in row["canonical_solution"] and repair not in row["prompt"] + row["buggy_solution"]
            assert ("hidden check" in row["test"]) == (edition == "member")


def test_the_public_edition_has_only_open_repairs(emitted, tmp_path):
    assert "leaves out" in emitted.run("export", "--format", "humaneval", "--out", tmp_path).stderr
    opened = [record["id"] for record in emitted.records() if record["repair_access"] == "open"]
    assert [row["task_id"] for row in rows_in(tmp_path)] == opened
