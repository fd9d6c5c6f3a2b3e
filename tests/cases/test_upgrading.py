"""Each release wrote one of these workspaces, with a case and its verdicts. Never regenerate them."""

import shutil
from pathlib import Path

import pytest
from fee_cases import emit, verify
from support import Project

from authoring.cases.case import Case
from authoring.cases.earlier import earlier_digests
from authoring.cases.records import sealed
from authoring.spec.workspace import Workspace

HERE = Path(__file__).parent


@pytest.fixture(params=["format-1", "format-2", "format-2/judged"])
def released(request, tmp_path):
    project = Project(shutil.copytree(HERE / request.param, tmp_path / "old"))
    if (project.root / "case.json").exists():
        project.write("generated/till/shared-list/case-01/case.json", project.read("case.json"))
    return project


def first_case(project):
    [path] = project.root.glob("generated/*/*/case-01/case.json")
    return Case.read(path)


def test_emit_writes_an_old_case_anew_and_remembers_that_it_is_the_same_one(released):
    old = first_case(released)
    assert emit(released, frozen=True).changed == [old.id]
    new = first_case(released)
    assert (new.provenance.format, new.accept, new.steps) == (3, old.accept, old.steps)
    assert [stage.code for stage in new.stages.values()] == [stage.code for stage in old.stages.values()]
    assert earlier_digests(Workspace(released.root), new) == [old.sha256]
    assert verify(released).ok
    fewer = new.harness | {"visible": new.harness["visible"][1:]}
    assert earlier_digests(Workspace(released.root), Case(sealed(new.whole().record | {"harness": fewer}))) == []
