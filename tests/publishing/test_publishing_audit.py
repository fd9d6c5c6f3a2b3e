import json

from kinds_of_case import NAMES
from publishing_support import emit
from support import FEE_MODEL

from authoring.cases.case import Case
from authoring.publishing.audit.auditing import _is_repair
from authoring.publishing.audit.baselines import PublicFault
from authoring.publishing.audit.splicing import line_vote, splices
from authoring.sandbox.jobs import run_job
from authoring.scoring.scorer import Scorer
from authoring.source.program import Program
from authoring.spec.mechanism import Check
from authoring.values.convention import Convention

RIGHT = "a = 1\nb = 2\nc = 3\nd = 4\n"


def fallen(project, *options):
    report = json.loads(project.run("audit", "--json", "--search=20", *options).stdout)
    return report, {each["fault"]: each["baselines"] for each in report["fallen"]}


def test_siblings_give_a_held_repair_away_only_with_all_faults(emitted):
    faults = len(emitted.records("batch-crafting/*")) // 5
    report, _ = fallen(emitted, "batch-crafting", "--all-faults")
    assert report["baselines"]["sibling-splice"] == report["held"] == {"repaired": faults, "faults": faults}
    report, _ = fallen(emitted, "batch-crafting")
    assert report["baselines"]["sibling-splice"] == report["baselines"]["line-vote"] == {"repaired": 0, "faults": 1}


def test_every_kind_of_case_is_audited(kinds):
    report, baselines = fallen(kinds)
    assert report["baselines"]["single-token"]["faults"] == len(NAMES) + 2
    assert baselines["combined/fault"] == ["sibling-splice"]  # one sibling has each right line, so neither wins a vote
    for name in set(NAMES) - {"combined"}:
        assert baselines[f"{name}/fault"] == ["single-token"]


def test_a_table_repairs_a_fault_that_shows_only_on_published_inputs(project):
    model = FEE_MODEL.replace("    return min(", "    if (days, rate) == (20, 5):\n        return 77\n    return min(")
    examples = "examples: [{label: the offer, args: [20, 5]}]"
    project.add(model=model, faults={"offer": (("77", "0"), ("77", "1"))}, extra=examples)
    emit(project)
    printed = project.run("audit").stdout.splitlines()
    assert printed[1].split() == ["fee/offer", "FM-00001", "to", "FM-00005", "members", "lookup-table"]
    assert printed[-1] == "The public edition gives away 1 of its 1 held repair."


def test_an_answer_that_only_the_search_catches_is_no_repair(project):
    project.add()
    emit(project)
    case = Case.read(project.root / "generated/fee/free-period/case-01/case.json")
    code = case.fixed.code.replace("    return", "    if days == 317 and rate == 83:\n        return 1\n    return")
    scorers = Scorer(project.root, search=0), Scorer(project.root)
    assert [_is_repair(code, each.harness(case), each.search_for(case)) for each in scorers] == [True, False]


def test_a_vote_mends_neighbouring_lines_and_a_missing_one():
    siblings = [RIGHT.replace("4", "5"), RIGHT + "e = 5\n", RIGHT.replace("1", "7")]
    assert line_vote("a = 0\nb = 0\nc = 3\nd = 4\n", siblings) == RIGHT
    assert line_vote("a = 1\nc = 3\nd = 4\n", siblings[:2]) == RIGHT
    assert line_vote("a = 0\n", ["a = 1\n"]) == "a = 0\n"


def test_a_splice_takes_part_of_a_line_that_both_faults_are_on():
    assert "x = a + b * 2\n" in splices("x = a - b * 2\n", ["x = a + b * 3\n"])


def test_guesses_that_hang_crash_or_do_not_load_are_passed_over():
    bodies = [
        "while True: pass",
        "import os; os._exit(3)",
        "return 9**9**9",
        "return (",
        "return x + 1",
        "return 2 * x",
    ]
    programs = [f"def solve(x):\n    {body}\n" for body in bodies]
    checks = [Check("", [1], 2), Check("", [3], 6)]
    fault = PublicFault(Program.single("def solve(x):\n    return 0\n"), "", programs, [], checks, None, Convention())
    assert run_job("authoring.publishing.audit.baselines:answers", fault)["sibling-splice"] == programs[-1]
