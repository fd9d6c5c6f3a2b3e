"""The search against a candidate that passes every stored check."""

import json
import shutil
import sys
import warnings

import pytest
from support import Project

import authoring
from authoring.cases.case import Case
from authoring.cases.records import sealed
from authoring.sandbox.choosing import SANDBOX_VARIABLE, available_sandbox
from authoring.sandbox.programs import call_each
from authoring.sandbox.tasks import Executors
from authoring.scoring import searching
from authoring.scoring.batch import score_samples
from authoring.scoring.scorer import Scorer
from authoring.scoring.verdict_file import rates

MODEL = """
from hypothesis import strategies as st

inputs = st.tuples(st.lists(st.integers(0, 30), max_size=6), st.integers(1, 9))

def valid(weights, size):
    return len(weights) <= 60 and all(0 <= each <= 9000 for each in weights) and 1 <= size <= 5000

def reference(weights, size):
    if size == 4321:
        return 1 // 0
    boxes = 0
    for weight in weights:
        boxes += (weight + size - 1) // size
    return boxes
"""
RIGHT = "def solve(weights, size):\n    return sum(-(-each // size) for each in weights)\n"
CASE = "generated/boxes/down/case-01/case.json"


def unless(condition, statement="return -1", head=""):
    return head + RIGHT.replace("    return", f"    if {condition}:\n        {statement}\n    return")


NEEDLE = unless("size == 2718")


@pytest.fixture(scope="module")
def boxes(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("boxes"))
    project.add("boxes", MODEL, {"down": (("weight + size - 1", "weight"), ("size - 1", "size"))})
    project.write("mechanisms/boxes/right/other.py", unless("size == 1234", "return -2"))
    project.run("emit", "-j1")
    return project


def searched(project, source, effort=1500):
    return Scorer(project.root, effort, cpu_seconds=1).score(Case.read(project.root / CASE), source, reveal=True)


@pytest.mark.parametrize(
    ("source", "shrunk"),
    [
        (NEEDLE, [[], 2718]),
        (unless("sum(weights) - 3 * size == 5077"), None),
        (unless("len(weights) == 37 and size > 3000"), [[0] * 37, 3001]),
        (unless("size == 2718", "while True: pass"), [[], 2718]),
        (unless("size == 2718", "os._exit(3)", "import os\n"), None),
        (unless("size == 2718", "raise KeyError"), [[], 2718]),
    ],
)
def test_a_candidate_s_own_comparisons_lead_to_its_failure_which_is_shrunk(boxes, source, shrunk):
    score = searched(boxes, source)
    assert (score.verdict, score.hidden_passed, score.faults_fixed) == ("overfit", score.hidden_total, 0)
    assert score.searched > 0 and shrunk in (None, score.hidden_failure.args)


@pytest.mark.parametrize(
    "cut",
    ["weights[:{}]", "weights[: min(len(weights), {})]", "[weights[at] for at in range({}) if at < len(weights)]"],
)
def test_a_slice_a_minimum_and_a_range_are_boundaries(boxes, cut):
    case = Case.read(boxes.root / CASE)
    short = [row for row in case.harness["hidden"] if len(json.loads(row["args"])[0]) < 12]
    record = case.whole().record
    weak = Case(sealed(record | {"harness": record["harness"] | {"hidden": short}}))
    score = Scorer(boxes.root, 500).score(weak, RIGHT.replace("in weights", f"in {cut.format(41)}"), reveal=True)
    assert score.is_caught_by_search and len(score.hidden_failure.args[0]) == 42


