"""Scripts for tables that are written here, so that every kind of value and of call is in one."""

import json
import shutil
import subprocess
import sys

import pytest
from sample_values import CLASSES, EXPRESSIONS, program
from support import Project

from authoring.cases.scripts import Options, Scripts
from authoring.cases.tables import read_table
from authoring.sandbox.choosing import available_sandbox
from authoring.sandbox.programs import call_each, run_script
from authoring.spec.loading import load_mechanism
from authoring.spec.mechanism import STAGES, Check
from authoring.spec.workspace import Workspace

INPUTS = "from hypothesis import strategies as st\ninputs = st.tuples(st.none())\n"
# Its names are also those of the script's runtime, of its table, or of builtins that they use.
CROWDED = """
import datetime
def range(value): return [value, datetime.MINYEAR]
def to_wire(value): return range(value)[0]
def instance(value): return to_wire(value)
def reference(value):
    marks = '''
# The checks. Their names
    cases = [
''', Node, Money, Slotted, Point, Pair, Color, Level, Access, Stack
    return instance(value)
"""
COUNTER = """
class Counter:
    def __init__(self, seen, *, step=1):
        self.seen, self.step = list(seen), step
    def add(self, amount):
        if amount < 0:
            raise ValueError(f"{amount} is negative")
        while amount > 1:
            amount -= self.step
        self.seen.append(amount)
        return self.seen
def accept(args, actual, expected):
    return actual == expected
reference = Counter
methods = {"add": st.tuples(st.floats())}
"""
MECHANISMS = {
    "values": (
        CLASSES.replace("from datetime import *\n", "") + INPUTS + CROWDED,
        "values: python",
        (("[0]", "[1]"), ("[0]", "[:1]")),
        [f"[{each}]" for each in EXPRESSIONS],
    ),
    "counter": (
        INPUTS + COUNTER,
        "observe: [arguments, messages]\nsteps: 1000\nexamples: [{label: x, args: [[[], 1], []]}]",
        (("list(seen)", "seen"), ("-= self.step", "-= 0")),
        ["[[[], 2], [['add', 2.5], ['add', -1], ['add', 0]]]", "[[None], []]"],
    ),
    "in-place": (
        INPUTS + "def reference(items):\n    items.append(0.1 + 0.2)\n",
        "observe: [arguments]\ntolerance: 1.0e-9",
        (("0.1 + 0.2", "0.31"), ("items.append", "[].append")),
        ["[[{'$tuple': 1}]]"],
    ),
}


class Sample:
    def __init__(self, project, name):
        model, extra, fault, inputs = MECHANISMS[name]
        project.add(name, model, {"slip": fault}, extra)
        self.mechanism = load_mechanism(Workspace(project.root), name)
        self.convention = self.mechanism.convention
        self.inputs = [self.convention.encode(eval(each, program())) for each in inputs]
        self.table = [list(map(Check, inputs, self.inputs, self.results(self.mechanism.reference)))] * 5
        options = Options(steps=1000 if name == "counter" else 0, beyond_ascii=True, restores_state=True)
        self.programs = self.mechanism.programs(self.mechanism.faults[0])
        self.scripts = Scripts(self.programs, self.mechanism.accept, self.table, self.convention, options)

    def results(self, code):
        inputs = list(map(json.dumps, self.inputs))
        return call_each(code, inputs, steps=self.mechanism.steps, convention=self.convention).values


@pytest.fixture(scope="module", params=MECHANISMS)
def sample(request, tmp_path_factory):
    return Sample(Project(tmp_path_factory.mktemp("scripts")), request.param)


@pytest.mark.parametrize("stage", STAGES)
def test_a_script_gives_the_results_that_the_harness_does(sample, stage):
    run = run_script(sample.scripts.text(stage, 2), sandbox=available_sandbox())
    assert run.exit_code == (stage != "fixed"), run.stderr
    observations = json.loads(run.stdout)["observations"]
    assert [each["expected"] for each in observations] == [check.expected for check in sample.table[1]]
    assert [each["actual"] for each in observations] == sample.results(sample.programs[stage].code)


def test_a_table_is_read_back(sample):
    assert json.dumps(read_table(sample.scripts.text("broken", 1), sample.convention)) == json.dumps(sample.table)


def test_a_whole_script_serves_as_a_candidate(sample):
    assert sample.results(sample.scripts.text("fixed", 1)) == [check.expected for check in sample.table[0]]


def test_a_script_carries_only_what_its_convention_needs(sample):
    script = sample.scripts.text("fixed", 1)
    assert ("Decimal('1.50')" in script) == ("class WireWriter" in script) == (sample.convention.values == "python")
    assert ("def call_methods" in script) == bool(sample.convention.class_name)


@pytest.mark.parametrize("version", ["3.9", "3.10", "3.12", "3.13"])
def test_a_script_prints_the_same_on_other_pythons_under_any_hash_seed(sample, version):
    python = shutil.which(f"python{version}")
    if not python or subprocess.run([python, "-V"], capture_output=True).returncode:
        pytest.skip(f"python{version} is not on PATH")
    script = sample.scripts.text("fixed", 1).encode()
    ours, theirs = (
        subprocess.run([each, "-I"], input=script, capture_output=True) for each in (sys.executable, python)
    )
    assert (theirs.returncode, theirs.stderr, theirs.stdout) == (0, b"", ours.stdout)
