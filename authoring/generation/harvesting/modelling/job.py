"""The job that models one target."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from authoring import limits
from authoring.generation.harvesting.evidence import Evidence
from authoring.generation.harvesting.modelling.classes import model_class
from authoring.generation.harvesting.modelling.examples import evidence_of_examples
from authoring.generation.harvesting.modelling.functions import model_function
from authoring.generation.harvesting.modelling.model import Model
from authoring.generation.harvesting.modelling.reference import Reference
from authoring.generation.harvesting.targets import Skip, Target, Unfit, costing_only_itself
from authoring.mining.inputs import hypothesis_adapter
from authoring.sandbox.watchdog import Watchdog, limit_growth

Result = TypeVar("Result")
before_forks = hypothesis_adapter.prepare


def model_target(target: Target) -> Model | Skip:
    watchdog = Watchdog(limits.CPU_SECONDS)
    own = watchdog.isolated(partial(_or_skip, partial(evidence_of_examples, target, watchdog)))
    if isinstance(own, Skip):
        return own
    return watchdog.isolated(partial(_or_skip, partial(_study, target, own.joined(target.evidence), watchdog)))


def _study(target: Target, evidence: Evidence, watchdog: Watchdog) -> Model:
    reference = Reference(target, watchdog)
    limit_growth()
    return (model_class if target.is_class else model_function)(reference, evidence)


def _or_skip(work: Callable[[], Result]) -> Result | Skip:
    try:
        with costing_only_itself():
            return work()
    except Unfit as unfit:
        return unfit.skip
