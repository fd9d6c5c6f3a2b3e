import json
import shutil

import pytest
from support import REPOSITORY, Project

from authoring.cases.case import Case
from authoring.cases.editions import in_edition
from authoring.cases.records import sealed

AUTOTILE = REPOSITORY / "mechanisms/autotile-mask/model.py"


def test_the_archive_s_record_comes_back_with_the_same_output(project, archive):
    published = json.loads((archive / "FA-86661.json").read_bytes())
    project.run("import", archive / "FA-86661.json", "--reference", AUTOTILE)
    project.run("emit")
    ours = project.records()[0]
    for key in ("id", "title", "family", "evaluation_group", "contract", "contract_signature", "checks"):
        assert ours[key] == published[key]
    for stage, run in published["verification"].items():
        assert ours["verification"][stage]["stdout"] == run["stdout"]

    project.run("mine-fixtures", "--afresh")
    project.run("emit")
    mined = project.records()[0]
    assert mined["id"] == "FA-86661"
    assert "fault site" in mined["verification"]["broken"]["stdout"]


def test_our_records_come_back_with_their_ids_and_scripts(emitted, project):
    result = project.run("import", emitted.root / "generated/stableford-points")
    assert "read model.py" in result.stderr
    project.run("emit")
    keys = ("id", "title", "family", "repair", "repair_access", "limitations", "implementations")
    assert [[r[key] for key in keys] for r in project.records()] == [
        [r[key] for key in keys] for r in emitted.records("stableford-points/*")
    ]
    assert "REVIEW" in project.run("check", "--strict", code=1).stdout


@pytest.mark.parametrize(
    ("reference", "code", "message"),
    [(None, 2, "--reference"), ("def solve(*args): return 0", 1, "expects"), ("x = 1", 2, "defines neither")],
)
def test_a_public_record_needs_a_reference_that_agrees_and_nothing_is_written(
    emitted, project, reference, code, message
):
    project.write("public.json", in_edition(Case(emitted.records("batch-crafting/*")[0]), "public").text)
    option = ["--reference", project.write("reference.py", reference)] if reference else []
    assert message in project.run("import", "public.json", *option, code=code).stderr
    assert list((project.root / "mechanisms").iterdir()) == []


def test_a_record_s_text_cannot_leave_the_workspace(emitted, project):
    record = emitted.records("stableford-points/*")[0]
    record |= {"evaluation_group": "../../out", "family": "../../out/../x", "abstract": "a: b #c\n- d\x1b[0m"}
    record["provenance"] |= {"mechanism": "../../out", "fault": "/tmp"}
    project.write("odd.json", json.dumps(sealed(record)))
    project.run("import", "odd.json")
    project.run("emit")
    assert [path.name for path in project.root.parent.iterdir()] == [project.root.name]
    assert project.records("out/x")[0]["abstract"] == record["abstract"]


def test_a_different_mechanism_of_that_name_is_never_overwritten(emitted, project):
    shutil.copytree(emitted.root / "mechanisms/batch-crafting", project.root / "mechanisms/batch-crafting")
    project.run("import", emitted.root / "generated/batch-crafting", code=2)
    assert project.read("mechanisms/batch-crafting/model.py") == emitted.read("mechanisms/batch-crafting/model.py")


def test_exact_floats_and_a_real_fault_s_commit_come_back(project):
    model = """
    from hypothesis import strategies as st
    inputs = st.tuples(st.integers(0, 40))
    def reference(n):
        return n / 4
    """
    project.add(model=model, faults={"part": (("/ 4", "/ 5"), ("/ 4", "/ 3"))}, extra="tolerance: 0")
    spec = "mechanisms/fee/mechanism.yaml"
    history = f"    repair_commit: {'1' * 40}\n    repair_date: 2016-03-01\n"
    project.write(spec, project.read(spec).replace("  part:\n", f"  part:\n{history}"))
    project.run("emit")
    other = Project(project.root / "other")
    other.run("import", project.root / "generated/fee/part/case-01")
    other.run("emit")
    before, after = project.records()[0], other.records()[0]
    assert after["implementations"] == before["implementations"] and "convention" not in after
    assert (after["provenance"]["repair_commit"], after["provenance"]["repair_date"]) == ("1" * 40, "2016-03-01")
    assert after["limitations"] == before["limitations"]
