import shutil

import pytest
from fee_cases import EXAMPLES, FAULTS, emit
from support import Project


@pytest.fixture(scope="session")
def fee_original(tmp_path_factory):
    """A workspace with one mechanism, two faults and their ten cases. Tests must not change it."""
    project = Project(tmp_path_factory.mktemp("fee"))
    project.add(faults=FAULTS, extra=EXAMPLES)
    report = emit(project)
    assert report.ok, report.problems
    return project


@pytest.fixture
def fee(fee_original, tmp_path):
    shutil.copytree(fee_original.root, tmp_path / "my cases")
    return Project(tmp_path / "my cases")


@pytest.fixture
def mined_fee(fee):
    """The same workspace as it is between mine-fixtures and the first emit."""
    shutil.rmtree(fee.root / "generated")
    (fee.root / "mechanisms/ids.json").unlink()
    return fee
