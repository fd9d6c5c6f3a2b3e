import json
import shutil

import pytest
from packaged import add_package
from support import Project

from authoring.cases.case import Case
from authoring.errors import AuthoringError
from authoring.publishing.report.building import build_report
from authoring.publishing.report.figures import KindRate
from authoring.publishing.report.page import check_destination, write_page
from authoring.sandbox.jobs import run_job
from authoring.sandbox.tasks import Executors
from authoring.spec.harvest_log import LoggedSkip, SourceLog
from authoring.spec.loading import load_mechanism
from authoring.spec.workspace import Workspace

MARKUP = "<img src=x>\x1b"
NARROW = """
from hypothesis import strategies as st

inputs = st.tuples(st.integers(0, 400))

def valid(days):
    return 0 <= days <= 400

def reference(days):
    if days < 0:
        return 7 * days + 3
    return max(0, days - 14) if days < 999 else 5
"""
TILL = """
from hypothesis import strategies as st

inputs = st.tuples()
methods = {"add": st.tuples(st.integers(0, 9)), "clear": st.tuples()}

def rounded(cents):
    return 1 if cents else 0

class Till:
    def add(self, cents):
        try:
            for each in range(cents):
                match each:
                    case 0: pass
                    case 5: return rounded(each)
        except TypeError:
            return None
        while True:
            return [each for each in range(cents) if each % 2] + [14]

    def clear(self):
        return None

reference = Till
"""


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """A sound mechanism, one whose inputs miss two branches, and one in a package, with a harvest's log."""
    project = Project(tmp_path_factory.mktemp("mixed"))
    project.add()
    project.add("narrow", NARROW)
    add_package(project, extra='origin: {name: "shop/prices.py::gross"}\nlicense: MIT')
    project.run("emit", "--seed", "3")
    skips = [LoggedSkip(f"shop::{name}", "does I/O", MARKUP, "write it yourself") for name in "abc"]
    SourceLog("shop", ["gross"], skips).save(Workspace.at(project.root), "shop")
    return project


@pytest.fixture
def copied(mixed, tmp_path):
    shutil.copytree(mixed.root, tmp_path / "copy")
    return Project(tmp_path / "copy")


def reported(project, *names):
    return build_report(Workspace.at(project.root), names, Executors(1))


def test_the_command_gives_the_figures_and_a_page_that_needs_no_other_file(mixed, tmp_path):
    report = json.loads(mixed.run("report", "--json", "--out", tmp_path / "new/page.html").stdout)
    assert [report["totals"][key] for key in ("mechanisms", "faults", "cases")] == [3, 4, 20]
    (source,) = report["sources"]
    assert [source[key] for key in ("source", "harvested", "skipped", "share", "cases")] == ["shop", 1, 3, 0.25, 10]
    assert report["makers"] == {"authored": 4} and sum(report["changes"].values()) == 4
    weakest = report["mechanisms"][0]
    assert (weakest["name"], weakest["branches"], weakest["branch_share"]) == ("narrow", 4, 0.5)
    assert all(each["advice"] for mechanism in report["mechanisms"] for each in mechanism["weaknesses"])
    faults = [fault for mechanism in report["mechanisms"] for fault in mechanism["faults"]]
    scores = {case: score for fault in faults for case, score in zip(fault["cases"], fault["mutation_scores"])}
    assert scores == {
        each["id"]: each["mutation"]["killed"] / each["mutation"]["distinguishable"] for each in mixed.records()
    }
    page = (tmp_path / "new/page.html").read_text("utf-8")
    assert "<code>days &lt; 0</code> is never true" in page and "&lt;img src=x&gt;\\x1b" in page
    assert [each for each in ("<script", "<img", "http", "\x1b", str(mixed.root)) if each in page] == []
    assert not (mixed.root / "report.html").exists()


