"""format-1/ was written by the first release. Never regenerate it: users have files like these."""

import json
import re
import shutil
from pathlib import Path

import pytest
from fee_cases import digests, emit, ids, verify
from support import REPOSITORY, Project

from authoring.cases.case import Case
from authoring.mining.fixtures.reading import read_fixtures
from authoring.spec.imported import read_imported

SAMPLE = Path(__file__).with_name("format-1")
RECORD = "generated/pass-mark/exact-mark/case-01/case.json"


@pytest.fixture
def old(tmp_path):
    return Project(shutil.copytree(SAMPLE, tmp_path / "old"))


def documented(language, mark):
    blocks = re.findall(rf"(?s)```{language}\n(.*?)```", (REPOSITORY / "docs/formats.md").read_text("utf-8"))
    [block] = [block for block in blocks if mark in block]
    return block


def test_a_format_1_case_still_verifies(old):
    report = verify(old)
    assert (len(report.passed), report.problems) == (1, [])


def test_a_format_1_workspace_still_emits_without_mining_and_keeps_its_ids(old):
    stored = {path: path.read_bytes() for path in old.root.glob("mechanisms/**/*.json")}
    assert emit(old, frozen=True).ok
    assert list(digests(old)) == ids(1, 5)
    assert {path: path.read_bytes() for path in stored} == stored
    assert verify(old).ok


def test_the_documented_digest_is_the_records():
    namespace = {}
    exec(documented("python", "def digest"), namespace)
    assert namespace["digest"]((SAMPLE / RECORD).read_text("utf-8")) == Case.read(SAMPLE / RECORD).record["sha256"]


def test_the_documented_files_open(project):
    assert read_fixtures(project.write("fixtures.json", documented("json", '"fingerprint"'))).faults["free-period"]
    imported = json.loads(documented("json", '"1": ['))
    imported["faults"]["free-period"] = dict.fromkeys("12345", imported["faults"]["free-period"]["1"])
    assert len(read_imported(project.write("imported.json", json.dumps(imported)))["free-period"]) == 5


def test_the_docs_name_every_field_of_a_record(fee_original):
    record, page = fee_original.records()[0], (REPOSITORY / "docs/formats.md").read_text("utf-8")
    fields = [*record, *record["provenance"], *record["harness"], *record["verification"]["fixed"]]
    assert [field for field in fields if not re.search(rf'[`".]{field}[`".]', page)] == []
