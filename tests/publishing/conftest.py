import pytest
from kinds_of_case import add_every_kind
from support import Project


@pytest.fixture(scope="session")
def kinds(tmp_path_factory):
    """A workspace with the cases of every kind. Tests must not change it."""
    project = Project(tmp_path_factory.mktemp("kinds"))
    add_every_kind(project)
    project.run("emit")
    return project
