"""Whole mechanisms through the real command, and their scripts on other Pythons."""

import json
import shutil
import subprocess
import sys
from types import ModuleType

import pytest
from spec_files import MODEL, SPEC, changed, write
from support import REPOSITORY, Project, environment

from authoring.spec.loading import load_mechanism
from authoring.spec.workspace import Workspace

# Nearly every name is one that a script, or Python, also uses.
CROWDED_MODEL = r'''
"""SECRET"""
from __future__ import annotations
import re
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from math import *
from typing import ClassVar
from hypothesis import strategies as st

N = 3
json, sys, io = "é", 2, 1
cases = {}
for label in range(N):
    cases[label] = label * sys
e = 1
expected = re.compile("\d")
print("loading")

class observations(Enum):
    passed = 1

@dataclass
class outcome:
    limit: ClassVar[int | None] = 40  # SECRET
    size: int | None

def all(values): return sum(values)
def len(n): return n + io
def check(n):
    yield from range(n % 4)

@lru_cache(maxsize=None)
def solve(n: int) -> int:
    "SECRET"
    return n if n < 2 else solve(n // 2) + e

def equal(a, b): return isclose(a, b, abs_tol=e / 100)

def reference(args):
    if args > outcome.limit:
        return [reference(args - 40)[0], f"{json}{reference(0)[1]!r:>{N}} {N:{''}}" f"""
        {reference(1)[0]:.1f}"""]
    inputs = cases[args % N] + all(check(args)) + len(solve(outcome(args).size)) + observations.passed.value
    return [floor(inputs) / 3, expected.sub(json, str(args))]

def attempt(args):
    return [solve(args), json]

def accept(args, actual, expected):
    return equal(actual[0], expected[0]) and actual[1] == expected[1]

def valid(args): return 0 <= args <= 60
inputs = st.tuples(st.integers(0, 60))
'''
CROWDED_FAULTS = {"step": (("e = 1", "e = 2"), "attempt")}
ASCII_LOCALE = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
# These need only the standard library, so any Python from 3.11 can run them.
LIFT = """
import json, sys
from authoring.values.showing import literal
from authoring.source.edits import Edit
from authoring.source.fingerprint import fingerprint
from authoring.spec.stages import Model
model = Model(json.load(sys.stdin))
stages = [model.reference(), model.accept(), model.edited_stage([Edit("e = 1", "e = 2")])]
text = literal("".join(map(chr, range(0x20, 0x20000, 7))))
print(json.dumps([stages, [*map(fingerprint, stages)], model.fingerprint(), str(model.parameters), text]))
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("scripts") / "mes cas")
    write(project, changed(SPEC, "returned on", "rendu à temps,"), MODEL)
    project.add("crowded", CROWDED_MODEL, CROWDED_FAULTS)
    project.run("emit", env=ASCII_LOCALE)
    return project


def other_python(version):
    python = shutil.which(f"python{version}")
    if not python or subprocess.run([python, "-V"], capture_output=True).returncode:
        pytest.skip(f"python{version} is not on PATH")
    return python


def test_the_documented_example_emits_ten_cases_that_verify(built):
    records = built.records("fee/*")
    assert [record["family"] for record in records] == ["fee-cap-before-rate"] * 5 + ["fee-free-period"] * 5
    assert {(record["evaluation_group"], record["checks"]) for record in records} == {("lending-fees", 8)}
    assert "rendu à temps, the last free day" in built.read("generated/fee/free-period/case-05/fixed.py")
    assert "15 records verified" in built.run("verify", env=ASCII_LOCALE).stdout


@pytest.mark.filterwarnings("ignore:invalid escape sequence", "ignore:.*is an invalid escape sequence")
def test_a_model_that_uses_the_scripts_own_names_expects_what_its_reference_returns(built, monkeypatch):
    monkeypatch.setitem(sys.modules, "crowded", ModuleType("crowded"))
    model = vars(sys.modules["crowded"])
    exec(CROWDED_MODEL, model)
    harness = built.records("crowded/*")[0]["harness"]
    rows = harness["visible"] + harness["hidden"]
    assert len(rows) > 8
    assert [json.loads(row["expected"]) for row in rows] == [model["reference"](*json.loads(r["args"])) for r in rows]


def test_a_faults_scripts_differ_only_in_n_and_at_the_fault(built):
    fixed = built.read("generated/crowded/step/case-01/fixed.py")
    broken = built.read("generated/crowded/step/case-04/broken.py")
    assert broken == changed(fixed, "\nN = 1\n", "\nN = 4\n", "\ne = 1\n", "\ne = 2\n")
    assert "SECRET" not in fixed


@pytest.mark.parametrize("version", ["3", "3.9", "3.10", "3.12", "3.13"])
def test_a_script_prints_the_same_on_other_pythons(built, version):
    python = other_python(version)
    for stage, recorded in built.records("crowded/*")[0]["verification"].items():
        script = built.root / f"generated/crowded/step/case-01/{stage}.py"
        run = subprocess.run([python, "-S", script], capture_output=True, env=environment(**ASCII_LOCALE))
        assert (run.returncode, run.stdout.decode()) == (recorded["exit_code"], recorded["stdout"])


@pytest.mark.parametrize("version", ["3.11", "3.12", "3.13"])
def test_stages_and_fingerprints_are_the_same_on_other_pythons(version):
    def lifted(python):
        options = {"input": json.dumps(CROWDED_MODEL), "text": True, "env": environment()}
        return json.loads(subprocess.check_output([python, "-c", LIFT], **options))

    assert lifted(other_python(version)) == lifted(sys.executable)


def test_the_reference_pages_example_is_a_mechanism_that_loads(project):
    page = (REPOSITORY / "docs/mechanisms.md").read_text(encoding="utf-8")
    write(project, *(page.split(f"```{language}\n")[1].split("```")[0] for language in ("yaml", "python")))
    mechanism = load_mechanism(Workspace.at(project.root), "fee")
    assert ([fault.name for fault in mechanism.faults], mechanism.warnings) == (["cap-before-rate", "free-period"], ())
