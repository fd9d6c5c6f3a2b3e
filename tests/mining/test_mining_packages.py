"""Mining, `check` and `try` where the reference lives in a package, or needs third-party ones."""

import json

import pytest
from packaged import add_package
from support import Project, spec_text
from wheels import index_with

from authoring import tuning
from authoring.source.excerpts import excerpt
from authoring.source.program import Program
from authoring.spec import projects
from authoring.spec.source_file import SourceFile

UNUSED = "".join(f"    def unused{n}(self):\n        return self.cents * {7000 + n} + 1\n\n" for n in range(200))
TILL = f"""
FEES = {{"card": 30, "cash": 0}}


class Money:
    __slots__ = ("cents",)

    def __init__(self, cents):
        self.cents = cents

{UNUSED}
    def plus(self, fee):
        total = Money.__new__(Money)
        total.cents = self.cents + fee
        total.cents = total.cents + 0
        return total


def fixed_charge(cents, way):
    if cents < 0:
        raise ValueError("a refund")
    if cents == 4242:
        return 0
    return Money(cents).plus(FEES[way]).cents
"""
TILL_MODEL = """
from hypothesis import strategies as st
from till import fixed_charge as reference

inputs = st.tuples(st.integers(0, 9000), st.sampled_from(["card", "cash"]))
"""


@pytest.fixture(scope="module")
def mined(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("packages"))
    add_package(project)
    source = projects.Project({"till/__init__.py": TILL.encode()})
    layout, library = projects.Layout(f"till-{source.digest}", "", ""), source.library("")
    source.save(project.root / "mechanisms", layout.project)
    program = Program(
        library.files, "fixed_charge", (), "till", excerpt(library.file("till/__init__.py"), "fixed_charge")
    )
    project.write("mechanisms/till/model.py", TILL_MODEL)
    project.write("mechanisms/till/mechanism.yaml", spec_text({"sign": (("+ fee", "- fee"), ("+ fee", "+ fee * 2"))}))
    project.write("mechanisms/till/source.json", SourceFile("", {}, layout, program).text)
    project.run("mine-fixtures")
    project.till = json.loads(project.read("mechanisms/till/fixtures.json"))
    return project


def test_only_the_lines_and_tables_that_inputs_reach_are_mutated(mined):
    lines = [row["before"] for row in mined.till["mutants"] + mined.till["undistinguished"]]
    assert len(lines) <= tuning.PACKAGE_MUTANTS and not any("* 70" in line for line in lines)
    assert any(row["before"].startswith("FEES") for row in mined.till["mutants"])
    assert [4242, "card"] in [row["args"] for row in mined.till["hidden"]]


def test_a_mutant_that_changes_its_class_kills_no_other(mined):
    alive = {row["after"].strip() for row in mined.till["undistinguished"]}
    assert {"total = Money", "total.cents = total.cents - 0"} <= alive


def test_check_speaks_of_the_reference_and_not_of_the_rest_of_its_package(mined):
    problems = json.loads(mined.run("check", "--json").stdout)["problems"]
    assert [each["message"] for each in problems if each["kind"] != "notice"] == [
        "no input reaches these lines of `fixed_charge`:\n    raise ValueError('a refund')"
    ]


def test_try_runs_each_stage_in_the_package(mined):
    tried = json.loads(mined.run("try", "gross/order", '[199, "food"]', "--json").stdout)
    assert tried["fixed"] == 208 and tried["faults"]["order"]["broken"] == {"actual": 204, "passed": False}


def test_check_and_try_have_a_mechanisms_requirements(project, tmp_path):
    env = index_with(tmp_path, {"tenths": ("def of(n):\n    return n // 10\n", [])})
    model = """
    import tenths
    from hypothesis import strategies as st
    inputs = st.tuples(st.integers(0, 99))
    def valid(n): return 0 <= tenths.of(n) < 10
    def reference(n): return tenths.of(n + 5)
    def accept(args, actual, expected): return tenths.of(actual * 10) == expected
    """
    project.add(model=model, faults={"half": (("n + 5", "n + 4"), ("n + 5", "n + 6"))}, extra="requires: tenths==1.0")
    problems = json.loads(project.run("check", "--json", env=env).stdout)["problems"]
    assert [each["path"].rpartition("/")[2] for each in problems] == ["fixtures.json"]
    tried = json.loads(project.run("try", "fee", "[105]", "--json", env=env).stdout)
    assert (tried["valid"], tried["fixed"]) == (False, 11)
    assert [stage["passed"] for stage in tried["faults"]["half"].values()] == [False, True]
