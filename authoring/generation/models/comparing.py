"""How far a second solution is from the reference. It runs in a confined worker."""

from authoring.generation.drafting.bench import Bench, on_a_bench
from authoring.generation.drafting.validation import Validator
from authoring.mining.inputs import hypothesis_adapter
from authoring.spec.mechanism import Mechanism

before_forks = hypothesis_adapter.prepare


def failing_share(mechanism: Mechanism, solution: str) -> float:
    return on_a_bench(mechanism, lambda bench: _failing_share(bench, solution))


def _failing_share(bench: Bench, solution: str) -> float:
    code = Validator(bench).laid_over(bench.reference, solution)
    version = bench.run(code, may_hang=True) if code else None
    return bench.share(version) if version else 1.0
