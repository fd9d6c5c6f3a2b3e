import json
import subprocess
import sys
from collections import Counter

import pyarrow.parquet
import pytest
from publishing_support import export, rows_in
from support import environment

from authoring.cases.splits import Splits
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
    project.run("emit")
    assert "the licence of 5 of the cases is unknown" in export(project, "out", "--edition=member")
    credits = {(row["license"], row["origin"], row["credit"]) for row in rows_in(project.root / "out")}
    assert credits == {("Proprietary", "", ""), ("unknown", "fees.py::fee", "A | B")}
    card = project.read("out/README.md")
    assert 'license: ["other", "unknown"]' in card and "No one licence covers" in card and "CC0" not in card
    assert "| A \\| B | unknown | 5 |" in card


def test_a_licence_gets_an_id_that_the_hub_knows():
    ids = {"CC0-1.0": "cc0-1.0", "Apache 2.0": "apache-2.0", "GPL-3.0-or-later": "gpl-3.0", "MIT OR ISC": "other"}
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
