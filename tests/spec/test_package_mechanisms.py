"""A mechanism in its package: its excerpt, its stages, and folders made from them."""

import json

import pytest
from packaged import SHOP, add_package

import authoring
from authoring.errors import AuthoringError
from authoring.sandbox.programs import call_each
from authoring.spec.checkouts import checkout_files, program_in
from authoring.spec.package_model import lifted
from authoring.spec.projects import Project


@pytest.fixture
def gross(project):
    add_package(project)
    return authoring.load("gross", root=project.root)


@pytest.fixture
def checkout(gross, project, tmp_path):
    broken = gross.programs(gross.faults[0])["broken"]
    source = Project.read(project.root / "mechanisms", gross.layout.project)
    for path, data in checkout_files(broken, gross.layout, source).items():
        (tmp_path / "copy" / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "copy" / path).write_bytes(data)
    return tmp_path / "copy", gross.layout, broken


def test_the_excerpt_has_helpers_and_other_modules_changes_but_not_the_rest(gross):
    assert 'RATES["food"] = 5' in gross.reference and "  # in cents" in gross.reference
    assert "unused" not in gross.reference and "def less" not in gross.reference


def test_mining_runs_the_package_with_the_fault_in_another_module(gross, project):
    project.write("mechanisms/gross/wrong/flat.py", "def solve(net, kind):\n    return gross(net, 'toys')\n")
    project.write("mechanisms/gross/right/own.py", "def gross(n, k):\n    return n + n // (20 if k == 'food' else 5)\n")
    assert "warning" not in project.run("mine-fixtures", "--jobs", "1").stderr
    rows = json.loads(project.read("mechanisms/gross/fixtures.json"))["faults"]["rounding"]["inputs"]
    assert {row["args"][1] for row in rows} >= {"food", "toys"}
    for row in rows:
        net, kind = row["args"]
        assert row["expected"] == net + net * (5 if kind == "food" else 20) // 100


def test_a_lifted_copy_stands_alone(project):
    add_package(project, "less")
    code = lifted(authoring.load("less", root=project.root).program)
    assert "import" not in code and "Cents" not in code
    assert call_each(code, ["[250, 10]"]).values == [225]


def test_a_checkout_is_the_source_with_the_stages_edit(checkout):
    folder, _, _ = checkout
    found = {path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("*") if path.is_file()}
    assert found == {path: text.replace("// 100", "// 99") for path, text in SHOP.items()}


def test_a_folder_gives_its_new_modules_but_not_its_tests(checkout):
    folder, layout, broken = checkout
    assert program_in(*checkout).files == broken.files
    (folder / "src/whole.py").write_text("HUNDRED = 100\n")
    rates = folder / "src/shop/rates.py"
    rates.write_text("from whole import HUNDRED\n" + rates.read_text().replace("99", "HUNDRED"))
    assert call_each(program_in(*checkout), ['[9900, "food"]']).values == [10395]
    (folder / "src/conftest.py").write_text("HUNDRED = 100\n")
    rates.write_text(rates.read_text().replace("whole", "conftest"))
    assert "No module named 'conftest'" in call_each(program_in(*checkout), ["[]"]).problem


def test_a_folder_that_is_not_the_source_is_refused(checkout):
    folder, layout, broken = checkout
    with pytest.raises(AuthoringError, match=r"has no src/shop/prices\.py"):
        program_in(folder / "src", layout, broken)


@pytest.mark.parametrize(("damage", "message"), [(None, "is missing"), (b"PK", "cannot be read")])
def test_a_lost_project_is_named(gross, project, damage, message):
    [archive] = project.root.glob("mechanisms/*.project.zip")
    archive.write_bytes(damage) if damage else archive.unlink()
    with pytest.raises(AuthoringError, match=f"project.zip: {message}"):
        authoring.load("gross", root=project.root)
