"""Our three mechanisms give the results that the archive published for its own code."""

import ast
import json
import re

import pytest
from support import REPOSITORY

import authoring
from authoring.cases.tables import read_table
from authoring.sandbox.programs import call_each

SCRIPT = re.compile(r'(?ms)^"""Failure Map reference.*?^raise SystemExit.*?$')


def published_scripts(path):
    if path.suffix == ".json":
        stages = json.loads(path.read_bytes())["implementations"]
        return [stages[stage]["source"] for stage in ("broken", "attempt")]
    return SCRIPT.findall(path.read_text(encoding="utf-8"))[:2]


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("autotile-mask", "FA-86661.json"),
        ("batch-crafting", "FA-85846.page.txt"),
        ("stableford-points", "FA-84161.page.txt"),
    ],
)
def test_every_published_expected_and_actual_value_is_ours_too(archive, name, file):
    mechanism, scripts = authoring.load(name, root=REPOSITORY), published_scripts(archive / file)
    checks = [check for variant in read_table(scripts[0]) for check in variant]
    inputs = [json.dumps(check.args) for check in checks]
    assert len(checks) >= 40
    assert call_each(mechanism.reference, inputs).values == [check.expected for check in checks]
    for ours, theirs in zip((mechanism.faults[0].broken, mechanism.faults[0].attempt), scripts, strict=True):
        published = call_each(theirs, inputs).values
        assert len(published) == len(inputs)
        assert call_each(ours, inputs).values == published
    [solve] = [node for node in ast.parse(scripts[0]).body if getattr(node, "name", "") == "solve"]
    assert mechanism.signature == ast.unparse(solve.args)
