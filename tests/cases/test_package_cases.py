"""`gross` needs its package, and a lifted copy of `less` does as the package does."""

import ast
import json
import os
import shutil
import subprocess
import sys

import pytest
import uv
from fee_cases import emit, errors, verify
from packaged import SHOP, add_package
from support import Project
from wheels import index_with

from authoring.cases.case import Case
from authoring.cases.editions import in_edition
from authoring.cases.scripts import Options, Scripts
from authoring.source.program import Program
from authoring.spec.mechanism import Check
from authoring.values.convention import Convention


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("shop"))
    add_package(project, "gross")
    add_package(project, "less")
    report = emit(project)
    assert report.ok, report.problems
    return project


def first(project, name):
    return Case.read(project.root / f"generated/{name}/rounding/case-01/case.json")


def files_in(script):
    assigned = {ast.unparse(node.targets[0]): node.value for node in ast.parse(script).body if hasattr(node, "targets")}
    return ast.literal_eval(assigned["FILES"])


def test_a_copy_that_does_as_the_package_does_gives_a_short_script(shop):
    case = first(shop, "less")
    assert not case.broken.program.is_package and "FILES" not in case.broken.script
    assert "def solve(net, rate):" in case.broken.code
    assert case.prose.contract.endswith("`less` is called `solve` here.")


def test_otherwise_a_script_carries_its_files_and_runs_with_a_bare_python(shop):
    case = first(shop, "gross")
    for stage in case.stages.values():
        assert files_in(stage.script) == stage.program.files
        run = subprocess.run([sys.executable, "-I", "-S", "-"], input=stage.script, capture_output=True, text=True)
        assert (run.returncode, run.stdout) == (stage.verification.exit_code, stage.verification.stdout)
    assert "called `solve`" not in case.prose.contract


@pytest.mark.parametrize("name", ["gross", "less"])
def test_a_record_holds_the_three_projects(shop, name):
    for case in (first(shop, name), Case.parse(first(shop, name).whole().text)):
        rates = [each.files["shop/rates.py"] for each in case.projects.values()]
        assert rates == [SHOP["src/shop/rates.py"].replace("// 100", f"// {n}") for n in (99, 101, 100)]
        assert "// 101" in case.projects["attempt"].code and case.layout.imports == "src/"


def test_the_project_is_stored_once_and_until_no_case_needs_it(shop, tmp_path):
    project = Project(shutil.copytree(shop.root, tmp_path / "copy"))
    [file] = project.root.glob("generated/_shared/*")
    assert "def unused" not in first(project, "less").text
    assert first(project, "less").whole().text.count("def unused") == 1
    assert "def unused" not in first(project, "less").whole(project=False).text
    emit(project, "less")
    file.unlink()
    assert "lacks" in errors(verify(project, "generated/less/rounding/case-01"))[0].message
    emit(project, "less")
    for name, is_needed in (("less", True), ("gross", False)):
        assert file.exists()
        shutil.rmtree(project.root / "mechanisms" / name)
        emit(project)
        assert file.exists() == is_needed


@pytest.mark.parametrize("name", ["gross", "less"])
def test_each_edition_verifies_alone_and_the_public_one_has_no_repair(shop, project, name):
    member, public = (in_edition(first(shop, name), edition) for edition in ("member", "public"))
    report = verify(project, project.write("member.json", member.text), project.write("public.json", public.text))
    assert (len(report.passed), report.problems) == (2, [])
    assert "rate // 100" in member.text and "rate // 100" not in public.text
    assert public.broken.program == member.broken.program


@pytest.mark.parametrize("text", ["a = r'\\d'\n", "'''\\n'''", "ends with '", "ends with \\", "a\r\nb\x001", ""])
def test_a_carried_file_is_the_same_text(text):
    program = Program({"m.py": "def f(): pass\n", "data.txt": text}, "f", ("six==1.17.0",), "m")
    scripts = Scripts({"broken": program}, None, [[Check("a", [], None)]] * 5, Convention(), Options(0, False, True))
    script = scripts.text("broken", 1)
    assert files_in(script) == program.files
    assert script.startswith(f"# /// script\n# dependencies = {json.dumps(['six==1.17.0'])}\n# ///\n")


def test_a_case_with_a_requirement_runs_with_uv_and_verifies(project, tmp_path):
    env = index_with(tmp_path, {"tariff": ("FREE_DAYS = 14", [])})
    model = """
    import tariff
    from hypothesis import strategies as st
    inputs = st.tuples(st.integers(0, 40))
    def reference(days):
        return max(0, days - tariff.FREE_DAYS)
    """
    project.add(
        model=model, faults={"edge": (("max(0", "max(1"), ("max(0", "max(-1"))}, extra="requires: [tariff==1.0]"
    )
    project.run("emit", "--jobs", "1", env=env)
    case = Case.read(project.root / "generated/fee/edge/case-01/case.json")
    assert case.requirements == (case.provenance.dependencies,) == ("tariff==1.0",)
    project.run("verify", project.write("public.json", in_edition(case, "public").text), env=env)
    script = project.write("broken.py", case.broken.script)
    command = [uv.find_uv_bin(), "run", "--offline", "--python", sys.executable, script]
    run = subprocess.run(command, env=os.environ | env, capture_output=True, text=True, cwd=project.root)
    assert (run.returncode, run.stdout) == (1, case.broken.verification.stdout), run.stderr


def test_a_script_that_carries_another_mechanisms_code_puts_both_in_one_group(project):
    add_package(project, "less")
    project.write("mechanisms/less/mechanism.yaml", project.read("mechanisms/less/mechanism.yaml") + "\ngroup: apart\n")
    emit(project)
    add_package(project, "gross")
    assert emit(project, "gross").ok
    assert len({record["evaluation_group"] for record in project.records()}) == 1
    assert emit(project).changed == []