def test_each_kind_of_branch_is_counted_and_a_helper_only_once_it_is_entered(project):
    project.add("till", TILL, {"off": (("[14]", "[13]"), ("[14]", "[15]"))})
    mechanism = load_mechanism(Workspace.at(project.root), "till")

    def branches(cents):
        return run_job("authoring.publishing.report.branches:reached_branches", mechanism, [[[], [["add", cents]]]])

    assert branches(1) == (
        8,
        [
            "In `Till.add`, the case `5` never matches.",
            "In `Till.add`, `TypeError` is never caught.",
            "In `Till.add`, `each % 2` is never true.",
            "In `Till.clear`, no check makes a call.",
        ],
    )
    count, missed = branches(6)
    assert count == 10 and "In `rounded`, `cents` is never false." in missed


def test_what_is_broken_stale_or_not_emitted_is_said_and_spoils_nothing_else(copied, tmp_path):
    copied.write("mechanisms/fee/model.py", "def reference(:\n")
    copied.write("mechanisms/narrow/model.py", NARROW.replace("7 *", "8 *"))
    shutil.rmtree(copied.root / "generated/gross")
    shutil.rmtree(copied.root / ".fm-author")
    report = reported(copied)
    fee, narrow, gross = report.mechanisms
    assert not report.ok and "model.py:1" in fee.weaknesses[0].details[0]
    assert "stale" in narrow.weaknesses[0].finding and narrow.killed_share is None
    assert gross.killed_share and "such as gross; run `fm-author emit`" in report.problems[-1].message
    assert [(each.source, each.harvested, each.skipped) for each in report.sources] == [("shop", 1, None)]
    write_page(report, "copy", tmp_path / "page.html")
    assert "The log of its skips is gone" in (tmp_path / "page.html").read_text("utf-8")


def test_each_model_gets_its_rates_and_what_looks_unfair_comes_first(copied, tmp_path):
    cases = {
        name: Case.read(next(copied.root.glob(f"generated/{name}/*/case-01/case.json"))) for name in ("fee", "narrow")
    }

    def keep(model, hints, *verdicts):
        rows = [
            {"task_id": cases[name].id, "model": model, "verdict": verdict, "case_fingerprint": cases[name].fingerprint}
            for name, verdict in verdicts
        ]
        rows.append(rows[0] | {"case_fingerprint": "0" * 32, "verdict": "repaired"})
        copied.write(f"replies/verdicts/{model[-3:]}.{hints}.jsonl", "\n".join(map(json.dumps, rows)))

    keep("a/big", "failures", ("fee", "failed"), ("narrow", "repaired"))
    keep("a/wee", "none", ("fee", "failed"), ("narrow", "repaired"), *[("narrow", "overfit")] * 3)
    row = {"cases": [cases["fee"].id], "agreeing": 2, "replies": 3, "text": "(1, 2) gives 3, not 4"}
    rows = [row | {"fingerprint": each} for each in (cases["fee"].fingerprint, "outdated")]
    copied.write("replies/verdicts/agreements.json", json.dumps({"format": 1, "agreements": rows}))
    report = reported(copied, "fee", "narrow")
    big, wee = report.models
    assert (big.model, big.hints, big.samples, big.solve_rate) == ("a/big", "failures", 2, 0.5)
    assert wee.faults == {"fee/free-period": 0, "narrow/free-period": 0.25}
    assert wee.by_change == {"constant": KindRate(0.125, 2)} and wee.interval[0] < 0.125 < wee.interval[1]
    agreed, unsolved, *_ = report.mechanisms[0].weaknesses
    assert "2 of 3 replies agree" in agreed.finding and "No model’s reply repaired `free-period`" in unsolved.finding
    assert report.sources == [] and report.ok
    write_page(report, "copy", tmp_path / "page.html")
    assert "It repairs <b>12%</b>" in (tmp_path / "page.html").read_text("utf-8")


def test_only_a_report_or_a_page_that_was_named_is_replaced(project, monkeypatch):
    monkeypatch.chdir(project.root)
    own = project.write("report.html", "<p>Mine")
    for out, message in ((None, "is in the way"), (project.root / "model.py", "ends in .html")):
        with pytest.raises(AuthoringError, match=message):
            check_destination(out)
    write_page(reported(project), "empty", check_destination(own))
    assert check_destination(None).samefile(own)