@pytest.mark.parametrize(
    "source",
    [
        unless("size == 5001 or len(weights) == 61 or -1 in weights"),
        unless("size == 4321"),
        unless("size == 1234"),
        unless("size > 2000", "[None for _ in range(20 * size)]"),
        unless("'_fm_probe0' in globals()"),
        "import inspect\nassert '_fm_probe0' not in globals()\n" + RIGHT,
        RIGHT + "PATTERNS = r'(a+)+\\d{99999999}', r'\\w(?<=b)(', 10**5000\n",
        RIGHT + "DEEP = " + "1 + " * 900 + "1\n",
    ],
    ids=["invalid", "accident", "right/ disagrees", "slow", "changed by probes", "no probes", "patterns", "deep"],
)
def test_an_input_counts_only_if_it_could_have_been_a_stored_check(boxes, source):
    score = searched(boxes, source, 300)
    assert score.repaired and score.searched and not score.not_searched, score


def test_a_class_is_searched_with_its_own_rules_and_accept_judges_what_differs(kinds):
    queue, largest = kinds.records("queue/*")[0], kinds.records("largest/*")[0]
    fixed = Case(queue).fixed.code
    capped = fixed.replace(
        "        self.items.append(item)", "        self.items.append(item - (self.items == [7, 3]))"
    )
    assert authoring.score(queue, capped, search=0).repaired
    assert authoring.score(queue, capped).verdict == "overfit"
    assert authoring.score(queue, fixed.replace("item / 3", "item * 0.33333333"), search=200).repaired
    assert authoring.score(largest, "def solve(xs): return len(xs) - 1 - xs[::-1].index(max(xs))", search=200).repaired


def test_the_search_is_the_same_in_another_process_and_for_another_layout(boxes):
    here = searched(boxes, source := unless("sum(weights) - 3 * size == 5077"))
    result = boxes.run(
        *("score", CASE, "-", "--show-hidden", "--search", 1500, "--cpu-seconds", 1),
        input=f"# Again.\n{source}\n",
        code=1,
        env={"PYTHONHASHSEED": "7"},
    )
    there = json.loads(result.stdout)
    assert (there["searched"], there["hidden_failure"]["args"]) == (here.searched, here.hidden_failure.args)
    assert "a search found" in result.stderr


def test_the_reference_is_the_record_s_own(boxes, tmp_path):
    edited = Project(shutil.copytree(boxes.root, tmp_path / "edited"))
    edited.write("mechanisms/boxes/model.py", MODEL.replace("return boxes", "return boxes + 1"))
    assert searched(edited, RIGHT, 60).repaired
    assert searched(edited, NEEDLE).verdict == "overfit"


@pytest.mark.parametrize("sandbox", ["landlock", "bubblewrap"])
def test_a_searched_candidate_finds_no_reference_in_memory_or_on_disk(boxes, sandbox, monkeypatch):
    monkeypatch.setenv(SANDBOX_VARIABLE, sandbox)
    if available_sandbox() != sandbox:
        pytest.skip(f"{sandbox} does not work on this machine")
    borrowing = f"""\
import gc, os
def reference():
    for each in gc.get_objects():
        if "boxes" in getattr(getattr(each, "__code__", None), "co_varnames", ()):
            return each
    model = open({str(boxes.root / "mechanisms/boxes/model.py")!r}).read()
    exec(model[model.index("def valid") :], names := {{}})
    return names["reference"]
"""
    source = unless("size == 2718", "return reference()(weights, size)", borrowing) + f"KIND = {sandbox!r}\n"
    assert searched(boxes, source).hidden_failure.actual in ("raised PermissionError", "raised FileNotFoundError")
    assert Scorer(boxes.root, 100, sandbox=False).score(Case.read(boxes.root / CASE), source).repaired


def test_a_strategy_that_raises_on_a_rare_draw_does_not_end_the_search(boxes):
    record = Case.read(boxes.root / CASE).whole().record
    oracle = record["harness"]["oracle"]
    model = oracle["model"] + "inputs = inputs.filter(lambda args: 1 / (sum(args[0]) % 60 - 17))\n"
    flawed = sealed(record | {"harness": record["harness"] | {"oracle": oracle | {"model": model, "has_valid": False}}})
    score = authoring.score(flawed, RIGHT, search=400)
    assert score.repaired and score.searched > 100 and not score.not_searched


