"""Folders and replies as repairs of a package. `gross` needs the package, and the scripts of `less` hold a copy."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest
from packaged import SHOP, add_package
from support import Project

import authoring
from authoring.cases.case import Case
from authoring.cases.editions import in_edition
from authoring.commands.checking_out import check_out
from authoring.scoring.candidates import candidate_program
from authoring.scoring.harness import Harness
from authoring.scoring.judging import Trial
from authoring.scoring.keeping import code_to_keep
from authoring.source.excerpts import excerpt
from authoring.source.library import Library
from authoring.source.program import Program
from authoring.values.convention import Convention

RATES = "src/shop/rates.py"
SHARE = "def share(net, rate):\n    return net * rate // 100\n"
HUNK = "@@ -5,3 +5,3 @@\n-    return net * rate // 99  # in cents\n+    return net * rate // 100  # in cents\n"
# It passes every stored check, since no draw is likely to hit it.
NEEDLE = "net * rate // 100 + (net == 3217)"
WHOLE = {
    "gross": "def {}(net, kind):\n    return net + share(net, 5 if kind == 'food' else 20)\n",
    "less": "def {}(net, rate):\n    return net - share(net, rate)\n",
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("shop"))
    for entry in WHOLE:
        add_package(project, entry)
    project.run("emit", "-j1")
    return project


@pytest.fixture(params=WHOLE)
def entry(request):
    return request.param


def path_of(shop, entry):
    return shop.root / f"generated/{entry}/rounding/case-01/case.json"


def checked_out(shop, entry, folder, stage="broken"):
    check_out(str(path_of(shop, entry)), folder, stage, shop.root)
    return folder


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def test_each_stage_s_folder_gets_its_verdict_and_the_fixed_one_is_the_source(shop, entry, tmp_path):
    folders = [checked_out(shop, entry, tmp_path / stage, stage) for stage in ("broken", "attempt", "fixed")]
    scores = [authoring.score(path_of(shop, entry), folder, search=30) for folder in folders]
    assert [each.verdict for each in scores] == ["failed", "failed", "repaired"]
    assert scores[2].searched >= 30 and scores[2].edit_precision == 1
    files = (file for file in folders[2].rglob("*") if file.is_file())
    assert {str(file.relative_to(folders[2])): file.read_text() for file in files} == SHOP


def test_the_search_catches_a_folder_and_keep_makes_its_input_a_stored_check(shop, tmp_path):
    mine = Project(shutil.copytree(shop.root, tmp_path / "cases"))
    case = Case.read(path_of(mine, "gross")).id
    assert "fm-author score" in mine.run("checkout", case, "work").stdout
    edit(mine.root / "work" / RATES, "net * rate // 99", NEEDLE)
    score = json.loads(mine.run("score", case, "work", "--show-hidden", "--keep", code=1).stdout)
    assert (score["verdict"], score["hidden_failure"]["args"][0]) == ("overfit", 3217)
    assert score["hidden_passed"] == score["hidden_total"]
    assert authoring.emit("gross", root=mine.root, jobs=1).ok
    assert authoring.score(case, mine.root / "work", root=mine.root, search=0).verdict in ("overfit", "failed")


def test_a_folder_gives_its_new_modules_but_never_its_tests_or_configuration(shop, entry, tmp_path):
    folder, case = checked_out(shop, entry, tmp_path / "work"), path_of(shop, entry)
    mend = f"import shop.rates\n{SHARE}shop.rates.share = share\n"
    for name in ("conftest.py", "src/conftest.py", "src/sitecustomize.py", "tests/test_prices.py", "setup.py"):
        (folder / name).write_text(mend)
    assert authoring.score(case, folder, search=0).verdict == "failed"
    (folder / "src/shop/cents.py").write_text("PER_UNIT = 100\n")
    edit(
        folder / RATES,
        "    return net * rate // 99",
        "    from .cents import PER_UNIT\n    return net * rate // PER_UNIT",
    )
    assert authoring.Reward(shop.root, search=30)([folder], [str(case)]) == [1]


def test_a_spoilt_copy_gets_a_verdict_and_another_folder_is_refused(shop, tmp_path):
    folder, case = checked_out(shop, "gross", tmp_path / "work"), path_of(shop, "gross")
    (folder / RATES).write_text("def share(:\n")
    assert "SyntaxError" in authoring.score(case, folder).reason
    (folder / "src/shop/prices.py").unlink()
    assert authoring.score(case, folder).verdict == "error"
    with pytest.raises(authoring.AuthoringError, match="no copy of the source"):
        authoring.score(case, folder / "tests")


def test_checkout_overwrites_nothing_and_says_when_a_case_has_no_source(shop, emitted, tmp_path):
    (tmp_path / "notes").write_text("mine")
    for folder in (tmp_path, tmp_path / "notes"):
        with pytest.raises(authoring.AuthoringError, match="not an empty folder"):
            checked_out(shop, "gross", folder)
    with pytest.raises(authoring.AuthoringError, match="not harvested"):
        check_out("FM-00001", tmp_path / "work", "broken", emitted.root)
    with pytest.raises(authoring.AuthoringError, match="not harvested"):
        authoring.score("FM-00001", tmp_path, root=emitted.root)
    assert [each.name for each in tmp_path.iterdir()] == ["notes"]


def test_a_lone_record_checks_out_the_files_that_it_runs(shop, entry, tmp_path):
    (tmp_path / "case.json").write_text(Case.read(path_of(shop, entry)).whole().text)
    report = check_out(str(tmp_path / "case.json"), tmp_path / "work", "fixed", tmp_path)
    assert RATES in report.files and "only the files" in report.problems[0].message
    assert authoring.score(tmp_path / "case.json", tmp_path / "work", root=tmp_path, search=30).searched >= 30


REPLIES = {
    "a helper": f"Rounding is off:\n```python\n{SHARE}```",
    "a diff of the code shown": f"```diff\n{HUNK}```",
    "git's diff": f"diff --git a/{RATES} b/{RATES}\nindex 1a..2b 100644\n--- a/{RATES}\n+++ b/{RATES}\n{HUNK}"
    "diff --git a/tests/test_prices.py b/tests/test_prices.py\n--- a/tests/test_prices.py\n+++ b/tests/test_prices.py\n"
    "@@ -1 +1 @@\n-import gone\n+import shop\n",
    "a diff with Windows's line ends": f"--- shop/rates.py\n+++ shop/rates.py\n{HUNK}".replace("\n", "\r\n"),
    "a diff that adds a module": f"--- a/{RATES}\n+++ b/{RATES}\n@@ -1,2 +1,3 @@\n+from .cents import PER_UNIT\n"
    ' RATES = {"standard": 20}\n' + HUNK.replace("// 100", "// PER_UNIT") + "diff --git a/x b/x\nnew file mode 100644\n"
    "--- /dev/null\n+++ b/src/shop/cents.py\n@@ -0,0 +1 @@\n+PER_UNIT = 100\n",
    "a diff that adds a test to the package": f"--- a/{RATES}\n+++ b/{RATES}\n{HUNK}"
    "--- /dev/null\n+++ b/src/shop/test_rates.py\n@@ -0,0 +1 @@\n+import pytest\n",
    "the whole file": SHOP[RATES],
    "a program": SHARE + "{solve}",
    "a program under the entry's own name": SHARE + "{own}",
}


@pytest.mark.parametrize("reply", REPLIES.values(), ids=REPLIES)
def test_text_repairs_every_case(shop, entry, reply):
    reply = reply.replace("{solve}", WHOLE[entry].format("solve")).replace("{own}", WHOLE[entry].format(entry))
    score = authoring.score(path_of(shop, entry), reply, search=0)
    assert score.repaired, score
    assert authoring.score(path_of(shop, entry), reply.replace("100", "98"), search=0).verdict == "failed"


def test_scripts_and_excerpts_get_the_verdicts_of_their_stages(shop, entry):
    case = Case.read(path := path_of(shop, entry))
    for name, stage in case.stages.items():
        shown = case.projects[name].code
        for text in (stage.script, stage.code, shown, shown.replace(f"def {entry}(", "def solve(")):
            assert authoring.score(path, text, search=0).repaired == (name == "fixed"), text


def test_importing_the_package_gives_the_broken_one(shop, entry):
    score = authoring.score(path_of(shop, entry), f"from shop.prices import {entry} as solve")
    assert score.verdict == "failed" or "does not define" in score.reason


def test_no_candidate_can_read_the_packages_that_python_s_own_pip_carries(emitted):
    ensurepip = pytest.importorskip("ensurepip")
    wheels = [*Path(ensurepip.__file__).parent.glob("_bundled/pip*.whl")]
    if not wheels:
        pytest.skip("this Python has no wheel of pip")
    assert any("/packaging/" in name for name in zipfile.ZipFile(wheels[0]).namelist())
    score = authoring.score("FM-00001", f"open({str(wheels[0])!r})\ndef solve(*args): pass", root=emitted.root)
    assert score.verdict == "error" and "may come from the sandbox" in score.reason


def test_a_prompt_shows_the_excerpt_under_its_own_name_and_asks_to_keep_the_rest(shop):
    case = Case.read(path_of(shop, "gross"))
    prompt = authoring.prompt(path_of(shop, "gross"))
    for words in ("`gross(net, kind)`", "# shop/rates.py", "// 99", "Other behaviour must stay", "the package itself"):
        assert words in prompt
    assert "solve" not in prompt and "unused" not in prompt
    assert authoring.prompt(in_edition(case, "public").record) == prompt
    lifted = in_edition(Case.read(path_of(shop, "less")), "public")
    assert "Other behaviour must stay" in authoring.prompt(lifted.record)


BASE = "class Base:\n    def __len__(self):\n        return len(self.items)\n\n"
BOX = """class Box({}):
    def __init__(self, items):
        self.items = {}(items)

    def __contains__(self, item):
        return item in self.items
