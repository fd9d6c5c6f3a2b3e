"""What the search has seen that casts doubt on the reference's results, and the words for it."""

from collections import Counter
from typing import Any

from authoring.errors import Kind
from authoring.oracle.samples import Sample
from authoring.values.convention import Convention

ACCIDENT, FLOAT_NOISE, SET_ORDER, CHANCE = "accident", "float noise", "set order", "chance"
DECIMAL_RESULT, PYTHONS_MESSAGE = "decimal result", "Python's message"
TUPLES, UNCARRIABLE, ACCEPT, FLOAT_RESULT = "tuples", "uncarriable", "accept", "float result"
# A fault that shows on nothing else may use inputs with these doubts. Any other doubt is a right solution's name.
TOLERABLE = (ACCIDENT, FLOAT_NOISE, SET_ORDER, CHANCE)
DRAW = "uncarriable draw"
TOO_SLOW = "too slow"


class Doubts:
    """Counts the inputs under each topic, and words the simplest one."""

    def __init__(self, convention: Convention) -> None:
        self.convention = convention
        self.counts: Counter[str] = Counter()
        self._others: dict[str, str] = {}
        self._simplest: dict[str, tuple[Sample, str]] = {}

    def clear(self) -> None:
        self.counts.clear()
        self._simplest.clear()
        self._others.clear()

    def add(self, sample: Sample, topic: str, detail: str) -> None:
        """Keep an input out of the checks. `detail` is an exception's name, or the other result."""
        sample.doubt = topic
        self.note(sample, topic, detail)

    def note(self, sample: Sample, topic: str, detail: str) -> None:
        self.counts[topic] += 1
        if topic not in self._simplest or len(sample.text) < len(self._simplest[topic][0].text):
            self._simplest[topic] = sample, detail

    def note_uncarriable_draw(self, what: str) -> None:
        self.counts[DRAW] += 1
        self._others[DRAW] = f"{self._unused(DRAW)}, because `inputs` draws {what}"

    def note_accept_raising(self, args: list[Any], actual: Any, name: str) -> None:
        call, result = self.convention.brief_input(args), self.convention.brief(actual)
        self._others.setdefault(
            ACCEPT,
            f"`accept` raises {name} for the result {result} of {call}. It must return True or False, or such a repair "
            "cannot be scored",
        )

    def findings(self) -> list[tuple[Kind, str, str]]:
        """Each topic's gravity, name and message."""
        found: list[tuple[Kind, str, str]] = [
            ("notice" if topic in (ACCIDENT, TOO_SLOW) else "warning", topic, self.message(topic))
            for topic in self._simplest
        ]
        return found + [("warning", topic, message) for topic, message in self._others.items()]

    def _unused(self, topic: str) -> str:
        return "1 input was not used" if self.counts[topic] == 1 else f"{self.counts[topic]:,} inputs were not used"

    def message(self, topic: str) -> str:
        sample, detail = self._simplest[topic]
        call, unused = self.convention.brief_input(sample.args), self._unused(topic)
        if topic == TOO_SLOW:
            return f"{unused}, such as {call}, on which {detail} passes a limit, as a right repair then may"
        if topic == UNCARRIABLE:
            return f"{unused}, such as {call}, for which the reference returns {detail}"
        if topic == ACCIDENT:
            return (
                f"{unused}, such as {call}, for which the reference raises {detail} by accident. If the contract "
                f"names it, add `raises: [{detail}]`; if not, have `valid` or `inputs` leave such inputs out"
            )
        gives = f"for {call} the reference gives {self.convention.brief(sample.expected)}"
        return {
            FLOAT_NOISE: f"{unused}, because their results hang on float rounding: {gives}, but {detail} without the "
            "noise in the last digits. Compute with integers or Fraction, or with Decimal and dividing last",
            FLOAT_RESULT: f"the reference returns a float: {gives}. A right repair may round it otherwise, "
            "so add `tolerance: 1.0e-9` to mechanism.yaml",
            DECIMAL_RESULT: f"the reference returns a Decimal whose last digits are noise: {gives}. A right repair may "
            "round it otherwise, so quantize it",
            PYTHONS_MESSAGE: f"a check demands a message that the reference didn't write: {gives}. A right repair, or "
            f"another version of Python, may word it otherwise, so raise {detail} with a text of your own",
            CHANCE: f"{unused}, because their results hang on the clock or on chance: {gives}, but {detail} on another "
            "day or with another seed. Pass the time or the seed as an argument",
            SET_ORDER: f"{unused}, because their results hang on the order of a set: {gives}, but {detail} in another "
            "order. Sort it, or define `accept` if any order is right",
            TUPLES: f"`inputs` draws tuples, which reach a stage as lists, and that matters: {gives}, but {detail} "
            "with the tuples. Add `values: python` to keep them, or draw lists",
        }.get(
            topic,
            f"{unused}, because this solution disagrees with the reference: {gives}, but this gives {detail}. "
            "One of the two has a bug, or the contract has a gap",
        )
