"""What a slim record leaves out, and what becomes of one that leaves generated/."""

import json
import shutil

import pytest
from fee_cases import CASE, FAULTS, SPEC, digests, edit, emit, errors, ids, verify

import authoring
from authoring.cases.case import Case
from authoring.cases.records import digest, sealed
from authoring.errors import AuthoringError

RECORD = f"{CASE}/case.json"


def shared(project):
    return sorted(project.root.glob("generated/fee/_shared/*"))


def test_hidden_checks_are_stored_once_for_all_of_a_mechanisms_cases(fee_original):
    [file] = shared(fee_original)
    rows = json.loads(file.read_bytes())["harness.hidden"]
    assert len({row["args"] for row in rows}) == len(rows)
    assert "hidden" not in json.loads(fee_original.read(RECORD))["harness"]


def test_a_slim_record_and_its_whole_one_are_the_same_case_under_two_digests(fee_original):
    slim = Case.read(fee_original.root / RECORD)
    whole = Case.parse(slim.whole().text)
    assert digest(slim.record) == slim.sha256 != whole.sha256 == digest(whole.record)
    assert slim.has_digest(whole.sha256) and not slim.has_digest("0" * 64)
    assert (whole.fingerprint, whole.harness, whole.stages) == (slim.fingerprint, slim.harness, slim.stages)
    assert whole.record["implementations"]["broken"]["code"].startswith("def solve(days, rate):")


def test_a_whole_record_verifies_and_scores_with_no_workspace(fee_original, tmp_path):
    case = Case.read(fee_original.root / RECORD)
    (path := tmp_path / "alone.json").write_text(case.whole().text, "utf-8")
    assert authoring.verify([path], root=tmp_path).problems == []
    assert authoring.score(path, case.fixed.code, root=tmp_path).hidden_total == len(case.hidden) > 0


def test_a_lone_copy_says_what_it_lacks_and_gives_no_verdict(fee_original, tmp_path):
    path = shutil.copy(fee_original.root / RECORD, tmp_path)
    case = Case.read(tmp_path / "case.json")
    with pytest.raises(AuthoringError, match="lacks its hidden checks.*export --edition member"):
        authoring.score(path, case.fixed.code, root=tmp_path)
    report = authoring.verify([path], root=tmp_path)
    assert report.ok and [problem.kind for problem in report.problems] == ["warning"]
    shutil.copytree(shared(fee_original)[0].parent, tmp_path / "_shared")
    assert authoring.score(path, case.fixed.code, root=tmp_path).verdict == "repaired"


@pytest.mark.parametrize("damage", [lambda text: text.replace('"expected": "', '"expected": "1', 1), lambda _: ""])
def test_a_damaged_shared_file_is_never_scored_with_and_is_written_again(fee, damage):
    [file] = shared(fee)
    file.write_text(damage(text := file.read_text()))
    with pytest.raises(AuthoringError, match="does not match the hash in its name"):
        authoring.score("FM-00001", "def solve(days, rate): return 0", root=fee.root)
    assert "hash in its name" in errors(verify(fee, CASE))[0].message
    assert emit(fee).unchanged == ids(1, 10) and file.read_text() == text


def test_a_shared_file_may_be_saved_with_another_layout(fee):
    [file] = shared(fee)
    hidden = Case.read(fee.root / RECORD).hidden
    file.write_text("\ufeff" + json.dumps(json.loads(file.read_text()), indent=4, sort_keys=True), newline="\r\n")
    assert Case.read(fee.root / RECORD).hidden == hidden


def test_a_record_cannot_name_any_other_file(fee_original):
    record = json.loads(fee_original.read(RECORD)) | {"shared": {"harness.hidden": {"file": "../case.json"}}}
    with pytest.raises(AuthoringError, match="`shared`"):
        Case.parse(json.dumps(sealed(record)))


def slim(project):
    return [Case.read(path).record for path in project.root.glob("generated/*/*/*/case.json")]


def test_a_shared_file_stays_as_long_as_a_case_needs_it(fee):
    edit(fee, SPEC, "  low-cap:\n", "  low-cap:\n    draft: true\n")
    [old] = shared(fee)
    emit(fee)
    before = digests(fee)
    assert old in shared(fee) and len(shared(fee)) == 2
    assert emit(fee, drafts=True).unchanged == ids(1, 5)
    assert {path.name for path in shared(fee)} == {each["shared"]["harness.hidden"]["file"] for each in slim(fee)}
    assert digests(fee)["FM-00001"] == before["FM-00001"]
    fee.add(faults={"free-period": FAULTS["free-period"]})
    emit(fee)
    assert len(shared(fee)) == 1
    shutil.rmtree(fee.root / "mechanisms/fee")
    emit(fee)
    assert list((fee.root / "generated").iterdir()) == []
