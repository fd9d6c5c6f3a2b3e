"""Each baseline's answer for a fault. This runs inside a job, which is given only what the public edition has."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

from authoring import limits
from authoring.oracle.judge import Judge
from authoring.oracle.outcome import freeze
from authoring.oracle.runner import LOAD_ERRORS, Runner
from authoring.publishing.audit.borrowing import borrowed
from authoring.publishing.audit.splicing import line_vote, splices
from authoring.publishing.audit.token_edits import token_edits
from authoring.sandbox.watchdog import limit_growth
from authoring.source.program import Program
from authoring.spec.mechanism import Check
from authoring.values.convention import Convention

# Compiling is most of a guess's cost, so a long program gets fewer. This many characters take a few seconds.
_CHARACTERS_OF_GUESSES = 5_000_000
_MOST_GUESSES = 2_000


@dataclass(frozen=True)
class PublicFault:
    broken: Program
    attempt: str
    siblings: Sequence[str]
    """The broken code of the mechanism's other faults."""
    relatives: Sequence[str]
    """The code of other mechanisms that is most like it."""
    checks: Sequence[Check]
    accept: str | None
    convention: Convention


def answers(fault: PublicFault) -> dict[str, str | None]:
    """By baseline. None means that it has none, as when no guess passed the published checks."""
    broken, runner = fault.broken.code, Runner(limits.DEFAULT_STEPS, fault.convention, reference=fault.broken)
    voted = line_vote(broken, fault.siblings)

    def screened(guesses: Iterable[str]) -> str | None:
        return runner.watchdog.isolated(partial(_first_to_pass, runner, fault, guesses))

    return {
        "sibling-splice": screened(splices(broken, fault.siblings)),
        "line-vote": voted if voted != broken else None,
        "shared-code": screened(borrowed(broken, fault.relatives)),
        "single-token": screened(token_edits(broken, fault.attempt)),
    }


def _first_to_pass(runner: Runner, fault: PublicFault, guesses: Iterable[str]) -> str | None:
    limit_growth()
    judge, checks = Judge(runner, fault.accept), list(fault.checks)
    budget = min(_MOST_GUESSES, _CHARACTERS_OF_GUESSES // len(fault.broken.code))
    for guess in dict.fromkeys(islice(guesses, budget)):
        try:
            program = runner.load(guess, seconds=runner.call_seconds)
        except LOAD_ERRORS:
            continue
        for index, (_, args, expected) in enumerate(checks):
            if not judge.accepts(args, runner.codec.result(runner.run(program, freeze(args), runner.steps)), expected):
                checks.insert(0, checks.pop(index))  # the next guess is much like this one, and will fail here too
                break
        else:
            return guess
    return None