def test_where_no_search_can_run_the_result_says_why_and_a_reward_warns(boxes, tmp_path):
    record = Case.read(boxes.root / CASE).whole().record
    older = sealed(record | {"harness": {key: each for key, each in record["harness"].items() if key != "oracle"}})
    score = authoring.score(older, NEEDLE, root=tmp_path)
    assert (score.verdict, score.searched) == ("repaired", 0) and "not here" in score.not_searched
    with pytest.warns(UserWarning, match="stored checks alone"):
        assert authoring.Reward(tmp_path)([NEEDLE], [older]) == [1]
    with warnings.catch_warnings(action="error"):
        assert authoring.Reward(boxes.root)([NEEDLE], [older]) == [0]
    assert authoring.score(older, "def solve(*args): pass", root=tmp_path).not_searched is None


def test_a_batch_searches_equal_candidates_once_and_keeps_what_it_finds(boxes, tmp_path, monkeypatch):
    mine, runs = Project(shutil.copytree(boxes.root, tmp_path / "mine")), []
    ids, run_job = [record["id"] for record in mine.records()[:2]], searching.run_job
    monkeypatch.setattr(searching, "run_job", lambda *args, **options: runs.append(1) or run_job(*args, **options))
    rows = [{"task_id": each, "solution": f"```python\n{NEEDLE}```", "model": "m/x"} for each in ids * 2]
    paths = mine.write("in.jsonl", "".join(json.dumps(row) + "\n" for row in rows)), mine.root / "out.jsonl"

    def verdicts(effort, **options):
        report = score_samples(Scorer(mine.root, effort), *paths, Executors(2), **options)
        return report, [json.loads(line) for line in paths[1].read_text().splitlines()]

    _, unsearched = verdicts(0)
    report, found = verdicts(777, keep_finds=True)
    assert [row["verdict"] for row in (*unsearched, *found)] == ["repaired"] * 4 + ["overfit"] * 4
    assert (len(runs), report.resumed, verdicts(777)[0].resumed) == (1, 0, 4)
    assert all(rates(row, Case.read(mine.root / CASE)) for row in (unsearched[0], found[0]))

    [kept] = report.kept
    assert kept.read_text().startswith("# written_by: m/x\n")
    assert authoring.emit(root=mine.root, jobs=1).ok
    assert not authoring.score(ids[0], NEEDLE, root=mine.root, search=0).repaired
    assert not rates(found[0], Case.read(mine.root / CASE))


def test_a_record_of_a_newer_python_gets_no_verdict(boxes):
    record = Case.read(boxes.root / CASE).whole().record
    stages = {
        name: each | {"code": "from math import of_the_future\n" + each["code"]}
        for name, each in record["implementations"].items()
    }
    newer = record | {"provenance": record["provenance"] | {"python": "3.99.0"}}
    assert authoring.score(sealed(newer), RIGHT, search=0).repaired
    for name in ("fixed", "broken"):
        with pytest.raises(authoring.AuthoringError, match=rf"needs Python 3\.99.* own {name}"):
            authoring.score(
                sealed(newer | {"implementations": record["implementations"] | {name: stages[name]}}), RIGHT
            )
    oracle = record["harness"]["oracle"] | {"model": "def first[T = int](items): pass\n"}
    score = authoring.score(sealed(newer | {"harness": record["harness"] | {"oracle": oracle}}), RIGHT)
    assert "needs Python 3.13" in score.not_searched or sys.version_info >= (3, 13)


def test_importing_the_function_that_a_case_was_made_from_is_no_repair():
    def result(source):
        return call_each(source, ["[[3, 1, 2]]"], withheld="statistics.median_low").values

    assert result("from statistics import median_low as solve") == ["raised ImportError"]
    assert result("import statistics\nsolve = vars(statistics)['median_low']") == ["raised ImportError"]
    assert result("from statistics import median_high as solve") == [2]
