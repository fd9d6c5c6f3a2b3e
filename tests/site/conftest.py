import json
import os
import re

import pytest
from packaged import add_package
from playwright.sync_api import sync_playwright
from site_support import MARKUP, program
from support import FEE_MODEL, Project
from wheels import index_with

OWN = ("file:", "blob:", "http://127.0.0.1:")
FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
]
PADDING = """
from hypothesis import strategies as st

inputs = st.tuples(st.integers(0, 70), st.text("ab", max_size=4))

def accept(args, actual, expected):
    return [row.lower() for row in actual] == [row.lower() for row in expected]

def reference(width, word):
    return [word.ljust(width), "|"]
"""
TILL = f"""
from decimal import Decimal
from hypothesis import strategies as st

inputs = st.tuples(st.integers(0, 9))
methods = {{"add": st.tuples(st.integers(0, 9)), "total": st.tuples()}}

class Till:
    def __init__(self, cents):
        self.cents = cents
{"".join(f"        self.spare_{at} = None{chr(10)}" for at in range(50))}
    def add(self, cents):
        if not cents:
            raise ValueError("nothing to add")
        self.cents += cents

    def total(self):
        return Decimal(self.cents) / 100, {{self.cents / 2}}

reference = Till
"""
TILL_SPEC = """
values: python
observe: [arguments, messages]
tolerance: 1.0e-6
repair_access: open
license: MIT
origin: {name: "shop/till.py::Till", credit: The shop's authors}
examples: [{label: two calls, args: [[1], [[add, 0], [add, 2], [total]]]}]
"""


@pytest.fixture(scope="module")
def browser():
    path = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS, chromium_sandbox=os.geteuid() != 0)


@pytest.fixture
def page(browser):
    """A page that must raise no error and ask nothing of any host but the tests' own server."""
    faults = []
    with browser.new_page() as page:
        page.on("pageerror", lambda error: faults.append(error))
        # Leaving a page aborts what it was loading, which is no fault.
        page.on("requestfailed", lambda request: "ABORTED" in request.failure or faults.append(request.url))
        page.on(
            "request",
            lambda request: request.url.startswith(OWN) or faults.append(request.url),
        )
        yield page
    assert faults == []


@pytest.fixture(scope="session")
def sites(emitted, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sites")
    emitted.run("site", "--out", folder / "public", "--member-url", "/members/", "--all-faults")
    emitted.run("site", "--out", folder / "members", "--edition", "member")
    return folder


@pytest.fixture(scope="session")
def unusual(tmp_path_factory):
    """The public site of PADDING, whose prose is markup, and of a harvested class with a combined fault."""
    project = Project(tmp_path_factory.mktemp("unusual"))
    faults = {"pad": (("ljust(width)", "ljust(width - 1)"), ("ljust(width)", "rjust(width)"))}
    examples = [{"label": MARKUP, "args": [70, "<b>"]}, {"label": "upper", "args": [0, "a"], "expected": ["A", "|"]}]
    project.add("pad", PADDING, faults, f"examples: {json.dumps(examples)}")
    spec = "mechanisms/pad/mechanism.yaml"
    project.write(spec, re.sub(r"(title|category|abstract|contract): .*", rf"\1: '{MARKUP}'", project.read(spec)))
    faults = {
        "add": (("+= cents", "-= cents"), ("+= cents", "= cents")),
        "scale": (("/ 100", "/ 10"), ("/ 100", "/ 1")),
    }
    project.add("till", TILL, faults, TILL_SPEC)
    spec = "mechanisms/till/mechanism.yaml"
    project.write(spec, project.read(spec) + "  both: {combine: [add, scale], machine_made: true}\n")
    contract = "Sum *cents* as a :class:`~decimal.Decimal`.\n\n>>> show(1)\n'1   cent'"
    text = project.read(spec).replace("Apply the rule.", json.dumps(contract))
    project.write(spec, text.replace("The abstract of add.", json.dumps("``Till.add('a   b')`` is wrong.")))
    project.run("emit")
    project.run("site", "--out", "out", "--title", MARKUP, "--all-faults")
    return project.root / "out"


@pytest.fixture
def held(emitted):
    return emitted.records("batch-crafting/*")[0]


@pytest.fixture(scope="session")
def libraries(tmp_path_factory):
    """Two faults that need their package, and one that needs a third-party one. The prose has control characters."""
    folder = tmp_path_factory.mktemp("libraries")
    project, env = Project(folder / "cases"), index_with(folder, {"tariff": ("FREE_DAYS = 14", [])})
    add_package(
        project, extra="repair_access: open\nlicense: MIT\norigin: {name: 'shop/prices.py::gross', credit: Shop}"
    )
    project.write("mechanisms/gross/LICENSE", "Copyright (c) 2020 The shop\n")
    model = "import tariff\n" + FEE_MODEL.replace("days - 14", "days - tariff.FREE_DAYS")
    faults = {"edge": (("max(0", "max(1"), ("max(0", "max(-1")), "cap": (("500,", "700,"), ("500,", "600,"))}
    examples = json.dumps([{"label": "a\x1b[2J", "args": [1, 1]}])
    project.add("tariff", model, faults, f"requires: [tariff==1.0]\nexamples: {examples}")
    spec = "mechanisms/tariff/mechanism.yaml"
    project.write(spec, re.sub(r"(title|category|abstract|contract): .*", r'\1: "b\\e[2J"', project.read(spec)))
    project.run("emit", env=env)
    project.run("site", "--out", "public")
    return project
