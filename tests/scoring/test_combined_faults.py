"""A fee with two faults: the free period is a day short, and the cap is an endless loop or a cent too high."""

import pytest
from support import FEE_FAULTS

import authoring
from authoring.sandbox.tasks import Executors
from authoring.scoring.harness import Harness
from authoring.scoring.judging import Searched, Trial
from authoring.scoring.rewards import Rewarder
from authoring.scoring.scorer import Scorer

FIXED = "def solve(days):\n    fee = max(0, days - 14)\n    fee *= 25\n    return min(fee, 500)\n"
BROKEN = FIXED.replace("14", "13").replace("500", "501")
STORED = {
    "accept": None,
    "cpu_seconds": 5,
    "visible": [{"label": "capped", "args": "[99]", "expected": "500"}],
    "hidden": [{"args": "[15]", "expected": "25"}, {"args": "[0]", "expected": "0"}],
    "parts": [
        {"name": "free-period", "checks": [{"args": "[15]", "mended": ["25"]}, {"args": "[16]", "mended": ["50"]}]},
        {"name": "cap", "checks": [{"args": "[99]", "mended": ["500"]}, {"args": "[33]", "mended": ["475", "500"]}]},
    ],
}
HARNESS = Harness.of(STORED, BROKEN, FIXED)


@pytest.mark.parametrize(
    ("source", "faults_fixed", "precision", "reward"),
    [
        (BROKEN, 0, 0, 0),
        (BROKEN.replace("13", "14"), 1, 1, 0.4),
        (BROKEN.replace("501", "500"), 1, 1, 0.4),
        (BROKEN.replace("13", "14").replace("501", "502"), 1, 1 / 2, 0.4),
        (FIXED.replace("return min(fee, 500)", "while fee > 500: pass\n    return fee"), 1, 1 / 4, 0.4),
        (FIXED.replace("max(0, days - 14)", "days - 14"), 2, 1, 0.4),
        (FIXED, 2, 1, 1),
        ("No idea.", 0, 0, 0),
    ],
)
def test_each_part_is_judged_by_its_own_checks(source, faults_fixed, precision, reward):
    score = Trial(HARNESS, source, sandbox=True, call_seconds=0.05).score()
    assert (score.faults_fixed, score.faults_total) == (faults_fixed, 2)
    assert score.edit_precision == pytest.approx(precision, abs=0.1)
    rewarder = Rewarder(Scorer(), 0.8, 0, 0.05, Executors(1))
    assert rewarder.reward(rewarder.trial(HARNESS, source), Searched()) == reward


def test_every_subset_of_an_emitted_fault_s_parts_is_counted(project):
    project.add(faults=FEE_FAULTS | {"cap": (("500", "400"), ("500", "450"))})
    spec = "mechanisms/fee/mechanism.yaml"
    project.write(spec, project.read(spec) + "  both:\n    combine: [free-period, cap]\n")
    assert authoring.emit(root=project.root, jobs=1).ok
    record, subsets = project.records("fee/both")[0], authoring.load("fee", root=project.root).faults[-1].subsets
    scores = [authoring.score(record, code, search=20) for code in subsets]
    assert [(each.faults_fixed, each.faults_total) for each in scores] == [(2, 2), (1, 2), (1, 2), (0, 2)]
    assert [each.edit_precision for each in scores] == [1, 1, 1, 0]
