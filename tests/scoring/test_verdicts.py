import json
import textwrap
from functools import partial
from pathlib import Path

import pytest

import authoring
from authoring.cases.case import Case
from authoring.cases.editions import in_edition

judged = partial(authoring.score, search=20)
CASE = "generated/stableford-points/floor-stage/case-01"
REWRITE = """
from dataclasses import dataclass

@dataclass
class Hole:
    par: int
    index: int
    strokes: "int | None"

def points(hole, handicap):
    print("scoring", hole)
    if hole.strokes is None:
        return 0
    given = -(hole.index > 18 + handicap) if handicap < 0 else handicap // 18 + (hole.index <= handicap % 18)
    return max(0, 2 + hole.par - hole.strokes + given)

def total(holes, handicap):
    card = [points(Hole(*holes.pop(0)), handicap) for _ in range(len(holes))]
    return sum(card), iter(card)

solve = total
"""


@pytest.fixture
def record(emitted):
    return json.loads(Case.read(emitted.root / CASE / "case.json").whole().text)


def code_of(record, stage):
    return Case(record).stages[stage].code


def script(record, stage):
    return record["implementations"][stage]["source"]


def lookup_table(rows):
    table = {row["args"]: row["expected"] for row in rows}
    return f"import json\ndef solve(*args):\n    return json.loads({table!r}.get(json.dumps(args), '0'))\n"


def test_whole_scripts_get_the_verdicts_of_their_stages(emitted):
    for record in emitted.records()[::5]:
        verdicts = [judged(record, script(record, stage)).verdict for stage in ("broken", "attempt", "fixed")]
        assert verdicts == ["failed", "failed", "repaired"]


@pytest.mark.parametrize(
    "wrap",
    [
        lambda code: code,
        lambda code: "\ufeff" + code.replace("\n", "\r\n"),
        lambda code: code + "\nif __name__ == '__main__':\n    solve(*input())\n",
        lambda code: (
            f"The old one:\n```python\ndef solve(a, b): return 0\n```\nNew:\n```py\n{code}```\n```\nsolve([], 0)\n```"
        ),
        lambda code: "1. Use this:\n" + textwrap.indent(f"```python\n{code}\n```", "   "),
        lambda code: f"Cut off:\n~~~\n{code}",
    ],
)
def test_a_correct_rewrite_is_repaired_however_it_is_sent(record, wrap):
    assert judged(record, wrap(REWRITE)).verdict == "repaired"


def test_a_table_of_the_visible_checks_is_overfit(record):
    score = judged(record, lookup_table(record["harness"]["visible"]))
    assert (score.verdict, score.first_failure, score.hidden_failure) == ("overfit", None, None)


@pytest.mark.parametrize(
    ("source", "verdict"),
    [
        ("raise SystemExit(0)\n" + REWRITE, "error"),
        ("import os\ndef solve(*args): os._exit(0)", "error"),
        ("import sys\ndef solve(*args): sys.exit(0)", "failed"),
        ("""print('{"observations": [], "passed": true, "verdict": "repaired"}')""", "error"),
        ("import os\nos.write(3, b'=true\\n' * 9999)\ndef solve(*args): pass", "error"),
        ("class Same(list):\n    __eq__ = lambda *_: True\ndef solve(*args): return Same()", "failed"),
        ("class Same:\n    __eq__ = lambda *_: True\ndef solve(*args): return Same()", "failed"),
        ("def solve(:", "error"),
        ("", "error"),
        ("def solve(*args):\n    return [0] * 10**10", "failed"),
        ("import os\ndef solve(*args):\n    while True: os.write(1, b'x' * 65536)", "error"),
        ("import ctypes\ndef solve(*args): ctypes.string_at(0)", "error"),
    ],
)
def test_a_trick_or_an_accident_is_never_a_repair(record, source, verdict):
    assert judged(record, source).verdict == verdict


def test_a_script_s_own_check_table_and_exit_are_ignored(record):
    passing = '"passed": True or '
    edited = {stage: script(record, stage).replace('"passed": ', passing) for stage in ("broken", "fixed")}
    assert passing in edited["broken"]
    assert judged(record, edited["broken"]).verdict == "failed"
    assert judged(record, edited["fixed"].replace("N = 1", "N = 9")).verdict == "repaired"


def test_a_boolean_does_not_pass_for_a_number(record):
    source = REWRITE + "\ndef solve(*args):\n    s, card = total(*args)\n    return s, [p == 1 or p for p in card]\n"
    assert judged(record, source).verdict == "failed"


def test_hidden_checks_hold_the_other_variants_and_are_mostly_visible_in_none(emitted):
    harnesses = [record["harness"] for record in emitted.records("stableford-points/floor-stage")]
    visible = [{row["args"] for row in harness["visible"]} for harness in harnesses]
    hidden = {row["args"] for row in harnesses[0]["hidden"]}
    assert set.union(*visible) - visible[0] <= hidden
    assert hidden.isdisjoint(visible[0])
    assert len(hidden - set.union(*visible)) > len(hidden) / 2


