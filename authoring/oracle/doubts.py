"""What the search has seen that casts doubt on the reference's results, and the words for it."""

from collections import Counter
from typing import Any

from authoring.errors import Kind
from authoring.oracle.samples import Sample
from authoring.values.convention import Convention

ACCIDENT, FLOAT_NOISE, SET_ORDER, CHANCE = "accident", "float noise", "set order", "chance"
DECIMAL_NOISE, PYTHONS_MESSAGE, TOO_SLOW = "decimal noise", "foreign message", "too slow"
UNCARRIABLE, DRAW, ACCEPT = "uncarriable", "uncarriable draw", "accept"

# What the reference does for an input that has a doubt, and what to do about it.
_WORDS = {
    ACCIDENT: "raises {detail} by accident. If the contract names it, add `raises: [{detail}]`; if not, have `valid` "
    "or `inputs` leave such inputs out",
    FLOAT_NOISE: "gives {result}, but {detail} with other noise in the last digits: results depend on float rounding. "
    "Compute with integers or Fraction, or with Decimal and dividing last",
    DECIMAL_NOISE: "gives {result}, a Decimal whose last digits are noise, so quantize it",
    SET_ORDER: "gives {result}, but {detail} in another order: results depend on the order of a set. Sort it, or "
    "define `accept` if any order is right",
    CHANCE: "gives {result}, but {detail} on another day, in another time zone or with another seed: results depend on "
    "the clock or on chance. Pass the time, the zone or the seed as an argument",
    PYTHONS_MESSAGE: "gives {result}, a message that it didn't write. Another version of Python may word it "
    "otherwise, so raise {detail} with a text of your own",
    TOO_SLOW: "is quick, but {detail} passes a limit, as a right repair then may",
    UNCARRIABLE: "returns {detail}",
}
_DISAGREEMENT = "gives {result}, but {topic} gives {detail}. One of the two has a bug, or the contract has a gap"


def is_by_a_solution(topic: str | None) -> bool:
    """Any other doubt is a right solution's name."""
    return topic is not None and topic not in _WORDS


class Doubts:
    """Counts the inputs under each topic, and words the simplest one."""

    def __init__(self, convention: Convention) -> None:
        self.convention = convention
        self._counts: Counter[str] = Counter()
        self._simplest: dict[str, Sample] = {}
        self._others: dict[str, str] = {}

    def clear(self) -> None:
        for each in (self._counts, self._simplest, self._others):
            each.clear()

    def add(self, sample: Sample, topic: str, detail: str = "") -> None:
        """Keep an input out of the checks. `detail` is an exception's name, or the other result."""
        sample.doubt, sample.doubt_detail = topic, detail
        self._counts[topic] += 1
        if topic not in self._simplest or len(sample.text) < len(self._simplest[topic].text):
            self._simplest[topic] = sample

    def note_uncarriable_draw(self, what: str) -> None:
        self._counts[DRAW] += 1
        self._others[DRAW] = f"{self._unused(DRAW)}, because `inputs` draws {what}"

    def note_accept_raising(self, args: list[Any], actual: Any, name: str) -> None:
        call, result = self.convention.brief_input(args), self.convention.brief(actual)
        advice = "It must return True or False, or such a repair cannot be scored"
        self._others.setdefault(ACCEPT, f"`accept` raises {name} for the result {result} of {call}. {advice}")

    def explained(self, sample: Sample) -> str:
        """The input, why it is in doubt, and what to do."""
        words = _WORDS.get(sample.doubt or "", _DISAGREEMENT).format(
            result=self.convention.brief(sample.expected), detail=sample.doubt_detail, topic=sample.doubt
        )
        return f"{self.convention.brief_input(sample.args)}, for which the reference {words}"

    def findings(self) -> list[tuple[Kind, str, str]]:
        """Each topic's gravity, name and message."""
        found: list[tuple[Kind, str, str]] = []
        for topic, sample in self._simplest.items():
            kind: Kind = "notice" if topic in (ACCIDENT, TOO_SLOW) else "warning"
            found.append((kind, topic, f"{self._unused(topic)}, such as {self.explained(sample)}"))
        return found + [("warning", topic, message) for topic, message in self._others.items()]

    def _unused(self, topic: str) -> str:
        return "1 input was not used" if self._counts[topic] == 1 else f"{self._counts[topic]:,} inputs were not used"
