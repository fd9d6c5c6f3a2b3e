import pytest
from kinds_of_case import add_every_kind
from publishing_support import emit
from support import Project


@pytest.fixture(scope="session")
def kinds(tmp_path_factory):
    """A workspace with the cases of every kind. Tests must not change it."""
    project = Project(tmp_path_factory.mktemp("kinds"))
    add_every_kind(project)
    emit(project)
    return project