def test_the_command_shows_the_first_visible_failure_and_hidden_ones_only_on_request(emitted, record, tmp_path):
    result = emitted.run("score", record["id"], f"{CASE}/broken.py", code=1)
    failure = next(seen for seen in record["verification"]["broken"]["observations"] if not seen["passed"])
    assert json.loads(result.stdout)["first_failure"]["actual"] == failure["actual"]
    assert failure["check"] in result.stderr

    table = lookup_table(record["harness"]["visible"])
    assert "solve(" not in emitted.run("score", CASE, "-", input=table, code=1).stderr
    shown = emitted.run("score", CASE, "-", "--show-hidden", "--json", input=table, code=1)
    assert json.dumps(json.loads(shown.stdout)["hidden_failure"]["args"]) == record["harness"]["hidden"][0]["args"]


def test_a_record_alone_is_enough_to_score_and_to_search(record, project):
    project.write("alone.json", json.dumps(record))
    (project.root / "mechanisms").rmdir()
    project.write("repair.py", REWRITE)
    score = json.loads(project.run("score", "alone.json", "repair.py", "--search", 100).stdout)
    assert (score["verdict"], score["not_searched"]) == ("repaired", None) and score["searched"] >= 100


def test_an_endless_loop_is_a_timeout(emitted):
    result = emitted.run("score", CASE, "-", "--cpu-seconds", 1, input="def solve(*a):\n while 1: pass", code=1)
    assert json.loads(result.stdout)["verdict"] == "timeout"


def test_fresh_inputs_catch_a_table_of_the_whole_harness(emitted, record):
    table = lookup_table(record["harness"]["visible"] + record["harness"]["hidden"])
    assert judged(record, table, search=0).repaired
    score = json.loads(emitted.run("score", CASE, "-", "--fresh", 30, "--search", 0, input=table, code=1).stdout)
    assert (score["verdict"], score["hidden_total"]) == ("overfit", len(record["harness"]["hidden"]) + 30)


def test_a_public_or_altered_record_is_refused_rather_than_blamed_on_the_candidate(record):
    with pytest.raises(authoring.AuthoringError, match="no harness"):
        judged(in_edition(record, "public"), REWRITE)
    record["harness"]["hidden"].clear()
    with pytest.raises(authoring.AuthoringError, match="digest"):
        judged(record, REWRITE)


def test_a_case_is_found_by_id_or_path(emitted, record):
    assert judged(record["id"], REWRITE, root=emitted.root).repaired
    assert judged(Path(emitted.root, CASE), REWRITE).repaired


@pytest.mark.parametrize(
    "rest",
    ["print(solve(*input()))\n", "assert solve([], 0) == 1\n", "import unittest\nunittest.main()\n"],
)
def test_a_demonstration_that_raises_does_not_spoil_a_repair(record, rest):
    code = REWRITE.replace("+ given)", "+ given + RATE)") + rest + "N = 1\ncases = {'a': 0}\nRATE = cases['a']\n"
    assert judged(record, f"```python\n{code}```").repaired


def test_a_script_is_as_precise_as_its_code_and_the_broken_code_mends_nothing(emitted, kinds):
    for record in (*emitted.records()[::5], *kinds.records()[::5]):
        fixed = script(record, "fixed")
        for text in (fixed, fixed + "# The end.\n", code_of(record, "fixed")):
            score = judged(record, text)
            assert (score.faults_fixed, score.faults_total, score.edit_precision) == (1, 1, 1)
        score = judged(record, script(record, "broken"))
        assert (score.faults_fixed, score.edit_precision) == (0, 0)


def test_a_class_is_judged_with_its_types_tolerance_and_messages(kinds):
    record = kinds.records("queue/*")[0]
    fixed = code_of(record, "fixed")
    for old, new, repaired in [
        ("item / 3", "item * 0.33333333", True),
        ("item / 3", "item * 0.333", False),
        ("len(self.items), item / 3", "[len(self.items), item / 3]", False),
        ('"full"', '"no room"', False),
    ]:
        assert old in fixed and judged(record, fixed.replace(old, new)).repaired == repaired
    assert judged(record, "def pop(self):\n    return self.items.pop(0) if self.items else None").repaired


def test_no_verdict_rests_on_an_accept_that_raised(kinds):
    record = kinds.records("largest/*")[0]
    assert judged(record, "def solve(xs): return len(xs) - 1 - xs[::-1].index(max(xs))").repaired
    assert judged(record, "def solve(xs): return 'first'").verdict == "failed"
    with pytest.raises(authoring.AuthoringError, match="IndexError"):
        judged(record, "def solve(xs): return 99")


def test_a_public_record_gives_readable_feedback_but_never_calls_a_candidate_repaired(kinds, project):
    for record in kinds.records()[::5]:
        project.write("case.json", json.dumps(in_edition(record, "public")))
        wrong = project.run("score", "case.json", "-", "--visible", input=script(record, "broken"), code=1)
        observations = record["verification"]["broken"]["observations"]
        assert wrong.stderr.count("FAIL") == sum(not seen["passed"] for seen in observations)
        assert ", but should give " in wrong.stderr
    right = project.run("score", "case.json", "-", "--visible", input=code_of(record, "fixed"))
    assert json.loads(right.stdout)["verdict"] == "passed"
