"""A learner edits a script and runs it."""

import ast
import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from fee_cases import CASE, emit
from support import Project

HEADS = {"plain": "def solve(days, rate):\n", "class": "    def add(self, item, *, count):\n"}


class Script:
    def __init__(self, path, head, folder):
        self.text, self.head, self.path = path.read_text("utf-8"), head, folder / "fixed.py"
        self.stdout = json.loads(path.with_name("case.json").read_bytes())["verification"]["fixed"]["stdout"]

    def edited(self, statement, before=""):
        """The statement opens the function, and `before` the code."""
        indent = self.head[: self.head.index("def")] + "    "
        text = self.text.replace(self.head, f"{self.head}{indent}{statement}\n")
        self.path.write_text(text.replace("\n\n\n", f"\n\n\n{before}\n", 1), "utf-8")
        return [sys.executable, "-I", self.path]

    def run(self, statement, before=""):
        return subprocess.run(self.edited(statement, before), capture_output=True, text=True)


@pytest.fixture(scope="module", params=HEADS)
def script(request, fee_original, tmp_path_factory):
    folder = tmp_path_factory.mktemp("editing")
    path = fee_original.root / CASE / "fixed.py"
    if request.param == "class":
        project = Project(shutil.copytree(Path(__file__).with_name("format-2"), folder / "till"))
        assert emit(project).ok
        path = project.root / "generated/till/shared-list/case-01/fixed.py"
    return Script(path, HEADS[request.param], folder)


def test_print_shows_on_standard_error_and_leaves_the_result_alone(script):
    run = script.run("print('in the call')", before="print('on loading')")
    assert (run.returncode, run.stdout) == (0, script.stdout)
    assert run.stderr.startswith("on loading\nin the call\n")


@pytest.mark.parametrize(("statement", "name"), [("totl", "totl"), ("totl += 1", "totl"), ("[].apend", "apend")])
def test_a_misspelt_name_is_shown_with_its_line(script, statement, name):
    run = script.run(statement)
    line = [each.strip() for each in script.path.read_text().split("\n")].index(statement) + 1
    assert run.returncode == 1 and not json.loads(run.stdout)["passed"]
    assert f"line {line}," in run.stderr and f"'{name}'" in run.stderr


def test_a_helper_may_have_any_of_the_scripts_own_names(script):
    nodes = list(ast.walk(ast.parse(script.text[script.text.index("def run_checks") :])))
    names = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    names |= {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.alias)}
    names = sorted((names - set(dir(__import__("builtins"))) - {"solve", "item", "count", "self"}) | {"check", "cases"})
    helpers = "".join(f"def {name}(): return 1\n" for name in names if name.isidentifier() and name != "Decimal")
    run = script.run("assert check() + cases() + outcome() + json() + run_checks() + sys() == 6", before=helpers)
    assert (run.returncode, run.stdout, run.stderr) == (0, script.stdout, "")


def test_ctrl_c_stops_it(script):
    command = script.edited("print('started', flush=True); [0 for _ in iter(int, 1) if 0]")
    restore = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, preexec_fn=restore) as process:
        assert process.stderr.readline() == b"started\n"
        process.send_signal(signal.SIGINT)
        stdout, _ = process.communicate(timeout=20)
    assert (process.returncode, stdout) == (-signal.SIGINT, b"")


def test_n_and_the_table_are_literals_at_the_top_level(fee_original):
    nodes = ast.parse(fee_original.read(f"{CASE}/broken.py")).body
    values = {ast.unparse(node.targets[0]): node.value for node in nodes if isinstance(node, ast.Assign)}
    assert ast.literal_eval(values["N"]) == 1 and len(ast.literal_eval(values["cases"])) == 5
