import shutil

import pytest
from support import FEE_MODEL, Project

from authoring.sandbox.choosing import SANDBOX_VARIABLE, available_sandbox


@pytest.fixture(scope="session")
def undisturbed(tmp_path_factory):
    """Two mechanisms, mined and emitted locally with nothing going wrong. Tests must not change it."""
    project = Project(tmp_path_factory.mktemp("undisturbed"))
    project.add("fee")
    project.add("toll", FEE_MODEL.replace("500", "700"))
    project.run("emit")
    return project


def _copy(project, folder, *left_out):
    ignored = shutil.ignore_patterns("generated", "ids.json", ".fm-author", *left_out)
    return Project(shutil.copytree(project.root, folder / "my cases", ignore=ignored))


@pytest.fixture
def unmined(undisturbed, tmp_path):
    return _copy(undisturbed, tmp_path, "fixtures.json")


@pytest.fixture
def unemitted(undisturbed, tmp_path):
    return _copy(undisturbed, tmp_path)


@pytest.fixture(params=["landlock", "bubblewrap"])
def sandbox(request, monkeypatch):
    monkeypatch.setenv(SANDBOX_VARIABLE, request.param)
    if available_sandbox() != request.param:
        pytest.skip(f"{request.param} does not work on this machine")
    return request.param
