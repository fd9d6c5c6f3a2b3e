"""Mine a mechanism in a job, and take its CPU time without the command's start."""

import resource
from collections.abc import Iterable

from authoring.mining.fixtures.format import Fixtures
from authoring.mining.search import pipeline
from authoring.sandbox.jobs import run_job
from authoring.spec.mechanism import Mechanism
from authoring.tuning import Heuristic
from benchmarks.released import CHECKOUT

before_forks = pipeline.before_forks


def mine(mechanism: Mechanism, seed: int, without: Iterable[Heuristic] = ()) -> tuple[Fixtures, float]:
    arguments = mechanism, seed, frozenset(without)
    return run_job(f"{__name__}:job", *arguments, confined=mechanism.is_foreign, readable=[CHECKOUT])


def job(mechanism: Mechanism, seed: int, without: frozenset[Heuristic]) -> tuple[Fixtures, float]:
    fixtures, _ = pipeline.mine_mechanism(mechanism, seed, 1, False, without=without)
    return fixtures, sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
