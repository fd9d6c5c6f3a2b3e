"""The page's judge, run from a site's own files by a Python that has only the standard library."""

import json
import subprocess
import sys
import zipfile

import pytest

from authoring.cases.case import Case
from authoring.publishing.site.bundles import zipped
from authoring.source.program import Program, statement_spans
from authoring.values.convention import Convention

DRIVER = """
import json, pathlib, sys
judge, archive, bundle, job, *args = json.load(sys.stdin)
sys.path.insert(0, judge)
from authoring.publishing.site.judging import Exercise
files = [path and pathlib.Path(path).read_bytes() for path in (archive, bundle)]
getattr(Exercise(*files, lambda event: print(event, file=sys.__stdout__)), job)(*args)
"""


def events(site, archive, bundle, *job):
    request = [str(site / "assets/judge.zip"), str(archive), bundle and str(bundle), *job]
    command = [sys.executable, "-I", "-S", "-c", DRIVER]
    run = subprocess.run(command, input=json.dumps(request), capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return list(map(json.loads, run.stdout.splitlines()))


@pytest.fixture
def judged(sites, tmp_path):
    """Judges code on an exercise that is written by hand."""

    def judge(code, rows, program=None, accept=None):
        stored = {"convention": Convention().to_json(), "names": ["n"], "accept": accept, "stages": {}}
        stored |= {"program": (program or Program.single("")).to_json(), "table": [[["a", *row] for row in rows]]}
        (tmp_path / "exercise.zip").write_bytes(zipped({"exercise.json": json.dumps(stored)}))
        return events(sites / "public", tmp_path / "exercise.zip", None, "run", code, 1)

    return judge


def test_every_stage_gets_its_verdict_and_only_members_get_hidden_checks(sites, held):
    case = Case(held)
    for edition, bundle in (("public", None), ("members", sites / f"members/cases/{case.id}.zip")):
        files = sites / edition, sites / edition / f"exercises/{case.id}.zip", bundle
        assert events(*files, "calibrate")[-1]["verdict"] == "fit"
        for stage, verdict in zip(case.stages.values(), ("failed", "failed", "passed")):
            told = events(*files, "run", stage.code, 3)
            assert told[-1]["verdict"] == verdict
        visible = {json.dumps(check.args) for variant in case.table for check in variant}
        hidden = {json.dumps(check.args) for check in case.hidden} if bundle else set()
        assert sum(event["total"] for event in told if event["kind"] == "group") == len(visible | hidden)


def test_a_public_exercise_has_nothing_that_the_public_scripts_lack(sites, held):
    case = Case(held)
    with zipfile.ZipFile(sites / f"public/exercises/{case.id}.zip") as archive:
        exercise = json.loads(archive.read("exercise.json"))
    assert {name: stage["code"] for name, stage in exercise["stages"].items()} == {
        "broken": case.broken.code,
        "attempt": case.attempt.code,
    }
    assert exercise["table"] == json.loads(json.dumps(case.table))
    assert exercise.keys() == {"convention", "names", "program", "accept", "stages", "table"}


def test_a_class_with_python_values_and_a_judge_is_reproduced(unusual):
    archives = sorted(unusual.glob("exercises/*.zip"))
    assert len(archives) == 4
    assert {events(unusual, archive, None, "calibrate")[-1]["verdict"] for archive in archives} == {"fit"}


@pytest.mark.parametrize(
    ("code", "text", "line"),
    [
        ("def solve(n):\n    return (\n", "SyntaxError: '(' was never closed", 2),
        ("def solve(n): pass\nTABLE = {a: 1}\n", "NameError: name 'a' is not defined", 2),
        ("\nraise SystemExit\n", "SystemExit", 2),
        ("def solv(n): pass\n", "NameError: the program does not define 'solve'", None),
    ],
)
def test_code_that_does_not_load_is_told_its_error_and_line(judged, code, text, line):
    assert judged(code, [([1], 1)])[-1] == {"kind": "end", "verdict": "error", "errors": [{"text": text, "line": line}]}


@pytest.mark.parametrize(("result", "verdict"), [("1.0", "passed"), ("True", "failed"), ("'raised X'", "failed")])
def test_results_are_compared_as_the_scorer_does_and_helpers_clash_with_nothing(judged, result, verdict):
    code = f"def check(): return {result}\nequal = json = None\ndef solve(n): return check()\n"
    assert judged(code, [([1], "raised X" if "raised" in result else 1)])[-1]["verdict"] == verdict


@pytest.mark.parametrize(("result", "verdict"), [(3, "passed"), (2, "failed"), (0, "undecided")])
def test_accept_decides_and_its_slip_gives_no_verdict(judged, result, verdict):
    accept = "def accept(args, actual, expected):\n    return 9 % actual == 0\n"
    assert judged(f"def solve(n): return {result}", [([1], 1)], accept=accept)[-1]["verdict"] == verdict


def test_printing_is_cut_short(judged):
    told = judged("def solve(n):\n    for _ in range(10**5): print('abc')\n", [([1], None)])
    printed = "".join(event["text"] for event in told if event["kind"] == "printed")
    assert len(printed) < 5000 and printed.endswith("left out)") and told[-1]["verdict"] == "passed"


def test_an_excerpt_runs_in_its_package_and_an_error_has_the_editor_s_line(judged):
    fees = "from .rates import RATE\n\nUNUSED = 1\n\n\ndef fee(n):\n    return n + RATE\n"
    files = {"shop/__init__.py": "", "shop/rates.py": "RATE = 3\n", "shop/fees.py": fees}
    imported, _, function = statement_spans("shop/fees.py", fees)
    program = Program(files, "fee", module="shop.fees", excerpt=(imported, function))
    assert judged(program.code.replace("+", "*"), [([2], 6)], program)[-1]["verdict"] == "passed"
    code = program.code.replace("+ RATE", "/ 0")
    (check,) = (event for event in judged(code, [([2], 6)], program) if event["kind"] == "check")
    assert "/ 0" in code.split("\n")[check["errors"][0]["line"] - 1]
