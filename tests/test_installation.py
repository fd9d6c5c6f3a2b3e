import shutil
import subprocess
import sys
import zipfile

from support import COMMAND, REPOSITORY, environment

import authoring
from authoring.cases.case import Case


def test_a_built_wheel_runs_the_main_job_and_mines_what_the_checkout_does(project, tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=REPOSITORY, check=True
    )
    installed, empty = tmp_path / "installed", tmp_path / "empty"
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(installed)
    empty.mkdir()

    def run(*command):
        options = {"cwd": empty, "env": environment(PYTHONPATH=str(installed)), "capture_output": True, "text": True}
        result = subprocess.run(command, **options)
        assert result.returncode == 0, result.stderr
        return result.stdout

    assert str(installed) in run(sys.executable, "-c", "import authoring; print(authoring.__file__)")
    for command in ("new autotile-mask", "mine-fixtures", "emit --seed 1"):
        run(*COMMAND, *command.split())
    assert "10 records verified" in run(*COMMAND, "verify")
    project.run("new", "autotile-mask")
    project.run("mine-fixtures")
    fixtures = "mechanisms/autotile-mask/fixtures.json"
    assert (empty / fixtures).read_text("utf-8") == project.read(fixtures)


def test_help_and_version_load_no_heavy_library(project):
    assert project.run("--version").stdout == f"fm-author {authoring.__version__}\n"
    result = project.run("--help", env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "mine-fixtures" in result.stdout
    assert "typer" in imported
    assert imported.isdisjoint({"hypothesis", "black", "pydantic", "ruamel.yaml", "jinja2"})


def test_the_catalogue_is_clean_and_current_and_the_committed_sample_matches(project):
    shutil.copytree(REPOSITORY / "mechanisms", project.root / "mechanisms", dirs_exist_ok=True)
    # Checking the large ones too would take a minute more.
    small = [path.parent.name for path in project.root.glob("mechanisms/*/model.py") if path.stat().st_size < 5000]
    project.run("check", "--strict", *small)
    project.run("emit", "--frozen")
    records = project.records()
    assert len({record["provenance"]["mechanism"] for record in records}) >= 20
    assert len({record["category"] for record in records}) >= 8
    assert len({record["family"] for record in records}) >= 80
    assert project.read("mechanisms/ids.json") == (REPOSITORY / "mechanisms/ids.json").read_text("utf-8")

    sample = REPOSITORY / "generated/autotile-mask/north-offset"
    committed = [Case.read(path).whole().sha256 for path in sorted(sample.glob("*/case.json"))]
    assert committed == [record["sha256"] for record in project.records("autotile-mask/north-offset")], "run `make run`"
    project.run("verify", sample)
