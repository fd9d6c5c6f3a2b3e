"""Solving a case in a real browser, with a real Pyodide from the folder that FM_TEST_PYODIDE names."""

import hashlib
import json
import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support import FEE_MODEL, Project

from authoring.cases.case import Case
from authoring.publishing.site.settings import PYODIDE_VERSION

RIGHT = "def solve(days, rate):\n    return min(500, max(0, days - 14) * rate)\n"
# Python asks `self` for the misspelt name, and that recursion never ends.
MISSPELT = """class Fee:
    def __getattr__(self, name):
        return getattr(self.missing, name)
    def __init__(self, days, rate):
        print('<b>', days)
        self.due = dayz
def solve(days, rate):
    return Fee(days, rate).due
"""
# It is right only where Python's word has 64 bits.
WIDE_MODEL = FEE_MODEL.replace("    return min(500,", "    import sys\n    return min(500, sys.maxsize >> 40,")


class Handler(SimpleHTTPRequestHandler):
    """Like many servers, it doesn't know Pyodide's types of file."""

    extensions_map = dict.fromkeys((".mjs", ".wasm"), "application/octet-stream")

    def log_message(self, *details):
        pass


@pytest.fixture(scope="module")
def fees(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("fees"))
    project.add()
    project.add("wide", WIDE_MODEL, extra="repair_access: open")
    project.run("emit")
    return project


