"""How far a second solution is from the reference. It runs in a confined worker."""

from functools import partial

from authoring.generation.drafting.bench import Bench
from authoring.generation.drafting.validation import Validator
from authoring.mining.inputs import hypothesis_adapter
from authoring.oracle.budget import Budget
from authoring.oracle.oracle import Oracle
from authoring.spec.mechanism import Mechanism

before_forks = hypothesis_adapter.prepare


def failing_share(mechanism: Mechanism, solution: str) -> float:
    oracle = Oracle(mechanism, Budget())
    return oracle.runner.watchdog.isolated(partial(_failing_share, oracle, solution))


def _failing_share(oracle: Oracle, solution: str) -> float:
    oracle.load()
    bench = Bench(oracle)
    code = Validator(bench).laid_over(bench.reference, solution)
    version = bench.run(code, may_hang=True) if code else None
    return bench.share(version) if version else 1.0
