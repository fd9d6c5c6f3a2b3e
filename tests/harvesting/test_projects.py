"""What a SOURCE stands for: its files, its metadata, and the environment that it runs in."""

import io
import tarfile

import pytest
from wheels import index_with, write_wheel

from authoring.errors import AuthoringError
from authoring.generation.harvesting.projects import index
from authoring.generation.harvesting.projects.copying import copy_of
from authoring.generation.harvesting.projects.metadata import read_metadata
from authoring.generation.harvesting.projects.source import CodeSource, public_name
from authoring.source.excerpts import excerpt
from authoring.spec.workspace import Workspace

NAMED = '[project]\nname = "shop"\nversion = "1.0"\n'


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


@pytest.fixture
def wheels(tmp_path, monkeypatch):
    """The folder of the only index that uv sees."""
    modules = {"taxes": ("from units import CENT\nRATE = 20 * CENT\n", ["units"]), "units": ("CENT = 1\n", [])}
    for name, value in index_with(tmp_path, modules | {"plots": ("", [])}).items():
        monkeypatch.setenv(name, value)
    return tmp_path / "index"


@pytest.mark.parametrize(
    "files",
    [
        {"pyproject.toml": NAMED + 'dependencies = ["Taxes>=1", "old; python_version < \'3\'", "far @ file:///x"]'},
        {"pyproject.toml": b"\xef\xbb\xbf" + (NAMED + 'dependencies = ["taxes>=1"]').replace("\n", "\r\n").encode()},
        {
            "pyproject.toml": NAMED + 'dynamic = ["dependencies"]\n[tool.setuptools.dynamic]\n'
            'dependencies = {file = "needs.txt"}',
            "needs.txt": "# for prices\ntaxes>=1  # the rates\n\n",
        },
        {"pyproject.toml": '[tool.poetry]\nname = "shop"\ndependencies = {python = "^3.9", taxes = ">=1"}'},
        {"setup.cfg": "[metadata]\nname = shop\n[options]\ninstall_requires =\n    taxes>=1\n"},
        {"setup.py": "from setuptools import setup\nsetup(name='shop', install_requires=['taxes' + '>=1'])"},
    ],
    ids=["pyproject", "saved-on-windows", "listed-in-a-file", "poetry", "setup-cfg", "setup-py"],
)
def test_each_way_to_declare_dependencies_is_read(tmp_path, files):
    metadata = read_metadata(write(tmp_path, files))
    assert (metadata.name, metadata.needed()) == ("shop", ["taxes>=1"])


def test_poetrys_ranges_become_standard_ones(tmp_path):
    table = (
        '[tool.poetry.dependencies]\na = "^1.2"\nb = "~1.2"\nc = "1.2"\nd = "*"\ne = {version = "1", optional = true}'
    )
    assert read_metadata(write(tmp_path, {"pyproject.toml": table})).needed() == [
        "a==1.*,>=1.2",
        "b==1.2.*,>=1.2",
        "c==1.2",
        "d",
    ]


def test_tests_get_their_own_group_with_plugins_and_what_they_import(tmp_path):
    groups = '[project.optional-dependencies]\ntests = ["freezegun", "pytest<8"]\n'
    groups += '[dependency-groups]\ndev = ["sphinx", "pytest-mock", "pretend"]'
    metadata = read_metadata(write(tmp_path, {"pyproject.toml": NAMED + groups}))
    assert sorted(metadata.needed_by_tests(["pretend"])) == ["freezegun", "pretend", "pytest-mock"]


def test_setup_py_runs_in_the_sandbox(tmp_path):
    code = f"from setuptools import setup\nsetup(name='shop')\nopen({str(tmp_path / 'built')!r}, 'w')"
    assert read_metadata(write(tmp_path, {"setup.py": code})).name == "shop"
    assert not (tmp_path / "built").exists()


def test_malformed_metadata_is_named_with_its_line(tmp_path):
    with pytest.raises(AuthoringError, match=r"pyproject\.toml.*line 4"):
        read_metadata(write(tmp_path, {"pyproject.toml": NAMED + "dependencies = [taxes]"}))


