import json
from pathlib import Path

import pytest

from authoring.cases.case import Case
from authoring.cases.records import sealed
from authoring.errors import AuthoringError

HERE = Path(__file__).parent
RELEASED = [HERE / "format-1/generated/pass-mark/exact-mark/case-01/case.json", HERE / "format-2/case.json"]


@pytest.mark.parametrize("path", RELEASED)
def test_a_released_record_has_all_its_parts(path):
    case = Case.read(path)
    assert list(case.stages) == ["broken", "attempt", "fixed"]
    assert [check.label for check in case.checks] == [seen.check for seen in case.broken.verification.observations]
    assert case.hidden and case.provenance.mechanism
    for stage in case.stages.values():
        before, after = stage.around_code
        assert before + stage.code + after == stage.script
        assert f" {case.convention.entry}" in stage.code and "cases" not in stage.code


def test_fields_that_we_do_not_know_are_written_back():
    record = json.loads(RELEASED[0].read_text("utf-8")) | {"reviewed": {"by": ["a", "b"]}}
    assert json.loads(Case.parse(json.dumps(record)).text) == record


def test_the_fingerprint_follows_the_checks_and_not_the_prose():
    case = Case.read(RELEASED[0])
    assert Case(sealed(case.record | {"abstract": "Other words."})).fingerprint == case.fingerprint
    fewer = case.record["harness"] | {"hidden": case.record["harness"]["hidden"][1:]}
    assert Case(sealed(case.record | {"harness": fewer})).fingerprint != case.fingerprint


def test_the_harness_of_a_changed_record_is_refused():
    with pytest.raises(AuthoringError, match="does not match its digest"):
        assert Case(Case.read(RELEASED[0]).record | {"abstract": "Other words."}).harness
