import pytest

from authoring.mining.search.branch_distance import Probes
from authoring.mining.search.features import Features
from authoring.oracle.runner import Runner
from authoring.oracle.units import units_of
from authoring.values.convention import Convention


def traced(expression, *args):
    code = f"class Own:\n    def max(self):\n        return 7\ndef solve(xs, n):\n    return {expression}\n"
    probes, units = Probes(Features(), is_thorough=True), units_of(code)
    runner = Runner(1000, Convention())
    names = dict(runner._fresh_start(None))
    for unit in units:
        exec(probes.probed(unit)[0], names)
    names.update(probes.functions)
    runner._fuel[0] = 1000
    return names["solve"](*args), set(probes.trace.gaps.values())


@pytest.mark.parametrize(
    ("expression", "result", "gap"),
    [
        ("xs[:10]", [4, 9], -8),
        ("min(n, 999)", 30, -969),
        ("max(xs)", 9, 5),
        ("list(range(n, 33))", [30, 31, 32], 3),
        ("Own().max() > n", False, -23),
    ],
)
def test_a_probe_measures_a_boundary_and_leaves_the_result_as_it_was(expression, result, gap):
    actual, gaps = traced(expression, [4, 9], 30)
    assert actual == result and gap in gaps