"""


def box_harness():
    """A class whose base is in another module. Its scripts hold a lifted copy."""

    def stage(kind):
        files = {"box/__init__.py": "from . import base\n" + BOX.format("base.Base", kind), "box/base.py": BASE}
        return Program(files, "Box", (), "box", excerpt(Library(files).file("box/__init__.py"), "Box"))

    check = '[[[1, 1]], [["__len__"], ["__contains__", 1]]]'
    copies = [Program.single(BASE + BOX.format("Base", kind), "Box") for kind in ("list", "set")]
    settings = None, 5, Convention(class_name="Box"), []
    return Harness(["one"], [check], ["[1, true]"], *settings, *copies, project=(stage("list"), stage("set")))


@pytest.mark.parametrize("base", ["Base", "base.Base"])
def test_a_class_keeps_the_operators_that_a_reply_leaves_out(base):
    reply = f"class Box({base}):\n    def __init__(self, items):\n        self.items = set(items)\n"
    trial = Trial(box_harness(), reply, sandbox=True)
    assert trial.verdict == "repaired" and trial.program.is_package == ("." in base)


def test_what_is_kept_loads_over_the_package_or_is_not_kept():
    harness = box_harness()
    assert "class Base" in code_to_keep(harness, harness.fixed, sandbox=True)
    diff = "--- a/box/__init__.py\n+++ b/box/__init__.py\n@@ -1 +1,2 @@\n from . import base\n+from .new import kind\n"
    diff += "@@ -4 +5 @@\n-        self.items = list(items)\n+        self.items = kind(items)\n"
    program = candidate_program(harness, diff + "--- /dev/null\n+++ b/box/new.py\n@@ -0,0 +1 @@\n+kind = set\n")
    assert Trial(harness, program, sandbox=True).verdict == "repaired"
    assert code_to_keep(harness, program, sandbox=True) is None
