"""`gross` needs its package, and a lifted copy of `less` does as the package does. Both reach `share`."""

import json
import re
import subprocess
import tomllib
from dataclasses import replace

import pytest
from containers import Containers
from packaged import SHOP, add_package
from publishing_support import emit, export, files_in, rows_in
from support import Project
from wheels import index_with

import authoring
from authoring.cases.case import Case
from authoring.errors import AuthoringError
from authoring.publishing.catalogue import read_catalogue
from authoring.publishing.export.dividing import require_whole_projects
from authoring.sandbox.tasks import Progress
from authoring.spec.workspace import Workspace

RIGHT, RATES = "net * rate // 100", "project/src/shop/rates.py"
SHOWING = {
    "shop-1.0.tar.gz": "a release",
    "docs/source.rst": f"It is::\n\n    return {RIGHT}  # in cents\n",
    "backup/rates.py": SHOP["src/shop/rates.py"],
}
OTHERS = {"docs/a (draft).md": "Prices.", "tools/sums.py": "def total(xs):\n    return sum(xs) % 9\n"}
ORIGIN = "license: MIT\norigin: {name: 'shop/prices.py::%s', credit: shop, imports_license: GPL-3.0-only}"


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("shop"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("packaged.SHOP", SHOP | SHOWING | OTHERS)
        for name in ("gross", "less"):
            add_package(project, name, ORIGIN % name)
    emit(project)
    export(project, "tasks", "--format=harbor", "--edition=member", "--hints=none")
    return project


def task_of(project, name):
    return project.root / "tasks" / project.records(f"{name}/rounding")[0]["id"]


def test_a_public_build_shows_no_repair_through_a_package_s_files(shop):
    export(shop, "public")
    rows = rows_in(shop.root / "public")
    assert len({row["mechanism"] for row in rows}) == 2 and len(rows) == 10
    assert not any(RIGHT.encode() in data for data in files_in(shop.root / "public").values())


def test_the_audit_judges_guesses_in_a_package(shop):
    report = json.loads(shop.run("audit", "--json", "--all-faults", "--search=20").stdout)
    guessed = [each["fault"] for each in report["fallen"] if "single-token" in each["baselines"]]
    assert guessed == ["gross/rounding", "less/rounding"] and report["held"]["faults"] == 4


def test_a_script_that_carries_files_has_their_licence_too(shop):
    export(shop, "member", "--edition=member", "--format=parquet")
    assert "GNU GENERAL PUBLIC LICENSE" in shop.read("member/LICENSE")
    licenses = {each["provenance"]["mechanism"]: each["provenance"]["license"] for each in shop.records()}
    assert licenses == {"gross": "MIT AND GPL-3.0-only", "less": "MIT"}


@pytest.mark.parametrize(("split_by", "with_project"), [("group", {"gross"}), ("source", {"gross", "less"})])
def test_an_exported_record_scores_alone(shop, tmp_path, split_by, with_project):
    export(shop, "member", "--edition=member", "--split-by", split_by)
    records = {row["mechanism"]: json.loads(row["record"]) for row in rows_in(shop.root / "member")}
    assert {name for name, record in records.items() if "project" in record} == with_project
    for name, record in records.items():
        score = authoring.score(record, Case(record).fixed.code, root=tmp_path, search=20)
        assert score.repaired and bool(score.not_searched) == (name not in with_project)


def test_a_one_program_layout_says_which_cases_it_cannot_hold(shop):
    said = export(shop, "problems", "--edition=member", "--format=humanevalfix")
    assert "leaves out the 10 cases that need their package's files" in said
    row = rows_in(shop.root / "problems")[0]
    exec(row["prompt"] + row["canonical_solution"] + row["test"], {})
    with pytest.raises(AssertionError):
        exec(row["prompt"] + row["buggy_solution"] + row["test"], {})


@pytest.mark.parametrize("name", ["gross", "less"])
def test_a_task_holds_the_project_and_judges_only_its_source(shop, tmp_path, name):
    containers = Containers(task := task_of(shop, name), tmp_path)
    assert files_in(task / "environment/project").keys() == SHOP.keys() | OTHERS.keys()
    seen = [(task / "instruction.md").read_bytes(), *files_in(task / "environment").values()]
    assert not any(RIGHT.encode() in data or b"rounding " in data for data in seen)
    assert f"def {name}(" in seen[0].decode() and b"`solve" not in seen[0]
    assert f"{name}(" in containers.run("python3", "/app/check.pyz").stdout
    (containers.app / "project/conftest.py").write_text(
        "import shop.rates\nshop.rates.share = lambda n, r: n * r // 100"
    )
    assert containers.reward() == "0"
    assert containers.run("/solution/solve.sh").returncode == 0
    assert (containers.app / RATES).read_text() == SHOP["src/shop/rates.py"]
    assert "not searched: a Harbor task has" in containers.verify().stdout and containers.reward() == "1"
    (containers.app / "project/src/shop/prices.py").unlink()
    assert containers.reward() == "0"


def test_a_project_s_task_closes_the_network_and_removes_other_copies(shop, tmp_path):
    settings = tomllib.loads((task_of(shop, "less") / "task.toml").read_text())
    assert settings["agent"]["network_mode"] == settings["verifier"]["network_mode"] == "no-network"
    [step] = re.findall(r"(?s)RUN (for .*?done)\n", (task_of(shop, "less") / "environment/Dockerfile").read_text())
    step = re.sub(r"/usr/local/lib/python[\d.]+/|/opt/", "./", step)
    image = Project(tmp_path)
    kept = ["site-packages/pip/rates.py", "site-packages/pip/_vendor/other/rates.py"]
    for path in (*kept, "site-packages/pip/_vendor/shop/rates.py", "requirements/shop/rates.py", "ensurepip/pip.whl"):
        image.write(path, "")
    subprocess.run(step, shell=True, cwd=tmp_path, check=True)
    assert files_in(tmp_path).keys() == set(kept)


def test_a_whole_project_is_never_spread_over_two_splits(shop):
    first, *_, last = read_catalogue(Workspace(shop.root), Progress())
    entries = [first, replace(last, group="apart")]
    require_whole_projects(entries, {first.group: "test", "apart": "test"}, "harbor")
    with pytest.raises(AuthoringError, match=r"ships the whole of shop .* add --split-by source"):
        require_whole_projects(entries, {first.group: "test", "apart": "train"}, "harbor")


def test_a_benchmark_is_excluded_from_all_that_a_format_ships(shop):
    task = {"task_id": 1, "text": "Add.", "code": OTHERS["tools/sums.py"], "test_list": ["assert total([1])"]}
    options = "--edition=member", "--exclude", shop.write("tasks.jsonl", json.dumps(task))
    assert "overlap" not in export(shop, "member", *options)
    with pytest.raises(AuthoringError, match="20 cases that overlap"):
        export(shop, "member", *options, "--format=harbor")


def test_a_case_with_a_requirement_is_in_every_format(project, tmp_path):
    env = index_with(tmp_path, {"tariff": ("FREE_DAYS = 14", [])})
    model = """
    import tariff
    from hypothesis import strategies as st
    inputs = st.tuples(st.integers(0, 40))
    def reference(days):
        return max(0, days - tariff.FREE_DAYS)
    """
    faults = {"edge": (("max(0", "max(1"), ("max(0", "max(-1"))}
    project.add(model=model, faults=faults, extra="requires: [tariff==1.0]")
    project.run("emit", env=env)
    for name in ("jsonl", "humaneval", "harbor"):
        export(project, name, "--edition=member", "--format", name)
        assert "The code of 5 cases imports third-party packages" in project.read(f"{name}/README.md")
        assert {row["requirements"] for row in rows_in(project.root / name)} <= {"tariff==1.0"}
    assert "tariff==1.0" in rows_in(project.root / "jsonl")[0]["prompt"]
    assert "--target /opt/requirements tariff==1.0" in project.read("harbor/FM-00001/environment/Dockerfile")
    [installed] = tmp_path.glob("cache/fm-author/environments/*")
    containers = Containers(project.root / "harbor/FM-00001", tmp_path / "task")
    assert containers.verify().returncode == 2  # an image without them is no fault of the repair
    containers.requirements = installed
    assert containers.reward() == "0"
    assert containers.run("/solution/solve.sh").returncode == 0 and containers.reward() == "1"
