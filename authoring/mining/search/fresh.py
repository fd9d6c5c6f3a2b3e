"""New inputs with the reference's results, for scoring. It runs in a worker."""

from typing import Any

from authoring import limits, tuning
from authoring.mining.inputs import hypothesis_adapter
from authoring.mining.inputs.pool import draw_pool
from authoring.mining.search.context import Search
from authoring.oracle.budget import Budget
from authoring.oracle.oracle import Oracle
from authoring.spec.mechanism import Mechanism

_TRIES_PER_INPUT = 40

before_forks = hypothesis_adapter.prepare


def fresh_checks(mechanism: Mechanism, count: int, seed: int) -> list[tuple[list[Any], Any]]:
    """Up to `count` checks: plain draws and boundary inputs, mixed."""
    oracle = Oracle(mechanism, Budget())

    def checks() -> list[tuple[list[Any], Any]]:
        oracle.load()
        search = Search(draw_pool(oracle, f"fresh {seed}", ()))
        found = {each.text: each for each in search.pool.draws}
        for mutated in search.explorer(search.pool.starts).inputs(_TRIES_PER_INPUT * count):
            for sample in (mutated, search.space.draw(far=search.random.random() < tuning.FAR_DRAW)):
                if sample and sample.size <= limits.HIDDEN_CHECK_BYTES and oracle.trusts(sample):
                    found[sample.text] = sample
            if len(found) >= count:
                break
        return [(each.args, each.expected) for each in search.random.sample(list(found.values()), len(found))]

    return oracle.runner.watchdog.isolated(checks)
