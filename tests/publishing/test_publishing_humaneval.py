import json
import re
import subprocess
import sys

import pytest
from kinds_of_case import KINDS, NAMES
from publishing_support import export, rows_in

from authoring.sandbox.programs import run_script

RUN = """
import json, sys
from human_eval.data import read_problems
from human_eval.execution import check_correctness
results = {}
for problem in read_problems(sys.argv[1]).values():
    if problem["family"].endswith("-fault") and problem["family"] not in results:
        solutions = [problem[f"{kind}_solution"] for kind in ("canonical", "buggy")]
        results[problem["family"]] = [check_correctness(problem, each, 30)["result"] for each in solutions]
print(json.dumps(results))
"""


def exported(kinds, out, format_name, edition):
    export(kinds, out, "--format", format_name, "--edition", edition, "--ratios", "0,0,1")
    return {row["family"].removesuffix("-fault"): row for row in rows_in(out) if row["family"].endswith("-fault")}


@pytest.mark.parametrize("edition", ["public", "member"])
def test_the_real_runner_passes_the_repair_and_fails_the_fault_for_every_kind_of_case(kinds, tmp_path, edition):
    rows = exported(kinds, tmp_path, "humaneval", edition)
    file = tmp_path / "data/test.jsonl"
    assert file.read_bytes().isascii()
    ran = subprocess.run([sys.executable, "-c", RUN, file], capture_output=True, text=True, check=True)
    results = json.loads(ran.stdout)
    assert [canonical for canonical, _ in results.values()] == ["passed"] * len(NAMES)
    assert all(", expected " in buggy for _, buggy in results.values()), results
    assert "did not return" in results["hanging-fault"][1]
    for name, (_, repair, *_) in KINDS.items():
        row = rows[name]
        assert repair in row["canonical_solution"] and repair not in row["prompt"] + row["buggy_solution"]
        assert ("hidden check" in row["test"]) == (edition == "member")


def test_humanevalfix_works_for_a_runner_that_cuts_solutions_and_calls_nothing(kinds, tmp_path):
    def run(row, start, solution):
        kept = re.split(r"\n(?=\S)", "\n" + row[solution].rstrip())[0]
        return run_script(f"from collections import *\n{row[start].rstrip()}{kept}\n\n{row['test']}")

    rows = exported(kinds, tmp_path, "humanevalfix", "member")
    assert sorted(rows) == sorted(NAMES)
    for row in rows.values():
        assert run(row, "prompt", "canonical_solution").stderr == b""
        assert run(row, "declaration", "canonical_solution").exit_code == 0
        assert b"AssertionError" in run(row, "declaration", "buggy_solution").stderr
    assert rows["hanging"]["declaration"] == "def solve(xs):\n"
    assert "config_name: python" in (tmp_path / "README.md").read_text()


def test_the_public_edition_has_only_open_repairs(emitted, tmp_path):
    said = export(emitted, tmp_path, "--format", "humaneval")
    assert "leaves out" in said
    opened = [record["id"] for record in emitted.records() if record["repair_access"] == "open"]
    assert [row["task_id"] for row in rows_in(tmp_path)] == opened
    assert "Do not give this layout to bigcode-evaluation-harness" in (tmp_path / "README.md").read_text()
