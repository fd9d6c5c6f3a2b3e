"""What a built site's files hold."""

import shutil
import zipfile

from support import Project

from authoring.cases.case import Case
from authoring.publishing.site import fault_files
from authoring.publishing.site.building import build_site
from authoring.publishing.site.settings import SiteSettings
from authoring.sandbox.tasks import Executors, Progress
from authoring.spec.workspace import Workspace


def texts(site):
    """Those of every page, script and bundle."""
    for path in [*site.rglob("*.html"), *site.glob("assets/*.js")]:
        yield path.name, path.read_text("utf-8")
    for path in [*site.glob("*.zip"), *site.glob("exercises/*.zip")]:
        with zipfile.ZipFile(path) as archive:
            yield from ((name, archive.read(name).decode()) for name in archive.namelist())


def test_a_site_says_what_it_left_out(libraries, sites):
    for name in ("index.html", "all.html"):
        assert "leaves out 5 cases that would give away a held repair" in libraries.read(f"public/{name}")
        assert "leaves out" not in (sites / "public" / name).read_text("utf-8")


def test_the_site_and_each_download_carry_the_licence_and_its_notice(libraries):
    case_id = libraries.records("gross/*")[0]["id"]
    found = dict(texts(libraries.root / "public"))
    with zipfile.ZipFile(libraries.root / f"public/cases/{case_id}.zip") as bundle:
        notices = [bundle.read(f"{case_id}/LICENSE").decode(), found["licenses.html"], found["public-edition/LICENSE"]]
    for notice in notices:
        assert "Copyright (c) 2020 The shop" in notice and "Permission is hereby granted" in notice
    assert 'href="../licenses.html">MIT' in found[f"{case_id}.html"]


def test_a_control_character_is_shown_as_text(libraries):
    found = dict(texts(libraries.root / "public"))
    assert [name for name, text in found.items() if "\x1b" in text] == []
    assert [name for name, text in found.items() if name.endswith((".js", "exercise.json")) and "u001b" in text] == []
    assert "b\\x1b[2J" in found["all.html"] and "b\\\\x1b[2J" in found["faults.js"]


def test_a_member_s_bundle_is_whole_and_its_record_is_whole_where_it_lies(libraries, tmp_path):
    libraries.run("site", "--out", tmp_path / "members", "--edition", "member")
    record = libraries.records("gross/rounding")[0]
    assert Case.read(tmp_path / f"members/cases/{record['id']}.json").whole().record == record
    shutil.unpack_archive(tmp_path / f"members/cases/{record['id']}.zip", tmp_path)
    learner = Project(tmp_path / record["id"])
    (learner.root / "mechanisms").rmdir()
    assert Case.read(learner.root / "case.json").harness == record["harness"]
    learner.run("verify", ".")
    learner.write("broken.py", learner.read("broken.py").replace("// 99", "// 100"))
    assert "repaired" in learner.run("score", "case.json", "broken.py").stdout


def test_workers_write_the_same_bytes_as_one_process(emitted, sites, tmp_path, monkeypatch):
    jobs, run_job = [], fault_files.run_job
    monkeypatch.setattr(fault_files, "run_job", lambda *args: jobs.append(args) or run_job(*args))
    monkeypatch.setattr(fault_files, "_FAULTS_IN_A_JOB", 1)
    monkeypatch.setattr(Executors, "local_width", 2)
    build_site(Workspace.at(emitted.root), tmp_path, SiteSettings("member"), Progress())
    shared, alone = (
        {path.relative_to(site): path.read_bytes() for path in site.rglob("*") if path.is_file()}
        for site in (tmp_path, sites / "members")
    )
    assert len(jobs) == 4 and shared == alone
