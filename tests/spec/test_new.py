import pytest
from spec_files import MODEL, SPEC, write
from support import REPOSITORY

from authoring.errors import AuthoringError
from authoring.spec.loading import load_mechanism
from authoring.spec.scaffold import scaffold
from authoring.spec.workspace import Workspace

STARTER, BUNDLED = REPOSITORY / "templates/starter", REPOSITORY / "mechanisms/autotile-mask"


def sources(folder):
    return [(folder / name).read_bytes() for name in ("mechanism.yaml", "model.py")]


def test_the_starter_goes_into_a_new_workspace_and_emits_unchanged(project):
    shown = project.run("new", "postage", "--root", "a folder").stdout
    assert "a folder/mechanisms/postage/mechanism.yaml and a folder/mechanisms/postage/model.py" in shown
    assert shown.endswith("fm-author mine-fixtures postage --root 'a folder'\n")
    assert (project.root / "a folder/mechanisms/mechanism.schema.json").exists()
    assert "5 new" in project.run("emit", "--root", "a folder").stdout


def test_new_says_that_it_copied_and_never_overwrites(project):
    assert "a copy of the bundled mechanism autotile-mask" in project.run("new", "autotile-mask").stdout
    assert "Already there" in project.run("new", "autotile-mask").stdout
    assert "different mechanism" in project.run("new", "autotile-mask", "--blank", code=2).stderr
    assert sources(project.root / "mechanisms/autotile-mask") == sources(BUNDLED)


@pytest.mark.parametrize(
    ("name", "options", "origin"),
    [("autotile-mask", {"blank": True}, STARTER), ("walls", {"copy_of": "autotile-mask"}, BUNDLED)],
)
def test_blank_and_from_choose_what_is_copied(tmp_path, name, options, origin):
    folder = scaffold(tmp_path, name, **options).folder
    assert sources(folder) == sources(origin)
    assert sorted(path.name for path in folder.iterdir()) == ["mechanism.yaml", "model.py"]


@pytest.mark.parametrize("other", ["autotile-mask", "mechanisms/autotile-mask/"])
def test_from_prefers_the_workspaces_own_mechanism(project, other):
    write(project, name="autotile-mask")
    assert sources(scaffold(project.root, "copy", copy_of=other).folder) == [SPEC.encode(), MODEL.encode()]


def test_a_copy_of_a_model_in_a_declared_encoding_keeps_its_text(project):
    write(project, model=f"# -*- coding: latin-1 -*-\nSIGN = '£'\n{MODEL}".encode("latin-1"))
    scaffold(project.root, "copy", copy_of="fee")
    assert "SIGN = '£'" in load_mechanism(Workspace.at(project.root), "copy").model


def test_the_same_files_with_other_line_endings_count_as_the_same(project):
    write(project, *(text.replace(b"\n", b"\r\n") for text in sources(STARTER)))
    assert not scaffold(project.root, "fee").is_new


def test_other_files_in_the_folder_are_kept(project):
    project.write("mechanisms/fee/notes.txt", "mine")
    assert sources(scaffold(project.root, "fee").folder) == sources(STARTER)
    assert project.read("mechanisms/fee/notes.txt") == "mine"


@pytest.mark.parametrize("path", ["mechanisms/fee/model.py", "mechanisms/fee"])
def test_whatever_is_in_the_way_is_left_alone(project, path):
    project.write(path, "mine")
    with pytest.raises(AuthoringError, match="nothing was changed"):
        scaffold(project.root, "fee")
    assert project.read(path) == "mine"


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("../out", {}, "cannot name a mechanism"),
        ("late fee", {}, "cannot name a mechanism"),
        ("fee", {"copy_of": "../../templates/starter"}, "cannot name a mechanism"),
        ("fee", {"copy_of": "nothing"}, "has a mechanism `nothing`"),
        ("fee", {"copy_of": "autotile-mask", "blank": True}, "cannot be used together"),
    ],
)
def test_a_refused_request_writes_nothing(tmp_path, name, options, message):
    with pytest.raises(AuthoringError, match=message):
        scaffold(tmp_path / "root", name, **options)
    assert list(tmp_path.iterdir()) == []