def test_a_copy_has_the_project_and_none_of_what_lies_around_it(tmp_path):
    kept = ["docs/conf.py", "pyproject.toml", "shop/__init__.py", "shop/_version.py", "tests/test_shop.py"]
    around = [".env", ".git/config", "build/lib/shop/__init__.py", "env/pyvenv.cfg", "env/a.py", "secret.key"]
    write(tmp_path, dict.fromkeys([*kept, *around], "") | {".gitignore": "*.key\n_version.py\n"})
    (tmp_path / "shop/loop").symlink_to(tmp_path)
    (tmp_path / "shop/outside.txt").symlink_to(tmp_path / ".env")
    copy = copy_of(tmp_path, [])
    assert (sorted(copy.contents), copy.modules) == (kept, ["shop/__init__.py", "shop/_version.py"])


def test_a_lone_file_brings_only_the_neighbours_that_it_imports(tmp_path):
    write(tmp_path, {"clock.py": "import units", "units.py": "import base", "base.py": "", "diary.py": ""})
    copy = copy_of(tmp_path / "clock.py", [])
    assert (sorted(copy.contents), copy.modules) == (["base.py", "clock.py", "units.py"], ["clock.py"])


def test_a_stored_origin_says_nothing_of_this_machine(tmp_path):
    assert [public_name(each) for each in (str(tmp_path / "shop"), "../x/shop", "./lib/shop")] == [
        "shop",
        "shop",
        "lib/shop",
    ]


def program_of(folder, code, needs="", extra=()):
    files = {"pyproject.toml": f"{NAMED}dependencies = [{needs}]", "shop/__init__.py": code, "shop/unused.py": ""}
    source = CodeSource(str(write(folder / "shop", files)), extra, Workspace(folder / "cases"))
    file, layout = source.file("shop/__init__.py")
    return source.program(file, layout, "gross", excerpt(file, "gross"))


@pytest.mark.parametrize("importing", ["import taxes", "__import__('taxes')"])
def test_a_program_pins_what_it_imports_and_no_other_dependency(tmp_path, wheels, importing):
    program = program_of(tmp_path, f"def gross(net):\n    {importing}\n    return net\n", '"taxes", "plots"')
    assert (program.requirements, list(program.files)) == (("taxes==1.0", "units==1.0"), ["shop/__init__.py"])


def test_with_adds_what_the_metadata_leaves_out(tmp_path, wheels):
    assert program_of(tmp_path, "import units\ndef gross(net): ...", extra=["units"]).requirements == ("units==1.0",)


def test_a_dependency_that_cannot_be_had_is_named_unless_nothing_imports_it(tmp_path, wheels):
    with pytest.raises(AuthoringError, match="could not find absent"):
        program_of(tmp_path, "import absent\ndef gross(net): ...", '"absent"')
    assert program_of(tmp_path, "def gross(net): ...", '"absent"').requirements == ()


def write_source_archive(folder, name, files):
    with tarfile.open(folder / f"{name}-1.0.tar.gz", "w:gz") as archive:
        for path, text in files.items():
            member = tarfile.TarInfo(f"{name}-1.0/{path}")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))


def test_a_release_is_its_wheel_with_the_tests_of_its_source_archive(tmp_path, wheels):
    setup = f"open({str(tmp_path / 'built')!r}, 'w')"
    files = {"setup.py": setup, "src/shop/__init__.py": "VERSION = None", "tests/test_it.py": "", "../../out.py": ""}
    write_source_archive(wheels, "shop", files)
    write_wheel(wheels, "shop", {"shop/__init__.py": "VERSION = '1.0'"})
    name, folder = index.fetch("pypi:Shop")
    assert (name, (folder / "src/shop/__init__.py").read_text()) == ("shop", "VERSION = '1.0'")
    assert (folder / "tests/test_it.py").exists()
    assert not (tmp_path / "built").exists() and not list(tmp_path.rglob("out.py"))

    for file in wheels.iterdir():
        file.unlink()
    assert index.fetch("pypi:shop==1.0").folder == folder


def test_a_release_with_no_wheel_is_not_built(tmp_path, wheels):
    write_source_archive(wheels, "shop", {"setup.py": f"open({str(tmp_path / 'built')!r}, 'w')", "shop.py": "A = 1"})
    assert (index.fetch("pypi:shop").folder / "shop.py").read_text() == "A = 1"
    assert not (tmp_path / "built").exists()


@pytest.mark.parametrize(("typed", "said"), [("pypi:absent", "could not find absent"), ("pypi:a b", "is not `pypi:")])
def test_a_release_that_cannot_be_had_is_named(wheels, typed, said):
    with pytest.raises(AuthoringError, match=said):
        index.fetch(typed)
