import shutil

import pytest
from support import REPOSITORY, Project


@pytest.fixture
def project(tmp_path):
    """An empty workspace, in a folder with a space in its name."""
    return Project(tmp_path / "my cases")


@pytest.fixture(scope="session")
def emitted(tmp_path_factory):
    """A workspace with the cases of a members' mechanism and an open one. Tests must not change it."""
    project = Project(tmp_path_factory.mktemp("emitted"))
    for name in ("batch-crafting", "stableford-points"):
        shutil.copytree(REPOSITORY / "mechanisms" / name, project.root / "mechanisms" / name)
    project.run("emit")
    return project


@pytest.fixture
def emitted_copy(emitted, tmp_path):
    shutil.copytree(emitted.root, tmp_path / "my cases")
    return Project(tmp_path / "my cases")


@pytest.fixture
def archive():
    folder = REPOSITORY.parent / "shared" / "archive"
    if not folder.is_dir():
        pytest.skip("the published cases are not beside this checkout")
    return folder
