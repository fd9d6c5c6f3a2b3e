"""format-2/ was written when that format was new. Never regenerate it: users have files like these."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
from fee_cases import digests, emit, ids, verify
from support import REPOSITORY, Project

import authoring
from authoring.cases.case import Case
from authoring.cases.editions import in_edition
from authoring.cases.records import checked_record
from authoring.commands.importing import import_records
from authoring.errors import AuthoringError

SAMPLE = Path(__file__).with_name("format-2")
REWRITE = """
class Till:
    def __init__(self, items):
        self.names, self.total = {item.name for item in items}, sum(item.price for item in items)
    def add(self, item, count):
        if count <= 0:
            raise ValueError("cannot add %d" % count)
        self.names.add(item.name)
        self.total += item.price * count
    def summary(self):
        return frozenset(self.names), self.total
"""
LEAKY_MODEL = """
import decimal
from hypothesis import strategies as st
inputs = st.tuples(st.integers(0, 99))
def reference(mills):
    if mills % 20 == 5:
        decimal.getcontext().rounding = decimal.ROUND_UP
    return int((decimal.Decimal(mills) / 10).quantize(1))
"""


@pytest.fixture(scope="module")
def till(tmp_path_factory):
    project = Project(shutil.copytree(SAMPLE, tmp_path_factory.mktemp("format-2") / "old"))
    assert emit(project, frozen=True).ok
    return project


def test_a_stored_case_verifies_in_both_editions(project):
    public = in_edition(Case.read(SAMPLE / "case.json"), "public").record
    assert (public["convention"]["class_name"], public["difficulty"]["repair_lines"]) == ("Till", 1)
    report = verify(project, SAMPLE / "case.json", project.write("public.json", json.dumps(public)))
    assert (len(report.passed), report.problems) == (2, [])


def test_a_stored_workspace_emits_without_mining_and_keeps_its_ids(till):
    assert list(digests(till)) == ids(1, 5)
    assert till.read("mechanisms/till/fixtures.json") == (SAMPLE / "mechanisms/till/fixtures.json").read_text("utf-8")
    assert verify(till).ok


@pytest.mark.parametrize(
    ("change", "verdict"),
    [
        (("", ""), "repaired"),
        (("cannot add", "too few:"), "failed"),
        (("frozenset(self.names), self.total", "[self.names, self.total]"), "failed"),
        (("self.names.add", "item.__dict__.update(seen=1) or self.names.add"), "failed"),
    ],
)
def test_a_candidate_needs_only_the_class(change, verdict):
    assert authoring.score(SAMPLE / "case.json", REWRITE.replace(*change)).verdict == verdict


def test_show_gives_checks_as_calls(till):
    shown = till.run("show", "FM-00001").stdout
    assert "till = Till([]); till.add(Item(name='tea'" in shown
    assert "[None, ({'tea'}, Decimal('1.50'))]" in shown


def test_an_imported_case_comes_back_with_its_scripts(till, project):
    import_records(project.root, [till.root / "generated/till/shared-list/case-01"], None, sandbox=False)
    assert emit(project).ok
    keys = ("id", "convention", "limitations", "implementations")
    assert [[r[key] for key in keys] for r in project.records()] == [[r[key] for key in keys] for r in till.records()]


@pytest.mark.parametrize(
    "damage", [{"values": "pickle"}, {"observe": "arguments"}, {"keywords": [1]}, {"class_name": "a b"}, {"new": 1}]
)
def test_a_convention_that_is_not_known_is_refused(damage):
    record = Case.read(SAMPLE / "case.json").record
    with pytest.raises(AuthoringError, match="`convention`"):
        checked_record(record | {"convention": record["convention"] | damage}, "case.json")


def test_a_held_repair_holds_back_where_it_could_be_looked_up():
    record = Case.read(SAMPLE / "case.json").record
    record["provenance"] |= {"origin": "shop.py::Till", "credit": "A shop", "machine_made": True}
    held, published = (
        in_edition(Case(record | {"repair_access": each}), "public").record for each in ("members", "open")
    )
    assert published["provenance"] == record["provenance"]
    assert published["provenance"].keys() - held["provenance"].keys() == {"origin"}


def test_the_manuals_example_works_as_written(project):
    page = (REPOSITORY / "docs/python-values.md").read_text("utf-8")
    for path, text in re.findall(r"(?s)Save this as `(.*?)`:\n\n```\w+\n(.*?)```", page):
        project.write(path, text)
    [command] = re.findall(r"(?m)^`fm-author (.*?)`", page)
    tried = project.run(*shlex.split(command))
    project.run("emit")
    assert "(Decimal('0.13'), Decimal('12.63'))" in tried.stdout
    assert "[Decimal(" in project.read("generated/tip/half-to-even/case-01/broken.py")


def test_a_plain_script_undoes_the_decimal_context_that_a_check_leaves(project):
    examples = "examples: [{label: rounds up, args: [5]}, {label: comes next, args: [1], expected: 0}]"
    project.add("leaky", LEAKY_MODEL, {"late": (("== 5", "== 6"), ("/ 10", "/ 11"))}, examples)
    assert len(emit(project).new) == 5
    for record in project.records():
        assert "convention" not in record
        assert "restore_state()" in record["implementations"]["fixed"]["source"]
