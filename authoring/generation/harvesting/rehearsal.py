"""A job that builds cases and throws them away, so that `emit` never meets a harvested fault that fails."""

from collections import Counter

from authoring.cases import building
from authoring.cases.ledger import consecutive_ids
from authoring.errors import Problem
from authoring.mining.fixtures.format import Fixtures
from authoring.spec.mechanism import VARIANTS, Mechanism

before_forks = building.before_forks


def unbuildable_faults(mechanism: Mechanism, fixtures: Fixtures, seed: int) -> dict[str, str]:
    """Each with the reason."""
    ids = {fault.name: consecutive_ids("FM", 1) for fault in mechanism.faults}
    results = building.build_cases(mechanism, fixtures, ids, seed, "2000-01-01T00:00:00+00:00")
    built = Counter(each.case.provenance.fault for each in results if not isinstance(each, Problem))
    errors = [each.message for each in results if isinstance(each, Problem) and each.is_error]
    return {
        name: section.problem or next((each for each in errors if f"/{name} " in each), "".join(errors[:1]))
        for name, section in fixtures.faults.items()
        if built[name] < VARIANTS
    }
