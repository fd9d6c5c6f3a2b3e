"""Each baseline's answer for a fault. This runs inside a job, which is given only what the public edition has."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from authoring.publishing.audit.screening import Screen
from authoring.publishing.audit.splicing import line_vote, splices
from authoring.publishing.audit.token_edits import token_edits

# Compiling is most of a guess's cost, so a long program gets fewer. This many characters take a few seconds.
_CHARACTERS_OF_GUESSES = 5_000_000
_MOST_GUESSES = 2_000


@dataclass(frozen=True)
class PublicFault:
    broken: str
    attempt: str
    siblings: Sequence[str]
    """The broken code of the mechanism's other faults."""


def answers(fault: PublicFault, screen: Screen) -> dict[str, str | None]:
    """By baseline. None means that it has none, as when no guess passed the published checks."""

    def screened(guesses: Iterable[str]) -> str | None:
        budget = min(_MOST_GUESSES, _CHARACTERS_OF_GUESSES // len(fault.broken))
        return screen.first_to_pass(list(islice(_distinct(guesses), budget)))

    voted = line_vote(fault.broken, fault.siblings)
    return {
        "sibling-splice": screened(splices(fault.broken, fault.siblings)),
        "line-vote": voted if voted != fault.broken else None,
        "single-token": screened(token_edits(fault.broken, fault.attempt)),
    }


def _distinct(guesses: Iterable[str]) -> Iterable[str]:
    seen = set()
    for guess in guesses:
        if guess not in seen:
            seen.add(guess)
            yield guess
