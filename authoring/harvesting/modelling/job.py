"""The job that models one target."""

from authoring.harvesting.modelling.classes import model_class
from authoring.harvesting.modelling.examples import recorded_sessions
from authoring.harvesting.modelling.functions import model_function
from authoring.harvesting.modelling.model import Model
from authoring.harvesting.targets import Skip, Target, Unfit
from authoring.inputs import hypothesis_adapter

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