@pytest.fixture(scope="module")
def address(fees):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=fees.root / "www")) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="module")
def served(fees, address):
    """A public site with its own Pyodide, and a member site that is given that one's address."""
    if not (folder := os.environ.get("FM_TEST_PYODIDE")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("FM_TEST_PYODIDE names no folder")
    assert json.loads(Path(folder, "package.json").read_bytes())["version"] == PYODIDE_VERSION
    fees.run("site", "--out", "www/public", "--pyodide", folder)
    fees.run("site", "--out", "www/members", "--edition", "member", "--pyodide", f"{address}/public/assets/pyodide")
    return address


@pytest.fixture(scope="module")
def without_python(fees, address):
    fees.run("site", "--out", "www/bare", "--pyodide", f"{address}/nothing/")
    return f"{address}/bare/cases/FM-00001.html"


def run(page, code=None):
    if code is not None:
        page.get_by_label("Your code").fill(code)
    page.get_by_label("Your code").press("Control+Enter")
    expect(page.locator("#stop")).to_be_disabled(timeout=120_000)
    return page.locator("#verdict")


def test_a_learner_fails_is_told_why_and_then_solves_a_public_case(page, served):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(f"{served}/public/cases/FM-00002.html")
    page.get_by_label("Your code").fill(MISSPELT)
    assert not any("pyodide" in url for url in asked)
    expect(run(page)).to_contain_text("Not yet")
    row = page.locator("#outcomes tr").first
    expect(row).to_contain_text("NameError: name 'dayz' is not defined. Did you mean: 'days'?")
    expect(row.locator(".printed")).to_contain_text("<b> ")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    row.get_by_role("button", name="Line 6").click()
    page.keyboard.type("        self.due = min(500, max(0, days - 14) * rate)")
    expect(run(page)).to_contain_text("the hidden checks are in the member edition, and were not run")
    expect(page.locator("#verdict")).to_be_in_viewport()
    for name in ("cases/FM-00005.html", "all.html", "index.html"):
        page.goto(f"{served}/public/{name}")
        expect(page.locator("[data-solved=FM-00001]").first).to_be_visible()
        expect(page.locator("[data-solved=FM-00006]:visible")).to_have_count(0)
    page.goto(f"{served}/members/cases/FM-00005.html")
    expect(page.locator("[data-solved]:visible")).to_have_count(0)


def test_a_loop_can_be_stopped_and_a_member_s_half_fix_fails_a_hidden_check(page, served, fees):
    page.goto(f"{served}/members/cases/FM-00001.html")
    page.get_by_label("Your code").fill("def solve(days, rate):\n    print('begun')\n    while True: pass\n")
    page.get_by_role("button", name="Run").click()
    page.wait_for_function("running?.[0].hasBegun", timeout=120_000)
    page.wait_for_timeout(300)
    page.get_by_role("button", name="Stop").click()
    expect(page.locator("#verdict pre")).to_contain_text(["solve(", "begun"])
    visible = [json.loads(row["args"]) for record in fees.records("fee/*") for row in record["harness"]["visible"]]
    half = RIGHT.replace("rate)\n", f"rate) if [days, rate] in {visible} else -1\n")
    expect(run(page, half)).to_contain_text("half a fix")
    expect(page.locator("#outcomes th").first).to_have_text("Hidden check")
    expect(page.locator("[data-solved]:visible")).to_have_count(0)


def test_no_verdict_is_given_where_the_browser_s_python_differs(page, served):
    page.goto(f"{served}/public/cases/FM-00006.html")
    expect(run(page, RIGHT)).to_contain_text("doesn’t reproduce it")
    expect(page.locator("#offline a")).to_be_visible()


def test_a_case_runs_in_its_package_and_with_what_pyodide_has(page, served, fees, libraries):
    pyodide = libraries.root / "pyodide"
    shutil.copytree(os.environ["FM_TEST_PYODIDE"], pyodide)
    (wheel,) = (libraries.root.parent / "index").iterdir()
    shutil.copy(wheel, pyodide)
    lock = json.loads((pyodide / "pyodide-lock.json").read_bytes())
    stated = {"name": "tariff", "file_name": wheel.name, "sha256": hashlib.sha256(wheel.read_bytes()).hexdigest()}
    lock["packages"]["tariff"] = lock["packages"]["six"] | stated
    (pyodide / "pyodide-lock.json").write_text(json.dumps(lock))
    libraries.run("site", "--out", fees.root / "www/libraries", "--pyodide", pyodide)
    packaged, needing = (Case(libraries.records(name)[0]) for name in ("gross/rounding", "tariff/edge"))
    assert packaged.carries_files
    page.goto(f"{served}/libraries/cases/{packaged.id}.html")
    expect(run(page, packaged.broken.code.replace("// 99", "// 100"))).to_contain_text("Solved")
    page.goto(f"{served}/libraries/cases/{needing.id}.html")
    assert page.evaluate("new Python().do('calibrate')")["verdict"] == "fit"
    page.evaluate("url => { files.pyodide = url }", f"{served}/public/assets/pyodide/")
    expect(run(page)).to_contain_text("It needs tariff, which the browser’s Python lacks.")
    expect(page.locator("#offline pre").first).to_have_text("uv run broken.py")


def test_the_bundle_is_offered_when_python_does_not_load(page, without_python):
    page.goto(without_python)
    expect(page.locator("#offline a")).to_be_hidden()
    expect(run(page)).to_contain_text("Python could not be loaded")
    expect(page.locator("#offline a")).to_be_visible()


def test_the_editor_indents_keeps_the_work_and_traps_no_keyboard(page, without_python):
    page.goto(without_python)
    editor = page.get_by_label("Your code")
    broken = editor.input_value()
    assert "days - 13" in broken
    editor.fill("")
    page.keyboard.type("if a:\nb\nc")
    page.keyboard.press("Shift+Tab")
    expect(editor).to_have_value("if a:\n    b\nc")
    for key in ("Control+A", "Tab", "Escape", "Tab"):
        page.keyboard.press(key)
    expect(page.get_by_role("button", name="Run")).to_be_focused()
    expect(page.locator("#line-numbers")).to_have_text("1 2 3")
    page.reload()
    work = "    if a:\n        b\n    c"
    for button, text in (("Reset", broken), ("Undo reset", work)):
        page.get_by_role("button", name=button).click()
        expect(editor).to_have_value(text)


def test_a_default_site_names_a_pinned_pyodide(sites, held):
    text = (sites / f"public/cases/{held['id']}.html").read_text("utf-8")
    assert f'/pyodide/v{PYODIDE_VERSION}/full/"' in text


@pytest.mark.parametrize("pyodide", ["mechanisms", "missing", "https://me:secret@127.0.0.1/", ""])
def test_a_pyodide_that_cannot_serve_is_refused_before_anything_is_written(fees, pyodide):
    assert "--pyodide" in fees.run("site", "--out", "refused", "--pyodide", pyodide, code=2).stderr
    assert not (fees.root / "refused").exists()
