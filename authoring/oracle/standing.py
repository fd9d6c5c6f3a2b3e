"""Whether inputs could be checks. It runs in a worker."""

from typing import Any

from authoring.errors import AuthoringError
from authoring.oracle.budget import Budget
from authoring.oracle.doubts import ACCIDENT
from authoring.oracle.metamorphic import MetamorphicChecks
from authoring.oracle.oracle import Oracle
from authoring.oracle.outcome import freeze
from authoring.spec.mechanism import Mechanism


def standing(mechanism: Mechanism, args: list[Any]) -> tuple[bool | None, str]:
    """What `valid` says, if there is one, and why no example may demand the reference's result, if none may."""
    oracle = Oracle(mechanism, Budget())

    def ask() -> tuple[bool | None, str]:
        oracle.load()
        is_valid = oracle.if_valid(args, freeze(args)) is not None if mechanism.has_valid else None
        try:
            sample = oracle.given(args, None)
        except AuthoringError:
            return is_valid, ""  # it has no result, as the caller sees for itself
        if sample.doubt == ACCIDENT:  # an example declares the exception that it expects
            sample.doubt = None
        MetamorphicChecks(oracle).examine(sample)
        return is_valid, oracle.doubts.explained(sample) if sample.doubt else ""

    return oracle.runner.watchdog.isolated(ask)


def are_trusted(mechanism: Mechanism, inputs: list[list[Any]]) -> bool:
    oracle = Oracle(mechanism, Budget())

    def ask() -> bool:
        oracle.load()
        oracle.examine = MetamorphicChecks(oracle).examine
        return all(map(oracle.trusts, filter(None, (oracle.sample(args, is_valid=True) for args in inputs))))

    return oracle.runner.watchdog.isolated(ask)
