import json
import re
import subprocess
import sys
from collections import Counter

import pytest
from publishing_support import rows_in
from support import FEE_MODEL, environment

from authoring.cases.splits import Splits
from authoring.publishing.export.formats import FORMATS

LOAD = """
import datasets, json, sys
loaded = [datasets.load_dataset(folder) for folder in sys.argv[1:]]
print(json.dumps([{split: list(rows["record"]) for split, rows in each.items()} for each in loaded]))
"""


def test_datasets_loads_every_record_exactly_from_both_formats(emitted, tmp_path):
    groups = {record["evaluation_group"] for record in emitted.records()}
    seed = next(seed for seed in range(100) if len(set(map(Splits((1, 1, 1), seed).of, groups))) > 1)
    folders = [tmp_path / "jsonl", tmp_path / "parquet"]
    for out in folders:
        emitted.run(
            "export", "--format", out.name, "--edition", "member", "--ratios", "1,1,1", "--seed", seed, "--out", out
        )
    env = environment(HF_HUB_OFFLINE="1", HF_HOME=str(tmp_path / "cache"))
    result = subprocess.run([sys.executable, "-c", LOAD, *folders], env=env, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    for splits in json.loads(result.stdout):
        records = {split: list(map(json.loads, texts)) for split, texts in splits.items()}
        assert [len({record["evaluation_group"] for record in each}) for each in records.values()] == [1, 1]
        loaded = [json.dumps(record) for each in records.values() for record in each]
        assert sorted(loaded) == sorted(map(json.dumps, emitted.records()))


def test_groups_fall_into_splits_by_the_ratios_and_the_seed():
    groups = [f"group-{number}" for number in range(2000)]
    counts = Counter(map(Splits().of, groups))
    assert counts == pytest.approx({"train": 1600, "validation": 200, "test": 200}, abs=45)
    assert list(map(Splits(seed=2).of, groups)) != list(map(Splits().of, groups))
    assert set(map(Splits((0, 0, 1)).of, groups)) == {"test"}


def test_twins_are_reported_until_they_share_a_group(project):
    twin = re.sub(r"\brate\b", "price", FEE_MODEL)
    project.add("fee")
    project.add("twin", twin, extra="repair_access: open")
    project.run("emit")
    messages = project.run("export", "--out", "out").stderr
    assert "twin has the same reference as fee but for names" in messages
    assert "the repair of fee is held back, but twin publishes the same code" in messages

    project.add("twin", twin, extra="group: fee")
    assert "the repair is no longer open here" in project.run("export", "--out", "out").stderr
    project.run("emit")
    assert "warning" not in project.run("export", "--out", "out").stderr
    assert {row["evaluation_group"] for row in rows_in(project.root / "out")} == {"fee"}


@pytest.mark.parametrize("ratios", ["80,20", "a,b,c", "0,0,0", "1,-1,1", "nan,1,1"])
def test_bad_ratios_are_refused(project, ratios):
    assert f"--ratios is `{ratios}`" in project.run("export", "--out", "out", "--ratios", ratios, code=2).stderr


def test_the_help_and_an_unknown_format_both_name_every_format(project):
    for text in (project.run("export", "-h").stdout, project.run("export", "--format=x", "--out=out", code=2).stderr):
        assert all(name in text for name in FORMATS)
