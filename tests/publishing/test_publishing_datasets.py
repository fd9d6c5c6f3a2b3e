import json
import re
import subprocess
import sys
from collections import Counter

import pyarrow.parquet
import pytest
from publishing_support import emit, export, files_in, rows_in
from support import environment

from authoring.cases.splits import Splits
from authoring.licensing.texts import RULE
from authoring.publishing.export.formats import FORMATS
from authoring.publishing.export.licenses import hub_id
from authoring.values import to_json

LOAD = """
import datasets, json, sys
loaded = [datasets.load_dataset(folder) for folder in sys.argv[1:]]
print(json.dumps([{split: rows.to_list() for split, rows in each.items()} for each in loaded]))
"""


def test_datasets_loads_each_export_exactly_though_the_folders_have_one_name(emitted, tmp_path):
    groups = {record["evaluation_group"] for record in emitted.records()}
    seed = next(seed for seed in range(100) if len(set(map(Splits((1, 1, 1), seed).of, groups))) > 1)
    verdicts = tmp_path / "verdicts.jsonl"
    verdicts.write_text('{"task_id": "FM-00001", "verdict": "repaired"}')
    exports = [["--edition=member"], ["--edition=member", "--format=parquet"], [], ["--hints=none"]]
    folders = [tmp_path / str(number) / "dataset" for number in range(len(exports))]
    for options, out in zip(exports, folders):
        export(emitted, out, *options, "--ratios", "1,1,1", "--seed", seed, "--verdicts", verdicts)
    env = environment(HF_HUB_OFFLINE="1", HF_HOME=str(tmp_path / "cache"))
    result = subprocess.run([sys.executable, "-c", LOAD, *folders], env=env, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    loaded = json.loads(result.stdout)
    for splits, folder in zip(loaded, [folders[0], folders[0], *folders[2:]]):
        assert [len({row["evaluation_group"] for row in rows}) for rows in splits.values()] == [1, 1]
        assert {row["id"]: row for rows in splits.values() for row in rows} == {r["id"]: r for r in rows_in(folder)}
    rows = rows_in(folders[0])
    assert sorted(json.dumps(json.loads(row["record"])) for row in rows) == sorted(map(json.dumps, emitted.records()))
    assert all(row["difficulty"] == json.loads(row["record"])["difficulty"] for row in rows)


def test_every_kind_of_case_has_a_row_with_the_checks_of_its_harness(kinds, tmp_path):
    export(kinds, tmp_path, "--format=parquet", "--ratios=1,0,0")
    rows = pyarrow.parquet.read_table(tmp_path / "data/train.parquet").to_pylist()
    for row, record in zip(rows, kinds.records(), strict=True):
        checks = [
            {**check, "args": to_json(check["args"]), "expected": to_json(check["expected"])}
            for check in json.loads(row["visible_checks"])
        ]
        assert checks == record["harness"]["visible"]
        assert row["difficulty"]["faults"] == (2 if row["family"] == "combined-fault" else 1)


def test_the_card_and_the_rows_tell_the_truth_about_mixed_licences(project):
    project.add("own", extra="license: Proprietary\ngroup: fee")
    project.add("theirs", extra="origin: {name: fees.py::fee, credit: A | B}\ngroup: fee")
    emit(project)
    assert "the licence of 5 of the cases is unknown" in export(project, "out", "--edition=member")
    credits = {(row["license"], row["origin"], row["credit"]) for row in rows_in(project.root / "out")}
    assert credits == {("Proprietary", "", ""), ("unknown", "fees.py::fee", "A | B")}
    card = project.read("out/README.md")
    assert 'license: ["other", "unknown"]' in card and "No one licence covers" in card and "CC0" not in card
    assert "| A \\| B | unknown | 5 |" in card
    assert "5 cases whose licence is unknown, among them all of theirs" in export(project, "public", "--all-faults")
    assert {row["license"] for row in rows_in(project.root / "public")} == {"Proprietary"}


def test_a_dataset_has_each_notice_and_text_once_and_no_control_character(project):
    for name in ("one", "two"):
        project.add(name, extra='license: MIT AND ISC\norigin: {name: T/1, credit: "A \\e[2J\\x9b"}')
        project.write(f"mechanisms/{name}/LICENSE", f"Copyright 2020 {name}{RULE}Some terms.\n")
    emit(project)
    export(project, "out", "--edition=member", "--format=harbor")
    notice = project.read("out/LICENSE")
    texts = ["Copyright 2020 one", "Copyright 2020 two", "Some terms.", "Permission is hereby granted", "ISC License"]
    assert [notice.count(text) for text in texts] == [1] * 5 and "A \\x1b[2J\\x9b" in notice
    files = files_in(project.root / "out")
    assert not [name for name in files if not name.endswith(".pyz") and re.search("[\x1b\x9b]", files[name].decode())]


def test_a_licence_gets_an_id_that_the_hub_knows():
    ids = {"CC0-1.0": "cc0-1.0", "Apache 2.0": "apache-2.0", "GPL-3.0-or-later": "gpl-3.0", "MIT OR ISC": "other"}
    ids |= {"EUPL-1.2": "eupl-1.2", "ODbL-1.0": "odbl", "PSF-2.0": "other"}
    assert {name: hub_id(name) for name in ids} == ids


def test_groups_fall_into_splits_by_the_ratios_and_the_seed():
    groups = [f"group-{number}" for number in range(2000)]
    counts = Counter(map(Splits().of, groups))
    assert counts == pytest.approx({"train": 1600, "validation": 200, "test": 200}, abs=45)
    assert list(map(Splits(seed=2).of, groups)) != list(map(Splits().of, groups))
    assert set(map(Splits((0, 0, 1)).of, groups)) == {"test"}


@pytest.mark.parametrize("ratios", ["80,20", "a,b,c", "0,0,0", "1,-1,1", "nan,1,1"])
def test_bad_ratios_are_refused(project, ratios):
    assert f"--ratios is `{ratios}`" in project.run("export", "--out", "out", "--ratios", ratios, code=2).stderr


def test_the_help_and_an_unknown_format_both_name_every_format(project):
    for text in (project.run("export", "-h").stdout, project.run("export", "--format=x", "--out=out", code=2).stderr):
        assert all(name in text for name in FORMATS)
