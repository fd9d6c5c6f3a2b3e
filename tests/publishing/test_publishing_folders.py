import resource
import subprocess
import sys

import pytest
from publishing_support import files_in
from support import COMMAND, environment

CRASH = """
import itertools, os
from authoring.cli import main
calls, replace = itertools.count(), os.replace
os.replace = lambda *paths: replace(*paths) if next(calls) < 4 else os._exit(9)
main()
"""


def fill_the_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))


@pytest.mark.parametrize(
    ("command", "limit", "code"), [([sys.executable, "-c", CRASH], None, 9), (COMMAND, fill_the_disk, 2)]
)
def test_a_build_cut_short_mixes_no_editions_and_the_next_one_finishes(emitted, tmp_path, command, limit, code):
    out = tmp_path / "out"
    emitted.run("site", "--edition", "member", "--out", out)
    cut = subprocess.run([*command, "site", "--out", out], cwd=emitted.root, env=environment(), preexec_fn=limit)
    assert cut.returncode == code
    assert not any(b'"harness": {' in data or b"Member edition" in data for data in files_in(out).values())
    emitted.run("site", "--out", out)
    emitted.run("site", "--out", tmp_path / "fresh")
    assert files_in(out) == files_in(tmp_path / "fresh")


def test_a_rebuild_removes_its_stale_files_and_no_others(emitted, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/notes.txt").write_text("mine")
    emitted.run("export", "--ratios", "1,0,0", "--out", tmp_path)
    emitted.run("export", "--ratios", "0,0,1", "--out", tmp_path)
    assert sorted(files_in(tmp_path / "data")) == ["notes.txt", "test.jsonl"]

    (tmp_path / "README.md").write_text("my own card")
    before = files_in(tmp_path)
    assert "changed after fm-author wrote it" in emitted.run("export", "--out", tmp_path, code=2).stderr
    assert files_in(tmp_path) == before


def test_a_file_in_the_way_stops_the_build(emitted, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    assert "index.html: is in the way" in emitted.run("site", "--out", tmp_path, code=2).stderr
    assert files_in(tmp_path) == {"index.html": b"mine"}


def test_a_member_build_never_replaces_or_lies_inside_a_public_one(emitted, tmp_path):
    emitted.run("export", "--out", tmp_path / "a")
    inside = emitted.run("site", "--edition", "member", "--out", tmp_path / "a/members", code=2)
    emitted.run("export", "--edition", "member", "--out", tmp_path / "b/data")
    around = emitted.run("site", "--out", tmp_path / "b", code=2)
    assert "holds a public build" in emitted.run("export", "--edition=member", "--out", tmp_path / "a", code=2).stderr
    assert "holds a public build" in inside.stderr and "holds a member build" in around.stderr


@pytest.mark.parametrize("out", ["mechanisms", "generated/site", "link/site"])
def test_the_workspace_s_own_folders_are_refused(project, out):
    (project.root / "link").symlink_to("mechanisms")
    assert "--out must be outside" in project.run("site", "--out", out, code=2).stderr


def test_a_changed_record_is_refused_before_anything_is_written(emitted_copy):
    path = min(emitted_copy.root.glob("generated/*/*/*/case.json"))
    path.write_bytes(path.read_bytes().replace(b'"title": "', b'"title": "New ', 1))
    assert "case.json: the digest does not match" in emitted_copy.run("site", "--out", "out", code=1).stderr
    assert not (emitted_copy.root / "out").exists()
