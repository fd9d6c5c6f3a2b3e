"""The job that models one target."""

from authoring.generation.harvesting.modelling.classes import model_class
from authoring.generation.harvesting.modelling.examples import recorded_sessions
from authoring.generation.harvesting.modelling.functions import model_function
from authoring.generation.harvesting.modelling.model import Model
from authoring.generation.harvesting.targets import Skip, Target, Unfit
from authoring.mining.inputs import hypothesis_adapter

before_forks = hypothesis_adapter.prepare


def model_target(target: Target) -> Model | Skip:
    try:
        own, obstacle = recorded_sessions(target)
        sessions = [*own, *target.sessions]
        if target.is_class:
            return model_class(target, sessions, obstacle)
        return model_function(target, [call for [call] in sessions], obstacle)
    except Unfit as unfit:
        return unfit.skip
